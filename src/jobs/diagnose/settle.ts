import { contradictedById } from '../../diagnose/contradicted.ts';
import { InputError } from '../../errors.ts';
import { openProject, type ProjectOptions, readSet } from '../../project/project.ts';
import { updateGolden } from '../../set/update.ts';
import { LEAVE } from '../../tasks/common/finding.ts';
import { labelFindings } from '../../tasks/select/audit/label-findings.ts';
import { applyEdit, type Edit } from '../../tasks/select/label/edit.ts';
import { caseDigest } from '../../tasks/select/label/question.ts';
import { restore, snapshotOf } from '../../tasks/select/label/snapshot.ts';
import { examples } from '../../text/phrases.ts';
import { findSelectCase, type Undo } from '../labelling/questions.ts';
import { type StampOptions, stampOf } from '../labelling/stamp.ts';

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
  undo?: { id: string; cases: Undo[] };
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
    const undos = cases.map((id): Undo => {
      const testCase = findSelectCase(set, id);
      const snapshot = snapshotOf(testCase);
      for (const one of choice.edits) if (one.case === id) applyEdit(testCase, one.edit as Edit, stamp);
      return { case: id, digest: caseDigest(testCase), snapshot };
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
    const undos = options.cases.map((undo) => ({ ...undo, testCase: findSelectCase(set, undo.case) }));
    if (undos.some(({ testCase, digest }) => caseDigest(testCase) !== digest))
      return { saved: false, cases: [] };
    for (const { testCase, snapshot } of undos) restore(testCase, snapshot);
    delete set.settled?.[options.id];
    return { saved: true, cases: undos.map((undo) => undo.case) };
  });
}
