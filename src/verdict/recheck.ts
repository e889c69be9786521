import { ERROR_KINDS } from '../score/errors.ts';
import { caseDifference, informative, pairCount } from './pairs.ts';
import { KIND_SCALES } from './scale.ts';
import type { Need, PairedCase, Trial } from './trial.ts';

/** The fresh baseline replies that `main` calls for. */
export function recheckNeed({ main = [] }: Trial): Need {
  const cases = casesToRecheck(main);
  const repeats = cases.reduce((most, each) => Math.max(most, pairCount(each)), 0);
  return { stage: 'recheck', repeats, cases: cases.map(({ id }) => id) };
}

/** `main` with fresh baseline replies in place of the aged ones; undefined while any are lacking. */
export function withFreshBaseline({ main = [], recheck = [] }: Trial): PairedCase[] | undefined {
  const fresh = new Map(recheck.map(({ id, baseline }) => [id, baseline]));
  const isFresh = (paired: PairedCase) => (fresh.get(paired.id)?.length ?? 0) >= pairCount(paired);
  if (!casesToRecheck(main).every(isFresh)) return undefined;
  if (fresh.size === 0) return main;
  return main.map((paired) =>
    isFresh(paired) ? { ...paired, baseline: fresh.get(paired.id) ?? [] } : paired,
  );
}

/** The cases whose difference may be the provider's doing, because the baseline's replies are old. */
function casesToRecheck(main: readonly PairedCase[]): PairedCase[] {
  return informative(main).filter(
    (paired) => paired.aged && ERROR_KINDS.some((kind) => caseDifference(paired, KIND_SCALES[kind]) !== 0),
  );
}
