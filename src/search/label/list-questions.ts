import { caseId, type Standing } from '../../cases/case.ts';
import { openProject, type ProjectOptions, readSet } from '../../project/project.ts';
import { countLabels } from '../../tasks/index.ts';
import { type SelectCase, selectCases } from '../case.ts';
import { findFacet, isBuried, matchFacets } from '../facets.ts';
import { findSelectCase } from '../find-case.ts';
import { type Question, type QuestionStatus, questionOf, statusOf } from './question.ts';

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

/**
 * Every select case, with how far its labelling has come.
 *
 * @example
 * const open = (await listQuestions()).questions.filter(({ status }) => status === 'open');
 */
export async function listQuestions(
  options: ListQuestionsOptions = {},
): Promise<{ questions: QuestionRow[] }> {
  const project = openProject(options);
  let cases = selectCases(readSet(project));
  if (options.buried !== undefined) {
    const facet = findFacet(project.settings.facets, options.buried);
    const facetsOf = matchFacets(project.settings.facets, cases);
    cases = cases.filter((testCase) => isBuried(testCase, facet, facetsOf));
  }
  return { questions: cases.map(rowOf) };
}

function rowOf(testCase: SelectCase): QuestionRow {
  const { query, standing, groups = [] } = testCase;
  const status = statusOf(testCase);
  const { assertions, unlabelled } = countLabels([testCase]);
  return {
    case: caseId(testCase),
    query,
    standing,
    status,
    groups: groups.length,
    ...assertions,
    unlabelled,
  };
}

export interface QuestionOptions extends ProjectOptions {
  /** The case's query or id. */
  case: string;
}

/**
 * One case's groups, with their typical and least typical members.
 *
 * @example
 * const { groups, digest } = await getQuestion({ case: 'noodle' });
 */
export async function getQuestion(options: QuestionOptions): Promise<Question> {
  return questionOf(findSelectCase(readSet(openProject(options)), options.case));
}
