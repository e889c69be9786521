import { informative, pairCount } from './pairs.ts';
import type { Need, PairedCase, Trial } from './trial.ts';

/** The fresh replies that `main` calls for. */
export function recheckNeed({ main = [] }: Trial): Need {
  const cases = casesToRecheck(main);
  return {
    stage: 'recheck',
    repeats: cases.reduce((most, each) => Math.max(most, pairCount(each)), 0),
    cases: cases.map(({ id }) => id),
    fresh: { baseline: cases.some((each) => each.aged), candidate: cases.some((each) => each.agedCandidate) },
  };
}

/** `main` with the re-check's replies in place of the aged ones; undefined while any are lacking. */
export function withFreshReplies({ main = [], recheck = [] }: Trial): PairedCase[] | undefined {
  const fresh = new Map(recheck.map((paired) => [paired.id, paired]));
  const renewed = (paired: PairedCase) => {
    const again = fresh.get(paired.id);
    return again && pairCount(again) >= pairCount(paired) ? again : undefined;
  };
  if (!casesToRecheck(main).every(renewed)) return undefined;
  return fresh.size === 0 ? main : main.map((paired) => renewed(paired) ?? paired);
}

/**
 * The cases in which old replies may flatter the candidate. An old baseline does so wherever it erred: had the
 * provider mended that since, a gain would be none, and a tie would be harm. An old candidate may do so anywhere.
 */
function casesToRecheck(main: readonly PairedCase[]): PairedCase[] {
  return informative(main).filter(
    ({ aged, agedCandidate, baseline }) =>
      agedCandidate || (aged && baseline.some(({ falseAccepts, misses }) => falseAccepts + misses > 0)),
  );
}
