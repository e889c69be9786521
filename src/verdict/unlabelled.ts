import { inDrawnOrder } from '../stats/random.ts';
import { type Change, type Changes, deciding, isWithinMargin } from './change.ts';
import type { Pair } from './pairs.ts';
import type { Plan } from './plan.ts';
import { blockingSlices } from './slices.ts';
import type { Claim } from './verdict.ts';

/** The sign test can show nothing, at the stricter bar, on fewer clusters. */
const FIRST_LOOK = 9;
const GROWTH = 1.35;
/** Each look is one more try at being lucky, so an early one has this many times less of the chance. */
const STRICTER = 6;
/** So many changed cases that lean neither way are not worth adding to. */
const ENOUGH_CHANGES = 150;

/** The pairs were the candidate wrong, or right, wherever a difference has no label. */
export function withUnlabelledAt(pairs: readonly Pair[], way: 'worst' | 'best'): Pair[] {
  return pairs.map((pair) => ({ ...pair, ...pair.unlabelled?.[way] }));
}

/**
 * The cases in the order in which they are labelled, in lots. The verdict is looked at after each. Every two
 * variants have their own order, or a prompt mended on the cases that were read would be judged on just those.
 */
export function lotsOf({ reviewId = '' }: Plan, pairs: readonly Pair[]): Pair[][] {
  const members = new Map<unknown, Pair[]>();
  for (const pair of pairs)
    if (!members.get(pair.cluster ?? pair)?.push(pair)) members.set(pair.cluster ?? pair, [pair]);
  const clusters = inDrawnOrder([...members.values()], ([first]) => `${reviewId} ${first?.id}`);
  const ends = [];
  for (let end = FIRST_LOOK; end <= 0.9 * clusters.length; end = Math.ceil(end * GROWTH)) ends.push(end);
  return [...ends, clusters.length].map((end, at, all) => clusters.slice(all[at - 1] ?? 0, end).flat());
}

/** The lots so far in which every difference has its label: a random sample of the cases. */
export function labelledSample(plan: Plan, pairs: readonly Pair[]): Pair[] {
  const lots = lotsOf(plan, pairs);
  return lots
    .slice(
      0,
      lots.findIndex((lot) => lot.some(({ unlabelled }) => unlabelled)),
    )
    .flat();
}

export function forSample(plan: Plan): Plan {
  return { ...plan, candidates: Math.max(1, plan.candidates) * STRICTER, sizes: undefined };
}

type Judged = Changes & Claim;

/** Whether a sample's answer is the one that all the labels would give. `all` has the answers on every case. */
export function settles(sample: Judged, all: Record<'labelled' | 'worst' | 'best', Judged>): boolean {
  const named = ({ changes, cost }: Changes): Record<string, Change> => (cost ? { cost } : changes);
  const every = (other: Changes, test: (own: Change, bound: Change | undefined) => boolean) =>
    Object.keys(named(other)).every((name) => {
      const own = named(sample)[name];
      return own !== undefined && test(own, named(other)[name]);
    });
  // Harm on the sampled cases is not enough: it has to hold across cases, to hold for the rest.
  const isWorse = ({ range }: Change) => range[0] > 0;
  const isHarmed = deciding(sample).some((change) => change.worse && isWorse(change));
  if (sample.gate) return sample.gate === 'harm-found' && isHarmed;
  if (sample.verdict === 'reject')
    return isHarmed && every(all.best, (own, best) => isWorse(own) || !best?.better);
  if (sample.verdict === 'trade-off') return isHarmed && deciding(sample).some(({ range }) => range[1] < 0);
  if (sample.verdict === 'adopt') {
    return (
      every(all.worst, (own, worst) => own.carriesOver || (worst !== undefined && isWithinMargin(worst))) &&
      !deciding(all.labelled).some(({ worse }) => worse) &&
      blockingSlices(all.labelled).length === 0 &&
      // A slice that leans the wrong way may be shown worse by the cases still to come.
      sample.slices.every(({ worseIn, betterIn, waived }) => waived || worseIn - betterIn < 2)
    );
  }
  return (
    deciding(sample).length > 0 &&
    deciding(sample).every(
      ({ betterCases: { length: better }, worseCases: { length: worse } }) =>
        better + worse >= ENOUGH_CHANGES && (better - worse) ** 2 < better + worse,
    )
  );
}
