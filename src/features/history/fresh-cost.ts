import { estimateOf } from '../../calls/estimate.ts';
import { createReplies } from '../../calls/replies.ts';
import type { Store } from '../../calls/store/store.ts';
import { TEMPORARY } from '../../calls/store/temporary-series.ts';
import { type Case, casesById, type GoldenSet, openCases } from '../../cases/case.ts';
import type { Evidence } from '../../core/evidence.ts';
import { ordersFor } from '../../core/loop.ts';
import { callsOf } from '../../core/orders.ts';
import type { PlannedComparison } from '../../core/plan.ts';
import { originOf } from '../../core/plan.ts';
import { firstCalls, withoutHints } from '../../core/source.ts';
import { InputError } from '../../errors.ts';
import { variantFrom } from '../../project/load-variant.ts';
import type { VerdictEntry } from '../../project/past-verdicts.ts';
import type { Project } from '../../project/project.ts';
import { variantFiles } from '../../project/variants.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import type { Hints } from '../../tasks/common/hints.ts';
import { HINTS } from '../../tasks/index.ts';
import { bySide, type Need, SIDES, type Sides } from '../../verdict/pairs.ts';

/** The calls that would bring a past verdict up to date, short of any that their answers lead to. */
export interface FreshCost {
  /** Cases that were asked with a policy that the labels no longer give. */
  changedPolicies: string[];
  /** What today's labels make worth measuring, and the old ones did not. */
  need?: Need['stage'];
  /** The policies file has yet to be written again. */
  policiesStale: boolean;
  /** Null when a variant has since been changed or removed. */
  calls: number | null;
  /** US dollars; null when a price is unknown. */
  cost: number | null;
}

export type FreshCosts = (
  entry: VerdictEntry,
  evidence: () => Evidence,
  need: Need | undefined,
) => Promise<FreshCost>;

/** A variant as it is now, with the hints that today's labels would give it. */
interface TodaysVariant {
  variant: Variant;
  hasStaleHints: boolean;
}

export function createFreshCosts(project: Project, set: GoldenSet, store: Store | undefined): FreshCosts {
  const replies = store && createReplies(store);
  const open = casesById(openCases(set));
  const loaded = new Map<string, Promise<TodaysVariant | undefined>>();
  let due: Hints | undefined;

  const load = async (name: string): Promise<TodaysVariant | undefined> => {
    try {
      const variant = await variantFrom(project, set, variantFiles(project, name));
      if (!variant.hints) return { variant, hasStaleHints: false };
      due ??= HINTS.dueFor(set);
      return { variant: variant.withHints(due), hasStaleHints: variant.hints.staleIn(set).length > 0 };
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  };
  const todayOf = async ({ name, fingerprint }: VerdictEntry['baseline']) => {
    if (!loaded.has(name)) loaded.set(name, load(name));
    const today = await loaded.get(name);
    return today?.variant.fingerprint === fingerprint ? today : undefined;
  };

  return async (entry, readEvidence, need) => {
    const baseline = await todayOf(entry.baseline);
    const candidate = await todayOf(entry.candidate);
    if (!baseline || !candidate || !replies) {
      return { changedPolicies: [], need: need?.stage, policiesStale: false, calls: null, cost: null };
    }
    const evidence = readEvidence();
    const shipped = { baseline: baseline.variant, candidate: candidate.variant };
    const planned = replanned(evidence, shipped, open);
    // What is measured again is found in the store, unless its hints have changed or its code's results are not kept.
    const naming = { replies, origin: originOf([planned]), concurrency: 1, temporarySeries: () => TEMPORARY };
    const needs = [...needsMet(evidence), ...(need ? [need] : [])];
    const orders = needs.flatMap((each) => ordersFor(naming, planned, each));
    const { calls, cost } = await estimateOf(replies.missing(callsOf(naming, orders)));
    return {
      changedPolicies: casesWithNewHints(evidence, shipped, open),
      need: need?.stage,
      policiesStale: baseline.hasStaleHints || candidate.hasStaleHints,
      calls,
      cost,
    };
  };
}

/** The same comparison, of today's variants. */
function replanned(
  { plan, cases }: Evidence,
  shipped: Sides<Variant>,
  open: Map<string, Case>,
): PlannedComparison {
  const bare = bySide((side) => withoutHints(shipped[side]));
  const [main, second] = plan.secondStage === 'shipped' ? [bare, shipped] : [shipped, bare];
  return { plan, cases: cases.flatMap(({ id }) => open.get(id) ?? []), main, second };
}

/** The stages that the variants' hints can change, as far as they were measured. */
function needsMet({ stages }: Evidence): Need[] {
  return (['main', 'shipped'] as const).flatMap((stage) => {
    const [first] = stages[stage] ?? [];
    return first ? { stage, repeats: first.candidate.length } : [];
  });
}

function casesWithNewHints(
  { plan, stages }: Evidence,
  shipped: Sides<Variant>,
  open: Map<string, Case>,
): string[] {
  const pairs = (plan.secondStage === 'shipped' ? stages.shipped : stages.main) ?? [];
  return pairs.flatMap((pair) => {
    const testCase = open.get(pair.id);
    const isNew = (side: keyof Sides<unknown>) =>
      testCase &&
      shipped[side].hints &&
      firstCalls(shipped[side], testCase)[0]?.request !== pair[side][0]?.replies[0]?.[0];
    return SIDES.some(isNew) ? pair.id : [];
  });
}
