import type { GraderSettings } from '../calls/ask.ts';
import { type ReplyFacts, replyFacts, timingOf } from '../calls/reply-facts.ts';
import type { Session } from '../calls/session.ts';
import { replyKey, type StoredReply } from '../calls/stored-reply.ts';
import type { Case } from '../cases/case.ts';
import { caseId } from '../cases/case.ts';
import type { Reply } from '../models/model.ts';
import { mean, sum } from '../stats/descriptive.ts';
import type { Decision } from '../tasks/common/decision.ts';
import type { Grader, Scoring } from '../tasks/common/scoring.ts';
import { taskOf } from '../tasks/index.ts';
import type { Order } from './orders.ts';
import { callsOf, repeatCalls } from './orders.ts';
import type { Repeat } from './pairs.ts';
import type { Source } from './source.ts';

/** For each order, its repeats by case. The replies come from the store where it has them, or else the model. */
export async function getRepeats<const Orders extends readonly Order[]>(
  session: Session,
  orders: Orders,
): Promise<{ [Index in keyof Orders]: Repeat[][] }> {
  const { project } = session;
  const graders = await loadGraders(
    orders.flatMap(({ cases }) => cases),
    project,
  );
  for (const { source, cases } of orders) source.check?.(cases);
  await session.obtain(callsOf(session, orders));
  // Another command may have stored some of those meanwhile, which makes them old too.
  if (orders.some(({ renew }) => renew)) await session.obtain(callsOf(session, orders));

  const ungraded: Ungraded[] = [];
  const measured: Repeat[][][] = [];
  for (const order of orders) measured.push(await readRepeats(session, order, ungraded));
  for (const [scoring, grade] of graders) {
    const own = ungraded.filter(({ testCase }) => taskOf(testCase) === scoring);
    const decided = own.map(({ testCase, repeat }) => ({ case: testCase, decision: repeat.decision }));
    const graded = await grade(decided, session.ask);
    for (const [index, { repeat }] of own.entries()) repeat.decision = graded[index] as Decision;
  }
  return measured as { [Index in keyof Orders]: Repeat[][] };
}

export async function loadGraders(cases: Case[], project: GraderSettings): Promise<Map<Scoring, Grader>> {
  const graders = new Map<Scoring, Grader>();
  for (const scoring of new Set(cases.map(taskOf))) {
    const grade = await scoring.grader?.(
      cases.filter((testCase) => taskOf(testCase) === scoring),
      project,
    );
    if (grade) graders.set(scoring, grade);
  }
  return graders;
}

interface Ungraded {
  testCase: Case;
  repeat: Repeat;
}

/** The raw replies behind measured repeats: by case, then repeat, then call. */
export function repliesOf({ replies }: Session, rows: Repeat[][]): Reply[][][] {
  return rows.map((row) => row.map((repeat) => repeat.replies.map((key) => replies.byKey(key).reply)));
}

/** Each source's repeats by their first reply, so that a later round reads and grades only what is new. */
const readByReply = new WeakMap<Source, Map<StoredReply, Repeat>>();
/** The same by case, for a source that has no replies. */
const readByCase = new WeakMap<Source, Map<string, Repeat[]>>();

async function readRepeats(session: Session, order: Order, ungraded: Ungraded[]): Promise<Repeat[][]> {
  const { source, firstRepeat = 0 } = order;
  const byReply = readByReply.get(source) ?? new Map<StoredReply, Repeat>();
  const byCase = readByCase.get(source) ?? new Map<string, Repeat[]>();
  readByReply.set(source, byReply);
  readByCase.set(source, byCase);

  const rows: Repeat[][] = [];
  for (const testCase of order.cases) {
    // Of its final size, since a list that is pushed to keeps room for sixteen more.
    const row = new Array<Repeat>(source.repeatsOn?.(testCase) ?? source.recorded ?? order.repeats);
    const key = source.calls ? undefined : `${firstRepeat} ${caseId(testCase)}`;
    const earlier = key === undefined ? undefined : byCase.get(key);
    for (let index = 0; index < row.length; index++) {
      const stored = repeatCalls(session, order, testCase, index).map(session.replies.get) as StoredReply[];
      let repeat = stored[0] ? byReply.get(stored[0]) : earlier?.[index];
      if (!repeat) {
        const replies = stored.map(({ reply }) => reply);
        const decision = await source.decide(testCase, firstRepeat + index, replies);
        repeat = { decision, replies: stored.map(replyKey) };
        if (source.spentOn) repeat.spent = source.spentOn(testCase, index);
        if (stored[0]) byReply.set(stored[0], repeat);
        ungraded.push({ testCase, repeat });
      }
      row[index] = repeat;
    }
    if (key !== undefined && row.length >= (earlier?.length ?? 0)) byCase.set(key, row);
    rows.push(row);
  }
  source.checkDecisions?.(rows.flat().map(({ decision }) => decision));
  return rows;
}

/** What a source's repeats were like, whatever the labels say. */
export async function factsOf(session: Session, { modelRef }: Source, rows: Repeat[][]): Promise<ReplyFacts> {
  return modelRef
    ? replyFacts(repliesOf(session, rows), await session.priceOf(modelRef))
    : recordedFacts(rows);
}

/** The cost is for as many repeats as the fullest case has, which is what a summary divides by. */
function recordedFacts(rows: Repeat[][]): ReplyFacts {
  const repeats = rows.reduce((most, { length }) => Math.max(most, length), 0);
  const cost = repeats * sum(rows.map((row) => mean(row.map(({ spent }) => spent?.cost ?? Number.NaN))));
  const last = timingOf(rows.flat().flatMap(({ spent }) => spent?.latency ?? []));
  return {
    changedRate: null,
    tokens: null,
    cost: rows.length === 0 || Number.isNaN(cost) ? null : cost,
    latency: { first: null, last },
  };
}
