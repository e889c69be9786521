import type { GoldenSet } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { openProject, type Project, type ProjectOptions, readSet } from '../../project/project.ts';
import { type StampOptions, stampOf } from '../../project/stamp.ts';
import { updateCases, updateGolden } from '../../set/update.ts';
import type { SelectCase } from '../case.ts';
import { findFacet, matchFacets } from '../facets.ts';
import { findSelectCase } from '../find-case.ts';
import { applyEdit, type Edit, editSchema } from './edit.ts';
import type { QuestionOptions } from './list-questions.ts';
import { caseDigest, type Question, questionOf } from './question.ts';
import { restore, type Snapshot, snapshotOf } from './snapshot.ts';

export interface SaveEditOptions extends QuestionOptions, StampOptions {
  /** The question's `digest`. Without it, the edit applies to the case as it now is. */
  digest?: string;
  /** One edit, or several that are saved and undone together. */
  edit: Edit | Edit[];
}

/** What `undoEdit` takes. */
export interface Undo {
  case: string;
  digest: string;
  snapshot: Snapshot;
}

/** `saved: false` means that the case was changed elsewhere meanwhile; `question` is how it now stands. */
export type Saved = { saved: true; question: Question; undo: Undo } | { saved: false; question: Question };

/**
 * Saves an answer, a move, an overruling or any other edit of one case.
 *
 * @example
 * await saveEdit({ case: 'noodle', edit: { type: 'decide', letters: ['A'], label: 'accept' } });
 */
export async function saveEdit(options: SaveEditOptions): Promise<Saved> {
  const project = openProject(options);
  const { facets } = project.settings;
  const stamp = stampOf(project.dir, options);
  const parsed = editSchema.array().safeParse([options.edit].flat());
  if (!parsed.success) throw new InputError(`That is not an edit: ${parsed.error.issues[0]?.message}`);
  return changeCase(project, options, (testCase) => {
    for (const edit of parsed.data) {
      if (edit.type === 'set-apart') edit.facet = findFacet(facets, edit.facet);
      applyEdit(
        testCase,
        edit,
        stamp,
        edit.type === 'set-apart' ? matchFacets(facets, [testCase]) : undefined,
      );
    }
  });
}

/** Puts a case back as it was before an edit, unless it has changed since. Its own `undo` redoes the edit. */
export async function undoEdit(options: ProjectOptions & Undo): Promise<Saved> {
  return changeCase(openProject(options), options, (testCase) => restore(testCase, options.snapshot));
}

/** Like `updateGolden`, but there must be a set already. */
export function changeSet<T>(project: Project, edit: (set: GoldenSet) => T): Promise<T> {
  return updateGolden(project.setPath, (set) => edit(set.cases.length > 0 ? set : readSet(project)));
}

interface CaseChange {
  case: string;
  /** The case as it was read. If it has changed since, it is left alone. */
  digest?: string;
  change(testCase: SelectCase): void;
  /** It may have been saved before, with the reply lost. If it would change nothing, it counts as saved. */
  mayRepeat?: boolean;
}

/** Makes several changes in one write. */
function changeCases(project: Project, changes: CaseChange[]): Promise<Saved[]> {
  return updateCases(project.setPath, (set, own) =>
    changes.map(({ case: id, digest, change, mayRepeat }): Saved => {
      const testCase = own(findSelectCase(set, id));
      const snapshot = snapshotOf(testCase);
      if (digest === undefined || digest === caseDigest(testCase)) change(testCase);
      else if (!mayRepeat || !isAlreadyMade(testCase, change))
        return { saved: false, question: questionOf(testCase) };
      const question = questionOf(testCase);
      return { saved: true, question, undo: { case: question.case, digest: question.digest, snapshot } };
    }),
  );
}

/** Whether a change would leave every label as it is. */
function isAlreadyMade(testCase: SelectCase, change: CaseChange['change']): boolean {
  const labels = ({ groups = [], candidates }: SelectCase) =>
    JSON.stringify([
      groups.map(({ decision }) => decision?.label),
      candidates.map(({ group, label }) => [group, label]),
    ]);
  const copy = structuredClone(testCase);
  try {
    change(copy);
  } catch (error) {
    // It names a group or product that has gone.
    if (error instanceof InputError) return false;
    throw error;
  }
  return labels(copy) === labels(testCase);
}

async function changeCase(
  project: Project,
  read: Omit<CaseChange, 'change'>,
  change: CaseChange['change'],
): Promise<Saved> {
  const [saved] = await changeCases(project, [{ ...read, change }]);
  return saved as Saved;
}

/** An edit, with the digest of the labels that it was made on. */
export interface CaseEdit {
  case: string;
  digest: string;
  edit: Edit;
}

/** Like `saveEdit`, for several cases in one write: a large set takes longer to write than a term to label. */
export function saveEdits(project: Project, edits: CaseEdit[], by: string | undefined): Promise<Saved[]> {
  const stamp = stampOf(project.dir, { by });
  return changeCases(
    project,
    edits.map(({ edit, ...read }) => ({
      ...read,
      mayRepeat: true,
      change: (testCase) => applyEdit(testCase, edit, stamp),
    })),
  );
}
