import type { GoldenSet } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { openProject, type ProjectOptions, readSet } from '../../project/project.ts';
import { type StampOptions, stampOf } from '../../project/stamp.ts';
import { findOneCase } from '../../set/find-case.ts';
import { updateGolden } from '../../set/update.ts';
import type { LabelEditor } from '../../tasks/common/audit.ts';
import { LEAVE } from '../../tasks/common/finding.ts';
import { examples } from '../../text/phrases.ts';
import { contradictedById } from './contradicted.ts';
import { type Audits, labelFindings, loadAudits } from './label-findings.ts';
import { misclassedById } from './misclassed.ts';

export interface SettleOptions extends ProjectOptions, StampOptions {
  /** The finding's id. */
  id: string;
  /** The id of one of its choices. */
  choice: string;
}

export interface Settled {
  /** False when the labels concerned have changed since the audit. Nothing is saved then. */
  saved: boolean;
  /** The cases whose labels changed. */
  cases: string[];
  /** What `unsettleFinding` takes. */
  undo?: { id: string; cases: CaseUndo[] };
}

export interface CaseUndo {
  case: string;
  /** Of its labels after the choice. */
  digest: string;
  /** Its labels before the choice, in a form that is its task's own. */
  snapshot: unknown;
}

function editorOf(set: GoldenSet, id: string, audits: Audits): LabelEditor {
  const testCase = findOneCase(set, id);
  const editor = audits.get(testCase.kind)?.editor(testCase);
  if (!editor) throw new InputError(`The labels of "${id}" cannot be changed by settling a finding.`);
  return editor;
}

/**
 * Applies one of a finding's choices, or records that it is to be left as it is.
 *
 * @example
 * await settleFinding({ id: (await audit()).findings[0].id, choice: 'leave' });
 */
export async function settleFinding(options: SettleOptions): Promise<Settled> {
  const project = openProject(options);
  const stamp = stampOf(project.dir, options);
  // Without a set there is nothing to settle, and none must be created.
  readSet(project);
  const audits = await loadAudits();
  return updateGolden(project.setPath, (set): Settled => {
    // An id holds the labels that it is about, so it is not found once they have changed.
    const finding = options.id.startsWith('contradicted-')
      ? contradictedById(set.cases, options.id, audits)
      : options.id.startsWith('misclassed-')
        ? misclassedById(set.cases, options.id, options.choice)
        : labelFindings(set, project.settings.facets, audits).suspicions.find(({ id }) => id === options.id);
    if (!finding || set.settled?.[finding.id]) return { saved: false, cases: [] };
    const choice = finding.choices.find(({ id }) => id === options.choice);
    if (!choice) {
      const known = examples(
        finding.choices.map(({ id }) => id),
        4,
      );
      throw new InputError(`"${options.choice}" does not settle this finding. Its choices: ${known}.`);
    }
    if (choice.id === LEAVE.id) set.settled = { ...set.settled, [finding.id]: stamp };
    const cases = [...new Set(choice.edits.map((one) => one.case))];
    const undos = cases.map((id): CaseUndo => {
      const editor = editorOf(set, id, audits);
      const snapshot = editor.snapshot();
      for (const one of choice.edits) if (one.case === id) editor.apply(one.edit, stamp);
      return { case: id, digest: editor.digest(), snapshot };
    });
    return { saved: true, cases, undo: { id: finding.id, cases: undos } };
  });
}

/** Takes a choice back, unless one of its cases has changed since. */
export async function unsettleFinding(
  options: ProjectOptions & NonNullable<Settled['undo']>,
): Promise<Settled> {
  const project = openProject(options);
  readSet(project);
  const audits = await loadAudits();
  return updateGolden(project.setPath, (set): Settled => {
    const undos = options.cases.map((undo) => ({ ...undo, editor: editorOf(set, undo.case, audits) }));
    if (undos.some((undo) => undo.editor.digest() !== undo.digest)) return { saved: false, cases: [] };
    for (const { editor, snapshot } of undos) editor.restore(snapshot);
    delete set.settled?.[options.id];
    return { saved: true, cases: undos.map((undo) => undo.case) };
  });
}
