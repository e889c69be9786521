import { isDeepStrictEqual } from 'node:util';
import { caseId } from '../../golden/cases.ts';
import type { Case } from '../../golden/schema.ts';
import { askedCase } from '../../score/past.ts';
import { type Evidence, type Pair, type Side, type Stages, scorePairs } from '../../verdict/evidence.ts';
import { nextNeed } from '../../verdict/next-need.ts';
import { pairsPerTarget } from '../../verdict/targets.ts';
import type { Need, Plan, Trial } from '../../verdict/trial.ts';
import { factsOf, measure, type Order, type Samples } from '../measure.ts';
import { type Sample, sameOn, used } from '../sampler.ts';
import type { Session } from '../session.ts';
import type { Contest, Sides } from './contest.ts';

/** Fresh pairs on a target start here, so that a seeded variant does not repeat the replies that prompted the fix. */
const FIRST_FRESH_REPEAT = 100;

interface State {
  contest: Contest;
  byId: Map<string, Case>;
  stages: Stages;
  trial: Trial;
  main: Sides<Samples>;
}

/** Measures what the stopping rule asks for, all contests in step, until each can be judged. */
export async function conduct(session: Session, contests: Contest[]): Promise<Evidence[]> {
  let states = contests.map(start);
  for (;;) {
    const steps = states.flatMap((state) => {
      const need = nextNeed(state.contest.plan, state.trial);
      return need ? [{ state, need, orders: ordersFor(session, state.contest, need) }] : [];
    });
    if (steps.length === 0) return Promise.all(states.map((state) => evidenceOf(session, state)));

    const epoch = session.replies.epoch();
    const samples = await measure(
      session,
      steps.flatMap(({ orders }) => orders),
    );
    if (session.replies.epoch() !== epoch) {
      // A model moved to another version, so the earlier stages no longer count.
      states = contests.map(start);
      continue;
    }
    for (const [index, { state, need, orders }] of steps.entries()) {
      const [baseline = [], candidate = []] = samples.slice(2 * index);
      const pairs = pairUp(session, orders, { baseline, candidate });
      state.stages[need.stage] = pairs;
      state.trial[need.stage] = scorePairs(pairs, state.byId);
      if (need.stage === 'main') state.main = { baseline, candidate };
    }
  }
}

function start(contest: Contest): State {
  const byId = new Map(contest.cases.map((found) => [caseId(found), found]));
  return { contest, byId, stages: {}, trial: {}, main: { baseline: [], candidate: [] } };
}

/** What a comparison that runs to its planned repeats measures before its last checks. */
export function plannedNeeds({ repeats, targets }: Plan): Need[] {
  const main: Need = { stage: 'main', repeats };
  return targets
    ? [main, { stage: 'target', repeats: pairsPerTarget(targets.length), cases: targets }]
    : [main];
}

/** The baseline's order and the candidate's. */
export function ordersFor({ origin }: Session, contest: Contest, need: Need): [Order, Order] {
  const { stage, repeats } = need;
  const wanted = need.cases && new Set(need.cases);
  const cases = wanted ? contest.cases.filter((found) => wanted.has(caseId(found))) : contest.cases;
  const { baseline, candidate } = stage === 'shipped' ? contest.shipped : contest.main;
  const fresh = { series: `${stage}:${origin}`, firstRepeat: stage === 'target' ? FIRST_FRESH_REPEAT : 0 };
  const freshIf = (side: keyof Sides<Order>) => (stage === 'target' || need.fresh?.[side]) && fresh;
  return [
    { sampler: baseline, cases, repeats, ...freshIf('baseline') },
    { sampler: candidate, cases, repeats, ...freshIf('candidate') },
  ];
}

export function pairUp({ origin }: Session, [a, b]: [Order, Order], samples: Sides<Samples>): Pair[] {
  return a.cases.map((found, index) => {
    const [baseline, candidate] = [samples.baseline[index] ?? [], samples.candidate[index] ?? []];
    const origins = [originsOf(a, baseline), originsOf(b, candidate)] as const;
    // Replies that one earlier command fetched side by side are old together, which favours neither.
    const together = origins.every(({ length }) => length > 0) && new Set(origins.flat()).size === 1;
    const isAged = (side: string[]) => !together && side.some((other) => other !== origin);
    return {
      id: caseId(found),
      // Parsers that read alike may import different code, so the decisions have the last word.
      identical:
        sameOn(found, a.sampler, b.sampler) &&
        isDeepStrictEqual(decisionsOf(baseline), decisionsOf(candidate)),
      aged: isAged(origins[0]),
      agedCandidate: isAged(origins[1]),
      baseline: baseline.map(used),
      candidate: candidate.map(used),
    };
  });
}

const decisionsOf = (samples: Sample[]) => samples.map(({ decision }) => decision);

/** The commands that fetched these replies; none for a variant whose replies do not age. */
function originsOf({ sampler: { variant } }: Order, samples: Sample[]): string[] {
  if (variant.pinned || variant.kind === 'recorded' || !variant.keepsReplies) return [];
  return samples.flatMap(({ replies }) => replies.map((stored) => stored.origin));
}

async function evidenceOf(session: Session, { contest, stages, main }: State): Promise<Evidence> {
  const side = async (which: keyof Sides<Side>): Promise<Side> => {
    const { variant } = contest.main[which];
    const { name, source, fingerprint } = variant;
    return { name, source, fingerprint, facts: await factsOf(session, variant, main[which]) };
  };
  return {
    baseline: await side('baseline'),
    candidate: await side('candidate'),
    plan: contest.plan,
    measured: contest.measured,
    cases: contest.cases.map(askedCase),
    stages,
  };
}
