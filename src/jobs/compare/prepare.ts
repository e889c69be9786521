import { type Case, caseId, findOpenCases, type GoldenSet } from '../../cases/case.ts';
import { isSameRequest } from '../../engine/compare.ts';
import type { Session } from '../../engine/session.ts';
import { InputError } from '../../errors.ts';
import { openProject, type Project, readSet } from '../../project/project.ts';
import { hasAssertions, taskOf } from '../../tasks/index.ts';
import { termKey } from '../../text/term.ts';
import type { Variant } from '../../variants/variant.ts';
import { leastRepeatsToAdopt } from '../../verdict/advice.ts';
import { loadVariant, measurableCases, suggestSplit } from '../load-variant.ts';
import { type CallOptions, withSession } from '../session.ts';
import { originOf, planComparisons, type VariantComparison } from './plan.ts';

export interface CompareManyOptions extends CallOptions {
  baseline: string;
  candidates: string[];
  /** Fixes the repeats. Default: as few as the stopping rule allows. */
  repeats?: number;
  /** The cases that the change is meant to fix. */
  targets?: string[];
  /** Probes only these cases. A probe never says `adopt`. */
  cases?: string[];
  /** `no-harm` asks whether the change broke anything, in place of whether it is better. */
  require?: 'adopt' | 'no-harm';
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
  if (options.require && !['adopt', 'no-harm'].includes(options.require)) {
    throw new InputError(`--require takes adopt or no-harm, not "${options.require}".`);
  }
  const project = openProject(options);
  const set = readSet(project);
  const probed = namedCases(set, options.cases);
  const targets = namedCases(set, options.targets)?.map(caseId);
  if (probed && (targets || options.require)) {
    throw new InputError(
      '--cases is a probe that decides nothing, so it cannot go with --target or --require.',
    );
  }
  const baseline = await loadVariant(project, set, options.baseline, options);
  const candidates: Variant[] = [];
  for (const name of new Set(options.candidates))
    candidates.push(await loadVariant(project, set, name, options));
  const recorded = [baseline, ...candidates].find((variant) => variant.recorded);
  if (targets && recorded) {
    throw new InputError(`--target needs fresh replies, and "${recorded.name}" holds recorded decisions.`);
  }

  suggestSplit(project, set, options);
  const { cases, skipped } = probed ? { cases: probed, skipped: [] } : measurableCases(set);
  const plan = (repeats?: number) =>
    planComparisons(project, baseline, candidates, cases, {
      question: probed ? 'probe' : options.require === 'no-harm' ? 'no-harm' : 'gain',

      repeats,
      targets,
    });
  let planned = plan(options.repeats);
  // A batch cannot go round by round, and shards cannot see each other's replies.
  if ((options.batch || options.shard !== undefined) && planned.some(({ plan }) => !plan.fixed)) {
    planned = plan(Math.max(...planned.map(({ plan }) => plan.repeats)));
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
    `--repeats ${plan.repeats} is too low for "adopt": ruling out harm on these cases takes at least ${least}.`,
  );
}
