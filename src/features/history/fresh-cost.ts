import { type Call, guessUsage } from '../../calls/call.ts';
import { createReplies } from '../../calls/replies.ts';
import type { Store } from '../../calls/store/store.ts';
import { type Case, casesById, type GoldenSet, openCases } from '../../cases/case.ts';
import type { Evidence } from '../../core/evidence.ts';
import { InputError } from '../../errors.ts';
import { variantFrom } from '../../project/load-variant.ts';
import type { VerdictEntry } from '../../project/past-verdicts.ts';
import type { Project } from '../../project/project.ts';
import { variantFiles } from '../../project/variants.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import type { Hints } from '../../tasks/common/hints.ts';
import { HINTS } from '../../tasks/index.ts';
import { type Need, SIDES, type Sides } from '../../verdict/pairs.ts';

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

interface TodaysVariant {
  shipped: Variant;
  general: Variant;
  stale: boolean;
}

export function createFreshCosts(project: Project, set: GoldenSet, store: Store | undefined): FreshCosts {
  const replies = store && createReplies(store);
  const open = casesById(openCases(set));
  const loaded = new Map<string, Promise<TodaysVariant | undefined>>();
  let due: Hints | undefined;

  const load = async (name: string): Promise<TodaysVariant | undefined> => {
    try {
      const variant = await variantFrom(project, set, variantFiles(project, name));
      const written = variant.hints;
      // A variant at a past revision keeps the policies that it had then.
      const rewritten = written !== undefined && Object.hasOwn(project.settings.variants, name);
      if (rewritten) due ??= HINTS.dueFor(set);
      const policies = rewritten ? due : written;
      const stale = rewritten && written.staleIn(set).length > 0;
      return {
        shipped: variant.withHints(policies),
        general: variant.withHints(undefined),
        stale,
      };
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  };
  const todayOf = async ({ name, fingerprint }: VerdictEntry['baseline']) => {
    if (!loaded.has(name)) loaded.set(name, load(name));
    const today = await loaded.get(name);
    return today?.shipped.fingerprint === fingerprint ? today : undefined;
  };

  return async (entry, readEvidence, need) => {
    const baseline = await todayOf(entry.baseline);
    const candidate = await todayOf(entry.candidate);
    if (!baseline || !candidate) {
      return { changedPolicies: [], need: need?.stage, policiesStale: false, calls: null, cost: null };
    }
    const [sides, evidence] = [{ baseline, candidate }, readEvidence()];
    const outdated = outdatedCalls(evidence, sides, open);

    const wanted = outdated.calls.concat(need ? neededCalls(evidence, need, sides, open) : []);
    const missing = replies?.missing(wanted) ?? wanted;
    return {
      changedPolicies: outdated.cases,
      need: need?.stage,
      policiesStale: baseline.stale || candidate.stale,
      calls: missing.length,
      cost: await priceOf(missing),
    };
  };
}

/** The repeats that cannot serve again: those of another policy, and those of code whose results are not kept. */
function outdatedCalls({ plan, stages }: Evidence, sides: Sides<TodaysVariant>, open: Map<string, Case>) {
  const cases = new Set<string>();
  const calls: Call[] = [];
  for (const stage of ['main', 'shipped'] as const) {
    const which = stage === 'main' && plan.policiesLeftOut ? 'general' : 'shipped';
    for (const pair of stages[stage] ?? []) {
      const testCase = open.get(pair.id);
      for (const side of SIDES) {
        const variant = sides[side][which];
        if (!testCase || variant.recorded) continue;
        const askedAs = pair[side][0]?.replies[0]?.[0];
        const changed =
          which === 'shipped' && variant.hints && variant.calls(testCase, 0)[0]?.request !== askedAs;
        if (changed) cases.add(pair.id);
        else if (!variant.changesUnseen) continue;
        for (const repeat of pair[side].keys()) calls.push(...variant.calls(testCase, repeat));
      }
    }
  }
  return { cases: [...cases], calls };
}

function neededCalls(
  { plan, cases, stages }: Evidence,
  need: Need,
  sides: Sides<TodaysVariant>,
  open: Map<string, Case>,
): Call[] {
  const which =
    need.stage === 'general' || (plan.policiesLeftOut && need.stage !== 'shipped') ? 'general' : 'shipped';
  const asked = (need.cases ?? cases.map(({ id }) => id)).flatMap((id) => open.get(id) ?? []);
  // A re-check asks the aged sides alone, in a series of its own.
  const aged = {
    baseline: stages.main?.some((pair) => pair.aged),
    candidate: stages.main?.some((pair) => pair.agedCandidate),
  };
  const [names, series] =
    need.stage === 'recheck' ? [SIDES.filter((side) => aged[side]), 'recheck'] : [SIDES, ''];
  const repeats = Array.from({ length: need.repeats }, (_, repeat) => repeat);
  return names.flatMap((side) =>
    asked.flatMap((testCase) =>
      repeats.flatMap((repeat) => sides[side][which].calls(testCase, repeat, series)),
    ),
  );
}

/** Unlike a session's estimate, this opens no model, so it needs no key. */
async function priceOf(calls: Call[]): Promise<number | null> {
  let cost = 0;
  for (const modelRef of new Set(calls.map((call) => call.modelRef))) {
    const price = await modelRef.price();
    if (!price) return null;
    for (const call of calls) if (call.modelRef === modelRef) cost += price(guessUsage(call.body));
  }
  return cost;
}
