import { caseId } from '../../golden/cases.ts';
import { policyFor } from '../../golden/policies.ts';
import type { Case } from '../../golden/schema.ts';
import type { ProjectSettings } from '../../project/settings.ts';
import { digest } from '../../text/digest.ts';
import type { Variant } from '../../variants/variant.ts';
import type { Measured } from '../../verdict/evidence.ts';
import { plannedRepeats } from '../../verdict/plan.ts';
import type { Plan } from '../../verdict/trial.ts';
import { chosenRepeats } from '../run.ts';
import { createSampler, type Sampler, sameOn } from '../sampler.ts';

const PROBE_REPEATS = 5;

export type Sides<T> = { baseline: T; candidate: T };

/** One candidate against the baseline, before anything is measured. */
export interface Contest {
  cases: Case[];
  plan: Plan;
  measured: Measured;
  /** What the comparison measures. */
  main: Sides<Sampler>;
  /** The variants with their policies in. */
  shipped: Sides<Sampler>;
}

export interface Terms {
  question: Plan['question'];
  rule: ProjectSettings['verdict'];
  repeats?: number;
  targets?: string[];
}

/** Plans each candidate against one baseline, whose replies they share. */
export function planContests(
  baseline: Variant,
  candidates: Variant[],
  cases: Case[],
  terms: Terms,
): Contest[] {
  const { question, rule, targets } = terms;
  const asShipped = createSampler(baseline);
  const general = createSampler(baseline, false);
  const ownPolicies = policiesOn(baseline, cases);

  return candidates.map((candidate) => {
    const samePolicies = policiesOn(candidate, cases) === ownPolicies;
    const shipped = { baseline: asShipped, candidate: createSampler(candidate) };
    const bare = { baseline: general, candidate: createSampler(candidate, false) };
    const alike = (sides: Sides<Sampler>) =>
      cases.every((found) => sameOn(found, sides.baseline, sides.candidate));
    // The gate asks whether what ships broke, and a change to how policies are worded shows only with them in.
    const policiesLeftOut =
      samePolicies && ownPolicies !== undefined && question !== 'no-harm' && !alike(bare);
    const main = policiesLeftOut ? bare : shipped;
    const deterministic = baseline.deterministic && candidate.deterministic;
    const recorded = { baseline: filesOf(baseline), candidate: filesOf(candidate) };
    const isRecorded = (recorded.baseline ?? recorded.candidate) !== undefined;
    const chosen = chosenRepeats([baseline, candidate], terms.repeats);
    const usual = question === 'probe' ? PROBE_REPEATS : plannedRepeats(cases.length, deterministic);
    const unchanged = alike(main) && baseline.files.parser?.file === candidate.files.parser?.file;
    const plan: Plan = {
      question,
      repeats: chosen ?? (unchanged ? 1 : usual),
      fixed: chosen !== undefined || isRecorded || unchanged || question === 'probe',
      ...(isRecorded && { recorded }),
      ...rule,
      deterministic,
      candidates: candidates.length,
      policiesLeftOut,
      targets,
    };
    const shared = policiesLeftOut ? 'general-rules' : ownPolicies ? 'with-policies' : 'as-written';
    const measured = samePolicies ? shared : 'different-policies';
    return { cases, plan, measured, main, shipped };
  });
}

/** A digest of the policies that these cases would be given; undefined when there are none. */
function policiesOn({ policies }: Variant, cases: Case[]): string | undefined {
  const lines = policies ? cases.map((found) => policyFor(policies, found.query)) : [];
  return lines.some((line) => line !== null) ? digest(lines) : undefined;
}

function filesOf(variant: Variant): number | undefined {
  return variant.kind === 'recorded' ? variant.recordings.length : undefined;
}

/** The same whenever the same requests are compared, so a comparison resumed or repeated finds its own replies. */
export function identityOf(contests: Contest[]): string {
  const requests = ({ variant, parts }: Sampler, cases: Case[]) =>
    variant.kind === 'recorded' ? variant.fingerprint : cases.map((found) => parts(found, 0)[0]?.digest);
  return digest(
    contests.map(({ main, cases }) => [
      cases.map(caseId),
      requests(main.baseline, cases),
      requests(main.candidate, cases),
    ]),
  );
}
