import type { GoldenSet } from '../../cases/case.ts';
import { queriesIn } from '../../cases/inline.ts';
import { compareSources } from '../../core/compare.ts';
import type { Comparison, Judged } from '../../core/comparison.ts';
import { plannedOrders } from '../../core/loop.ts';
import { callsOf } from '../../core/orders.ts';
import { type Concluded, concludeStandalone, overallOf } from '../../core/overall.ts';
import { firstCalls } from '../../core/source.ts';
import { shownUrl } from '../../models/secrets.ts';
import { holdoutAnswer } from '../../project/holdout-answer.ts';
import { recordRun } from '../../project/ledger.ts';
import { contextOf, doubtOf, recordVerdicts, type VerdictEntry } from '../../project/past-verdicts.ts';
import { spendingOf } from '../../project/session.ts';
import { reportPathOf } from '../../report/path.ts';
import { isVariant } from '../../sources/variant/variant.ts';
import { sum } from '../../stats/descriptive.ts';
import type { ErrorName } from '../../tasks/common/assertions.ts';
import { flagsOf, shellWord } from '../../text/phrases.ts';
import { bySide } from '../../verdict/pairs.ts';
import { tableFlags } from './cases.ts';
import type { AnyCompareOptions, CompareManyOptions, CompareOptions } from './options.ts';
import { type CompareJob, withCompareJob } from './prepare.ts';
import {
  type CandidateVerdict,
  type CompareSpending,
  candidateVerdict,
  type RankedVerdict,
  rankedVerdict,
} from './result.ts';

/** What savings are counted against: the usual practice of five repeats of each side. */
const USUAL_REPEATS = 5;

/** `Name` is the names of any scorers. */
export type CompareResult<Name extends string = never> = CandidateVerdict<ErrorName | Name> & CompareSpending;

export type CompareManyResult<Name extends string = never> = RankedVerdict<ErrorName | Name> &
  CompareSpending;

/**
 * Decides whether the candidate is really better than the baseline. A project's own variants, on its own set, are
 * recorded in its ledger.
 *
 * @example
 * const { met, headline } = await compare({
 *   cases: [{ input: 'I was billed twice', expected: 'billing' }, ...moreCases],
 *   baseline: oldRouter,
 *   candidate: { prompt: 'new.md', model: 'openai:gpt-5-mini' },
 * });
 */
export async function compare<
  Input = string,
  Output = string,
  Expected = unknown,
  Name extends string = never,
>({ candidate, ...options }: CompareOptions<Input, Output, Expected, Name>): Promise<CompareResult<Name>> {
  const { comparisons, spending } = await runCompare({ ...options, candidates: [candidate] });
  return {
    ...candidateVerdict<ErrorName | Name>(comparisons[0] as Concluded['comparisons'][0]),
    ...spending,
  };
}

/**
 * Compares several candidates with one baseline, and says which to ship. The bar for a gain rises with their number.
 *
 * @example
 * const { headline, ranking } = await compareMany({ baseline: 'baseline', candidates: ['lookalikes', 'multipack'] });
 */
export async function compareMany<
  Input = string,
  Output = string,
  Expected = unknown,
  Name extends string = never,
>(options: CompareManyOptions<Input, Output, Expected, Name>): Promise<CompareManyResult<Name>> {
  const { spending, ...concluded } = await runCompare(options);
  return { ...rankedVerdict<ErrorName | Name>(concluded), ...spending };
}

function runCompare(options: AnyCompareOptions): Promise<Concluded & { spending: CompareSpending }> {
  return withCompareJob(options, async (job) => {
    const { project, session, set, cases, skipped, planned } = job;
    const variants = planned.flatMap(({ main }) => [main.baseline, main.candidate]).filter(isVariant);
    const reportPath = options.report && reportPathOf(options.report, project, variants);
    await session.prepare(callsOf(session, plannedOrders(session, planned)));
    // A case whose results have been seen can never enter the holdout, whichever way it came.
    if (set)
      recordRun(
        project.ledgerPath,
        cases.flatMap(queriesIn).map((query) => ({ query })),
      );

    const measured = await compareSources(
      session,
      planned,
      (sides) => set && holdoutAnswer(project, set, sides),
    );
    const judged = measured.map((each) => ({ ...each, comparison: asPartOf(job, each.comparison) }));
    const standalone = { arguments: argumentsOf(options), hasReport: Boolean(reportPath) };
    const concluded = job.goesInLedger
      ? record(job, judged)
      : concludeStandalone(judged, standalone, skipped);
    if (reportPath)
      await (await import('../../report/verdict/write.ts')).writeVerdict(
        reportPath,
        concluded,
        session.store,
      );
    return { ...concluded, spending: { ...spendingOf(session), saved: savings(job, concluded.comparisons) } };
  });
}

/** The comparison, with its job's warnings and the calls that each side made. */
function asPartOf({ session, warnings }: CompareJob, comparison: Comparison): Comparison {
  return {
    ...comparison,
    warnings: [...warnings, ...comparison.warnings],
    ...bySide((side) => ({ ...comparison[side], calls: session.calls(comparison[side].variant) })),
  };
}

function record({ project, session, set: given, skipped }: CompareJob, judged: Judged[]): Concluded {
  const set = given as GoldenSet;
  const overall = overallOf(judged);
  const entries = recordVerdicts(project, session.store, set, judged, overall.lead);
  const comparisons = judged.map(({ comparison }, at) => ({
    ...comparison,
    ...contextOf(project, set, entries[at] as VerdictEntry),
    skipped,
    doubt: doubtOf(comparison, set, project),
  }));
  return { judged, comparisons, overall };
}

/** The arguments of the command that compares the same sides on the same cases, if there is one. */
function argumentsOf(options: AnyCompareOptions): string | null {
  const { baseline, candidates, cases, scorers, model, prompt, baseUrl, margin } = options;
  const sides = [baseline, ...candidates];
  if (scorers || Array.isArray(cases) || !sides.every((side) => typeof side === 'string')) return null;
  return [
    ...sides.map(shellWord),
    ...flagsOf({
      '--on': cases,
      '--model': model,
      '--prompt': prompt,
      '--base-url': baseUrl && shownUrl(baseUrl),
      '--margin': margin,
    }),
    ...tableFlags(options),
  ].join(' ');
}

function savings(
  { session, cases, planned }: CompareJob,
  comparisons: Comparison[],
): CompareSpending['saved'] {
  const sources = planned.flatMap(({ main }) => [main.baseline, main.candidate]);
  const usual =
    USUAL_REPEATS *
    sum(sources.flatMap((source) => cases.map((testCase) => firstCalls(source, testCase).length)));
  const costs = comparisons
    .flatMap(({ baseline, candidate }) => [baseline, candidate])
    .map(({ cost, repeats, cases: measured }) =>
      cost === null ? Number.NaN : (cost / repeats / measured) * cases.length * USUAL_REPEATS,
    );
  const cost = sum(costs) - (session.spent() ?? Number.NaN);
  return { calls: Math.max(0, usual - session.calls()), cost: Number.isNaN(cost) ? null : Math.max(0, cost) };
}
