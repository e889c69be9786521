import { ERROR_KINDS } from '../score/errors.ts';
import { caseDifference, gainRepeats, informative } from './pairs.ts';
import { KIND_SCALES } from './scale.ts';
import type { PairedCase, Plan } from './trial.ts';

/** The cases whose difference may be the provider's doing, because the baseline's replies are old. */
export function casesToRecheck(plan: Plan, main: readonly PairedCase[]): PairedCase[] {
  const differs = (paired: PairedCase) =>
    ERROR_KINDS.some((kind) => caseDifference(paired, KIND_SCALES[kind], gainRepeats(plan)) !== 0);
  return informative(main).filter((paired) => paired.aged && differs(paired));
}

/** `main` with fresh baseline replies in place of the old ones; undefined while any are lacking. */
export function withFreshBaseline(
  plan: Plan,
  main: readonly PairedCase[],
  recheck: readonly PairedCase[] = [],
): PairedCase[] | undefined {
  const fresh = new Map(informative(recheck).map(({ id, baseline }) => [id, baseline]));
  if (casesToRecheck(plan, main).some(({ id }) => !fresh.has(id))) return undefined;
  return main.map((paired) => ({ ...paired, baseline: fresh.get(paired.id) ?? paired.baseline }));
}
