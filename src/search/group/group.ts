import { caseId, type GoldenSet } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { wholeNumber } from '../../limits.ts';
import { openProject, type Project, readSet } from '../../project/project.ts';
import type { CallOptions, DryRun } from '../../project/session.ts';
import { type SelectCase, selectCases } from '../case.ts';
import { matchFacets } from '../facets.ts';
import { findSelectCase } from '../find-case.ts';
import { membersByLetter } from '../groups.ts';
import { caseDigest, statusOf } from '../label/question.ts';
import { changeSet } from '../label/save-edit.ts';
import { dissolveUndecided, unplaced } from './assign.ts';
import { groupCase, MOST_GROUPS } from './group-case.ts';
import { learnLexicon } from './lexicon.ts';

export interface GroupOptions extends CallOptions {
  /** Queries or ids. Default: every case. */
  cases?: string[];
  /** The most kinds in a case; facets add to it. Default 8. */
  groups?: number;
  /** Also regroup the groups that have no answer yet. The new ones get new letters. */
  redo?: boolean;
  /** A model such as `openai:gpt-5-mini`, or a variant whose model to use. Default: group offline. */
  model?: string;
  /** The model's address, when it is not the provider's usual one. */
  baseUrl?: string;
}

export interface GroupedCase {
  case: string;
  groups: { letter: string; name: string; facet?: string; count: number; samples: string[] }[];
  ungrouped: number;
}

export interface GroupResult {
  /** The cases in which a product was placed, and those that were named. */
  cases: GroupedCase[];
  /** Products that were given a group now. */
  placed: number;
  /** Products that fit no group or have no name. */
  ungrouped: number;
  nameless: number;
  /** Cases that await an answer. */
  open: number;
  /** Cases left as they were because the model's reply was unusable. */
  unusable: string[];
  /** Cases left as they were because someone changed them meanwhile. */
  changedElsewhere: string[];
  calls: number;
}

/** The cases to group, as copies that are free to change. */
export interface GroupPlan {
  project: Project;
  set: GoldenSet;
  cases: SelectCase[];
  most: number;
}

/**
 * Splits each case's products into lettered groups. Later runs place only new products; no label changes.
 *
 * @example
 * const { placed, open } = await group();
 */
export async function group(options: GroupOptions = {}): Promise<GroupResult> {
  const { project, set, cases, most, digests } = planGrouping(options);
  const facetsOf = matchFacets(project.settings.facets, cases);
  const at = new Date().toISOString();
  const waiting = new Map(cases.map((testCase) => [testCase, unplaced(testCase).length]));

  let outcome = { unusable: [] as SelectCase[], calls: 0 };
  if (options.model !== undefined) {
    const { groupByModel } = await import('./group-by-model.ts');
    outcome = await groupByModel({ project, set, cases, most }, options, facetsOf, at);
  } else if (cases.length > 0) {
    const lexicon = learnLexicon(selectCases(set).flatMap(({ candidates }) => candidates));
    for (const testCase of cases) groupCase(testCase, { lexicon, facetsOf, most, at });
  }

  const placedIn = (testCase: SelectCase) => (waiting.get(testCase) ?? 0) - unplaced(testCase).length;
  const grouped = new Map(cases.filter(placedIn).map((testCase) => [testCase.serial, testCase]));
  const changedElsewhere: string[] = [];
  // The lock is taken only now, so that a long grouping holds up nobody's answers.
  const latest = await changeSet(project, (fresh) => {
    for (const testCase of selectCases(fresh)) {
      const done = grouped.get(testCase.serial);
      if (!done) continue;
      if (caseDigest(testCase) === digests.get(testCase.serial)) copyGroups(done, testCase);
      else if (grouped.delete(testCase.serial)) changedElsewhere.push(caseId(testCase));
    }
    return fresh;
  });

  const named = new Set(options.cases?.map((typed) => findSelectCase(latest, typed)));
  const all = selectCases(latest);
  const left = (named.size > 0 ? [...named] : all).flatMap(({ candidates }) =>
    candidates.filter((one) => one.group === undefined),
  );
  return {
    cases: all.filter((testCase) => grouped.has(testCase.serial) || named.has(testCase)).map(summaryOf),
    placed: [...grouped.values()].reduce((total, testCase) => total + placedIn(testCase), 0),
    ungrouped: left.length,
    nameless: left.filter(({ name }) => !name?.trim()).length,
    open: all.filter((testCase) => ['open', 'skipped'].includes(statusOf(testCase))).length,
    unusable: outcome.unusable.map(caseId),
    changedElsewhere,
    calls: outcome.calls,
  };
}

/**
 * The calls, tokens and price of grouping with a model. Nothing is sent.
 *
 * @example
 * const { calls, cost } = await estimateGroup({ model: 'openai:gpt-5-mini' });
 */
export async function estimateGroup(options: GroupOptions): Promise<DryRun> {
  if (options.model === undefined)
    throw new InputError('--dry-run goes with --model. Offline, nothing is sent.');
  const { estimateByModel } = await import('./group-by-model.ts');
  return estimateByModel(planGrouping(options), options);
}

function planGrouping(options: GroupOptions): GroupPlan & { digests: Map<number, string> } {
  const project = openProject(options);
  const most = wholeNumber('number of groups', options.groups ?? MOST_GROUPS, 100);
  const set = readSet(project);
  const chosen = options.cases?.length
    ? [...new Set(options.cases.map((typed) => findSelectCase(set, typed)))]
    : selectCases(set);
  const digests = new Map(chosen.map((testCase) => [testCase.serial, caseDigest(testCase)]));
  if (options.redo) for (const testCase of chosen) dissolveUndecided(testCase);
  return { project, set, most, digests, cases: chosen.filter((testCase) => unplaced(testCase).length > 0) };
}

function copyGroups(from: SelectCase, to: SelectCase): void {
  to.groups = from.groups;
  for (const [index, item] of to.candidates.entries()) {
    item.group = from.candidates[index]?.group;
    item.overruled = from.candidates[index]?.overruled;
  }
}

function summaryOf(testCase: SelectCase): GroupedCase {
  const members = membersByLetter(testCase);
  const groups = (testCase.groups ?? []).flatMap(({ letter, name, facet }) => {
    const own = members.get(letter) ?? [];
    const samples = own.slice(0, 3).map((member) => member.name ?? member.id);
    return own.length > 0 ? { letter, name, facet, count: own.length, samples } : [];
  });
  const ungrouped = testCase.candidates.filter((one) => one.group === undefined).length;
  return { case: caseId(testCase), groups, ungrouped };
}
