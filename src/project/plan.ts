import { type Case, caseId } from '../cases/case.ts';
import { linked } from '../cases/near-duplicates.ts';
import { shuffledClusters } from '../core/clusters.ts';
import type { PolicyMode } from '../core/evidence.ts';
import { isSameRequest, type PlannedComparison } from '../core/loop.ts';
import type { Variant } from '../sources/variant/variant.ts';
import { isAnswer } from '../tasks/answer/case.ts';
import { hasAssertions, lacksLabels, measuresOf, pickedLabels } from '../tasks/index.ts';
import { digest } from '../text/digest.ts';
import type { Sides } from '../verdict/pairs.ts';
import { DEFAULT_MARGIN, isGate, type Plan, plannedRepeats, sampleSizes } from '../verdict/plan.ts';
import { chosenRepeats } from './load-variant.ts';
import type { Project } from './project.ts';

const PROBE_REPEATS = 5;

export interface VariantComparison extends PlannedComparison<Variant> {
  measured: PolicyMode;
  warnings: string[];
  /** Cases that differ only in fields that neither prompt shows, by id. */
  samePrompts?: string[][];
}

interface Terms extends Pick<Plan, 'question' | 'targets' | 'saving' | 'exchangeRate' | 'waived'> {
  /** Fixes the repeats. */
  repeats?: number;
}

/** Plans each candidate against one baseline, whose replies they share. */
export function planComparisons(
  { settings }: Project,
  baseline: Variant,
  candidates: Variant[],
  cases: Case[],
  { question, targets, saving, ...terms }: Terms,
): VariantComparison[] {
  const bareBaseline = baseline.withHints(undefined);
  const baselinePolicies = policiesOn(baseline, cases);
  const alike = (sides: Sides<Variant>) => cases.every((testCase) => isSameRequest(testCase, sides));
  const { margin, waive = [] } = settings.verdict;
  const exchangeRate = terms.exchangeRate ?? settings.verdict.exchangeRate;
  const waived = [...waive, ...(terms.waived ?? [])];
  const clusters = shuffledClusters(cases);
  // Where people are to judge the replies, their time costs more than calls, and they do the sampling.
  const forPeople =
    cases.some((testCase) => !hasAssertions(testCase) || pickedLabels(testCase) > 0) &&
    cases.some(lacksLabels);
  const asksOnce = forPeople && question !== 'probe' && cases.every(isAnswer);

  return candidates.map((candidate) => {
    const samePolicies = policiesOn(candidate, cases) === baselinePolicies;
    const shipped = { baseline, candidate };
    const bare = { baseline: bareBaseline, candidate: candidate.withHints(undefined) };
    // Policies hold the answers to their cases, so a gain is sought without them, while a gate starts with what
    // ships. A change to how policies are worded shows only with them in.
    const bothWays = samePolicies && baselinePolicies !== undefined && !alike(bare);
    const policiesLeftOut = bothWays && !isGate({ question });
    const [main, second] = policiesLeftOut ? [bare, shipped] : [shipped, bare];

    const deterministic = [baseline, candidate].every(({ files }) => files.settings.deterministic);
    const recorded = { baseline: baseline.recorded, candidate: candidate.recorded };
    const isRecorded = (recorded.baseline ?? recorded.candidate) !== undefined;
    const chosen = chosenRepeats([baseline, candidate], terms.repeats);
    const usual =
      question === 'probe'
        ? PROBE_REPEATS
        : plannedRepeats(cases.length, isRecorded ? 'no-harm' : question, deterministic);
    const unchanged = alike(main) && baseline.files.parser?.file === candidate.files.parser?.file;
    const fixed =
      chosen !== undefined ||
      isRecorded ||
      asksOnce ||
      unchanged ||
      question === 'probe' ||
      question === 'not-worse';
    const plan: Plan = {
      question,
      saving,
      repeats: chosen ?? (unchanged || asksOnce ? 1 : usual),
      fixed,
      sizes:
        question === 'gain' && !fixed && !targets && !forPeople
          ? sampleSizes(clusters.map(({ length }) => length))
          : undefined,
      ...(isRecorded && { recorded }),
      margin: margin ?? DEFAULT_MARGIN,
      mayWiden: margin === undefined,
      exchangeRate: measuresOf(cases).length === 2 ? exchangeRate : undefined,
      deterministic,
      candidates: candidates.length,
      policiesLeftOut,
      alsoWithout: (bothWays && !policiesLeftOut) || undefined,
      targets,
      waived: waived.length > 0 ? waived : undefined,
      between: cases.some((testCase) => isAnswer(testCase) || lacksLabels(testCase))
        ? digest([baseline.gist, candidate.gist].sort()).slice(0, 10)
        : undefined,
    };
    const warnings = [...new Set([baseline, candidate].flatMap((variant) => variant.warnings ?? []))];
    const shared = policiesLeftOut ? 'general-rules' : baselinePolicies ? 'with-policies' : 'as-written';
    return {
      cases,
      plan,
      measured: samePolicies ? shared : 'different-policies',
      main,
      second,
      warnings,
      order: clusters.flat(),
    };
  });
}

/** A digest of the policies that these cases would be given; undefined when there are none. */
function policiesOn({ hints }: Variant, cases: Case[]): string | undefined {
  const lines = hints ? cases.map(({ query }) => hints.lineFor(query)) : [];
  return lines.some((line) => line !== null) ? digest(lines) : undefined;
}

/** The same whenever the same requests are compared, so a comparison resumed or repeated finds its own replies. */
export function originOf(comparisons: VariantComparison[]): string {
  const requests = (variant: Variant, cases: Case[]) =>
    variant.recorded ? variant.fingerprint : cases.map((testCase) => variant.calls(testCase, 0)[0]?.request);
  return digest(
    comparisons.map(({ main, cases }) => [
      cases.map(caseId),
      requests(main.baseline, cases),
      requests(main.candidate, cases),
    ]),
  );
}

/** Cases with one query that these variants are sent alike, though their fields differ, as a row number would. */
export function casesWithSamePrompts(cases: Case[], variants: Variant[]): string[][] {
  const sent = (testCase: Case) =>
    digest(
      variants.map((variant) =>
        variant
          .calls(testCase, 0)
          .map(({ body }) => (body.prompt ? [body.system, body.messages ?? body.prompt] : body.input)),
      ),
    );
  return linked(cases, ({ query }) => [query])
    .filter((some) => some.some(({ cluster }) => cluster === undefined || cluster !== some[0]?.cluster))
    .flatMap((some) => linked(some, (testCase) => [sent(testCase)]))
    .map((some) => some.map(caseId));
}
