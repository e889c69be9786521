import { caseId, type GoldenSet, type Stamp } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { openProject, type ProjectOptions, readSet } from '../../project/project.ts';
import { type StampOptions, stampOf } from '../../project/stamp.ts';
import { labelFindings } from '../../search/audit/label-findings.ts';
import { applyEdit, type Edit } from '../../search/label/edit.ts';
import { caseDigest } from '../../search/label/question.ts';
import { restore, snapshotOf } from '../../search/label/snapshot.ts';
import { findSelectCase, type Undo } from '../../search/labelling/questions.ts';
import { updateGolden } from '../../set/update.ts';
import { isAnswer } from '../../tasks/answer/case.ts';
import { expectedText, withClass } from '../../tasks/answer/classes.ts';
import { LEAVE } from '../../tasks/common/finding.ts';
import { digest } from '../../text/digest.ts';
import { examples } from '../../text/phrases.ts';
import { contradictedById } from './contradicted.ts';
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

/** `snapshot` is an answer case's class, or else a select case's labels. */
export type CaseUndo = Omit<Undo, 'snapshot'> & { snapshot: Undo['snapshot'] | string };

/** How a case of either kind is edited and put back. */
function editorOf(set: GoldenSet, id: string) {
  const answer = set.cases.filter(isAnswer).find((testCase) => caseId(testCase) === id);
  if (answer) {
    const put = (name: unknown) => Object.assign(answer, withClass(answer, String(name)));
    return {
      digest: () => digest(answer.checks),
      snapshot: () => expectedText(answer) ?? '',
      apply: (edit: unknown) => put(Object(edit).class),
      restore: put,
    };
  }
  const testCase = findSelectCase(set, id);
  return {
    digest: () => caseDigest(testCase),
    snapshot: () => snapshotOf(testCase),
    apply: (edit: unknown, stamp: Stamp) => applyEdit(testCase, edit as Edit, stamp),
    restore: (snapshot: unknown) => restore(testCase, snapshot as Undo['snapshot']),
  };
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
  return updateGolden(project.setPath, (set): Settled => {
    // An id holds the labels that it is about, so it is not found once they have changed.
    const finding = options.id.startsWith('contradicted-')
      ? contradictedById(set.cases, options.id)
      : options.id.startsWith('misclassed-')
        ? misclassedById(set.cases, options.id, options.choice)
        : labelFindings(set, project.settings.facets).suspicions.find(({ id }) => id === options.id);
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
      const editor = editorOf(set, id);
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
  return updateGolden(project.setPath, (set): Settled => {
    const undos = options.cases.map((undo) => ({ ...undo, editor: editorOf(set, undo.case) }));
    if (undos.some((undo) => undo.editor.digest() !== undo.digest)) return { saved: false, cases: [] };
    for (const { editor, snapshot } of undos) editor.restore(snapshot);
    delete set.settled?.[options.id];
    return { saved: true, cases: undos.map((undo) => undo.case) };
  });
}
