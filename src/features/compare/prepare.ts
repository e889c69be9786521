import type { Session } from '../../calls/session.ts';
import { type Case, caseId, findOpenCases, type GoldenSet } from '../../cases/case.ts';
import { joinClusters } from '../../core/clusters.ts';
import { isSameRequest } from '../../core/loop.ts';
import { InputError } from '../../errors.ts';
import { checkOptions } from '../../project/check-options.ts';
import { comparableCases, loadVariant, suggestSplit } from '../../project/load-variant.ts';
import {
  casesWithSamePrompts,
  originOf,
  planComparisons,
  type VariantComparison,
} from '../../project/plan.ts';
import { openProject, type Project, readSet, setForVerdict } from '../../project/project.ts';
import { type CallOptions, withSession } from '../../project/session.ts';
import { casesNamedByChange } from '../../project/variants.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import { hasAssertions, taskOf } from '../../tasks/index.ts';
import { termKey } from '../../text/term.ts';
import { leastRepeatsToAdopt } from '../../verdict/advice.ts';
import { ASKED, type Asked, questionAsked, sliceNames } from './asked.ts';

export interface CompareManyOptions extends CallOptions, Asked {
  baseline: string;
  candidates: string[];
  /** Fixes the repeats. Default: as few as the stopping rule allows. */
  repeats?: number;
  /** The cases that the change is meant to fix. */
  targets?: string[];
  /** Probes only these cases. A probe never says `adopt`. */
  cases?: string[];

  /** How many misses one false accept costs. Default: the setting, if there is one. */
  exchangeRate?: number;
}

export interface CompareOptions extends Omit<CompareManyOptions, 'candidates'> {
  candidate: string;
}

/** A `compare` command, ready to make its first call. */
export interface CompareJob {
  project: Project;
  session: Session;
  set: GoldenSet;
  cases: Case[];
  skipped: string[];
  /** One a candidate. */
  planned: VariantComparison[];
}

/** Checks the options, loads the variants and plans the comparison. */
export async function withCompareJob<Result>(
  options: CompareManyOptions & { shard?: string },
  work: (job: CompareJob) => Promise<Result>,
): Promise<Result> {
  if (options.candidates.length === 0) throw new InputError('Name at least one candidate to compare.');
  checkOptions(ASKED, options);
  if (options.for && (options.require === 'not-worse' || options.targets?.length || options.cases?.length)) {
    throw new InputError(
      '--for asks its own question, so it cannot go with --target, --cases or --require not-worse.',
    );
  }
  const project = openProject(options);
  const set = setForVerdict(project, readSet(project));
  const probed = namedCases(set, options.cases);
  const targets = namedCases(set, options.targets)?.map(caseId);
  if (probed && (targets || options.require)) {
    throw new InputError(
      '--cases is a probe that decides nothing, so it cannot go with --target or --require.',
    );
  }
  const load = async (name: string) => {
    const variant = await loadVariant(project, set, name, options);
    // A pinned model's answers keep, but its speed does not.
    return options.for === 'latency' && !variant.recorded ? withAgeing(variant) : variant;
  };
  const baseline = await load(options.baseline);
  const candidates: Variant[] = [];
  for (const name of new Set(options.candidates)) candidates.push(await load(name));
  const recorded = [baseline, ...candidates].find((variant) => variant.recorded);
  if ((targets || options.for) && recorded) {
    throw new InputError(
      `${targets ? '--target' : '--for'} needs fresh replies, and "${recorded.name}" holds recorded decisions.`,
    );
  }

  suggestSplit(project, set, options);
  const { cases: listed, skipped } = probed ? { cases: probed, skipped: [] } : comparableCases(set);
  const samePrompts = casesWithSamePrompts(listed, [baseline, ...candidates]);
  const cases = samePrompts.length > 0 ? joinClusters(listed, samePrompts) : listed;
  const plan = (repeats?: number) =>
    planComparisons(project, baseline, candidates, cases, {
      question: probed ? 'probe' : questionAsked(options),
      saving: options.for,
      exchangeRate: options.exchangeRate,
      waived: sliceNames(cases, options.waive),

      repeats,
      targets,
    });
  let planned = plan(options.repeats);
  // A batch cannot go round by round, and shards cannot see each other's replies.
  if ((options.batch || options.shard !== undefined) && planned.some(({ plan }) => !plan.fixed)) {
    planned = plan(Math.max(...planned.map(({ plan }) => plan.repeats)));
  }

  for (const each of planned) {
    each.named = await casesNamedByChange(set, cases, each.main);
    if (samePrompts.length > 0) each.samePrompts = samePrompts;
  }

  return withSession(project, options, originOf(planned), (session) => {
    if (options.repeats !== undefined) for (const each of planned) warnOfTooFewRepeats(session, each);
    return work({ project, session, set, cases, skipped, planned });
  });
}

/** The cases for typed queries. A comma separates them, unless it is part of a case's own name. */
function namedCases(set: GoldenSet, typed: string[] | undefined): Case[] | undefined {
  if (!typed?.length) return undefined;
  const known = new Set(
    set.cases.flatMap((testCase) => [termKey(testCase.query), termKey(caseId(testCase))]),
  );
  const queries = typed.flatMap((text) => (known.has(termKey(text)) ? [text] : text.split(/\s*,\s*/)));
  const wanted = new Set(queries.flatMap((query) => findOpenCases(set, query)));
  for (const testCase of wanted) {
    if (!hasAssertions(testCase))
      throw new InputError(`"${caseId(testCase)}" has no labels, so nothing can be measured.`);
  }
  return set.cases.filter((testCase) => wanted.has(testCase));
}

function warnOfTooFewRepeats(session: Session, { plan, cases, main }: VariantComparison): void {
  if (plan.question !== 'gain') return;
  const least = leastRepeatsToAdopt(
    plan,
    cases.map((testCase) => ({
      maxima: taskOf(testCase).maxima(testCase),
      identical: isSameRequest(testCase, main),
    })),
  );
  if (least === undefined || least <= plan.repeats) return;
  session.warn(
    `--repeats ${plan.repeats} is too low for "adopt", unless every measure improves: ruling out harm in one that does not takes at least ${least}.`,
  );
}

function withAgeing(variant: Variant): Variant {
  return {
    ...variant,
    pinned: false,
    withHints: (policies) => withAgeing(variant.withHints(policies)),
  };
}
