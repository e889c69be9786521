import { InputError } from '../../errors.ts';
import { caseId, countAssertions, findCases } from '../../golden/cases.ts';
import { findFacet, isBuried, matchFacets } from '../../golden/facets.ts';
import { applyEdit, type Edit, editSchema } from '../../golden/label/edit.ts';
import {
  caseDigest,
  type Question,
  type QuestionStatus,
  questionOf,
  statusOf,
} from '../../golden/label/question.ts';
import { restore, type Snapshot, snapshotOf } from '../../golden/label/snapshot.ts';
import type { GoldenSet, SelectCase, Standing } from '../../golden/schema.ts';
import { updateCases, updateGolden } from '../../golden/update.ts';
import { openProject, type Project, type ProjectOptions, readSet } from '../../project/project.ts';
import { examples } from '../../text/phrases.ts';
import { type StampOptions, stampOf } from './stamp.ts';

export interface QuestionRow {
  case: string;
  query: string;
  standing: Standing;
  status: QuestionStatus;
  groups: number;
  accept: number;
  reject: number;
  unlabelled: number;
}

export interface ListQuestionsOptions extends ProjectOptions {
  /** Only the cases in which this facet is buried. */
  buried?: string;
}

/** Every select case, with how far its labelling has come. */
export async function listQuestions(
  options: ListQuestionsOptions = {},
): Promise<{ questions: QuestionRow[] }> {
  const project = openProject(options);
  let cases = selectCases(readSet(project));
  if (options.buried !== undefined) {
    const facet = findFacet(project.settings.facets, options.buried);
    const facetsOf = matchFacets(project.settings.facets, cases);
    cases = cases.filter((found) => isBuried(found, facet, facetsOf));
  }
  return { questions: cases.map(rowOf) };
}

function rowOf(found: SelectCase): QuestionRow {
  const { query, standing, groups = [] } = found;
  const status = statusOf(found);
  return { case: caseId(found), query, standing, status, groups: groups.length, ...countAssertions(found) };
}

export interface QuestionOptions extends ProjectOptions {
  /** The case's query or id. */
  case: string;
}

/** One case's groups, with their typical and least typical members. */
export async function getQuestion(options: QuestionOptions): Promise<Question> {
  return questionOf(findSelectCase(readSet(openProject(options)), options.case));
}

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

/** Saves an answer, a move, an overruling or any other edit of one case. */
export async function saveEdit(options: SaveEditOptions): Promise<Saved> {
  const project = openProject(options);
  const { facets } = project.settings;
  const stamp = stampOf(project.dir, options);
  const parsed = editSchema.array().safeParse([options.edit].flat());
  if (!parsed.success) throw new InputError(`That is not an edit: ${parsed.error.issues[0]?.message}`);
  return changeCase(project, options, (found) => {
    for (const edit of parsed.data) {
      if (edit.type === 'set-apart') edit.facet = findFacet(facets, edit.facet);
      applyEdit(found, edit, stamp, edit.type === 'set-apart' ? matchFacets(facets, [found]) : undefined);
    }
  });
}

/** Puts a case back as it was before an edit, unless it has changed since. Its own `undo` redoes the edit. */
export async function undoEdit(options: ProjectOptions & Undo): Promise<Saved> {
  return changeCase(openProject(options), options, (found) => restore(found, options.snapshot));
}

/** Like `updateGolden`, but there must be a set already. */
export function changeSet<T>(project: Project, edit: (set: GoldenSet) => T): Promise<T> {
  return updateGolden(project.setPath, (set) => edit(set.cases.length > 0 ? set : readSet(project)));
}

interface CaseChange {
  case: string;
  /** The case as it was read. If it has changed since, it is left alone. */
  digest?: string;
  change(found: SelectCase): void;
}

/** Makes several changes in one write. */
export function changeCases(project: Project, changes: CaseChange[]): Promise<Saved[]> {
  return updateCases(project.setPath, (set, own) =>
    changes.map(({ case: id, digest, change }): Saved => {
      const found = own(findSelectCase(set, id));
      if (digest !== undefined && digest !== caseDigest(found))
        return { saved: false, question: questionOf(found) };
      const snapshot = snapshotOf(found);
      change(found);
      const question = questionOf(found);
      return { saved: true, question, undo: { case: question.case, digest: question.digest, snapshot } };
    }),
  );
}

async function changeCase(
  project: Project,
  read: Omit<CaseChange, 'change'>,
  change: CaseChange['change'],
): Promise<Saved> {
  const [saved] = await changeCases(project, [{ ...read, change }]);
  return saved as Saved;
}

export function selectCases(set: GoldenSet): SelectCase[] {
  return set.cases.filter((found) => found.kind === 'select');
}

export function findSelectCase(set: GoldenSet, typed: string): SelectCase {
  const byId = set.cases.filter((found) => caseId(found) === typed);
  const matches = byId.length > 0 ? byId : findCases(set, typed);
  const [found] = matches;
  if (matches.length > 1) {
    throw new InputError(`"${typed}" may mean ${examples(matches.map(caseId))}. Name one of them.`);
  }
  if (found?.kind === 'select') return found;
  throw new InputError(`"${typed}" is an answer case: it has checks, and no products to label.`);
}
