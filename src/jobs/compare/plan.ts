import { type Case, caseId } from '../../cases/case.ts';
import { isSameRequest, type PlannedComparison } from '../../engine/compare.ts';
import type { Project } from '../../project/project.ts';
import type { PolicyMode } from '../../score/evidence.ts';
import { measuresOf } from '../../tasks/index.ts';
import { policyFor } from '../../tasks/select/policies.ts';
import { digest } from '../../text/digest.ts';
import type { Variant } from '../../variants/variant.ts';
import type { Sides } from '../../verdict/pairs.ts';
import { type Plan, plannedRepeats } from '../../verdict/plan.ts';
import { chosenRepeats } from '../load-variant.ts';

const PROBE_REPEATS = 5;

export interface VariantComparison extends PlannedComparison<Variant> {
  measured: PolicyMode;
}

interface Terms extends Pick<Plan, 'question' | 'targets'> {
  /** Fixes the repeats. */
  repeats?: number;
}

/** Plans each candidate against one baseline, whose replies they share. */
export function planComparisons(
  { settings }: Project,
  baseline: Variant,
  candidates: Variant[],
  cases: Case[],
  { question, targets, ...terms }: Terms,
): VariantComparison[] {
  const bareBaseline = baseline.withPolicies(undefined);
  const baselinePolicies = policiesOn(baseline, cases);
  const alike = (sides: Sides<Variant>) => cases.every((testCase) => isSameRequest(testCase, sides));
  const { margin, exchangeRate } = settings.verdict;

  return candidates.map((candidate) => {
    const samePolicies = policiesOn(candidate, cases) === baselinePolicies;
    const shipped = { baseline, candidate };
    const bare = { baseline: bareBaseline, candidate: candidate.withPolicies(undefined) };
    // Policies hold the answers to their cases, so a gain is sought without them. But the gate asks whether
    // what ships broke, and a change to how policies are worded shows only with them in.
    const policiesLeftOut =
      samePolicies && baselinePolicies !== undefined && question !== 'no-harm' && !alike(bare);
    const main = policiesLeftOut ? bare : shipped;

    const deterministic = [baseline, candidate].every(({ files }) => files.settings.deterministic);
    const recorded = { baseline: baseline.recorded, candidate: candidate.recorded };
    const isRecorded = (recorded.baseline ?? recorded.candidate) !== undefined;
    const chosen = chosenRepeats([baseline, candidate], terms.repeats);
    const usual = question === 'probe' ? PROBE_REPEATS : plannedRepeats(cases.length, deterministic);
    const unchanged = alike(main) && baseline.files.parser?.file === candidate.files.parser?.file;
    const plan: Plan = {
      question,
      repeats: chosen ?? (unchanged ? 1 : usual),
      fixed: chosen !== undefined || isRecorded || unchanged || question === 'probe',
      ...(isRecorded && { recorded }),
      margin,
      exchangeRate: measuresOf(cases).length === 2 ? exchangeRate : undefined,
      deterministic,
      candidates: candidates.length,
      policiesLeftOut,
      targets,
    };
    const shared = policiesLeftOut ? 'general-rules' : baselinePolicies ? 'with-policies' : 'as-written';
    return { cases, plan, measured: samePolicies ? shared : 'different-policies', main, shipped };
  });
}

/** A digest of the policies that these cases would be given; undefined when there are none. */
function policiesOn({ policies }: Variant, cases: Case[]): string | undefined {
  const lines = policies ? cases.map((testCase) => policyFor(policies, testCase.query)) : [];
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
