import type { GraderSettings } from '../calls/ask.ts';
import type { Call } from '../calls/call.ts';
import { type ReplyFacts, replyFacts } from '../calls/reply-facts.ts';
import type { Session } from '../calls/session.ts';
import { replyKey, type StoredReply } from '../calls/stored-reply.ts';
import type { Case } from '../cases/case.ts';
import type { Reply } from '../models/model.ts';
import type { ModelRef } from '../models/model-ref.ts';
import type { Decision } from '../tasks/common/decision.ts';
import type { Hints } from '../tasks/common/hints.ts';
import type { Grader, Scoring } from '../tasks/common/scoring.ts';
import { taskOf } from '../tasks/index.ts';
import type { Repeat } from './pairs.ts';

/** Where decisions come from: a live variant, or a recording. */
export interface Source {
  name: string;
  /** The model, module, command, address or files behind it. */
  source: string;
  /** Changes with anything that could change a decision, except the hints. */
  fingerprint: string;
  /** Like `fingerprint`, but blind to spacing, punctuation and letter case in its texts. */
  gist: string;
  /** What is allowed in it, but probably not meant. */
  warnings?: string[];
  hints?: Hints;
  /** Who answers its calls. A recording has none. */
  modelRef?: ModelRef;
  /** The repeats that a recording has. It gives those, whatever is asked. */
  recorded?: number;
  /** Its model never changes, so its stored replies do not age. */
  pinned: boolean;
  /** It is code that can change unseen, so its replies serve one command only. */
  changesUnseen: boolean;
  /** Fails, before any call, if it cannot decide these cases. */
  check?(cases: Case[]): void;
  /** The same for two sources that are sent the same request for this case, and read the reply alike. */
  signature(testCase: Case): string;
  /** The calls behind one repeat. */
  calls(testCase: Case, repeat: number, series?: string): Call[];
  /** Reads the replies to those calls. */
  decide(testCase: Case, repeat: number, replies: Reply[]): Promise<Decision>;
}

/** What to measure. */
export interface Order<S extends Source = Source> {
  source: S;
  cases: Case[];
  repeats: number;
  /** Names fresh replies that only one comparison uses. */
  series?: string;
  /** On these cases, a reply that another comparison or run stored is asked again, under this name. */
  renew?: { series: string; cases: Set<Case> };
  /** Where the repeats' numbers, and so their seeds, begin. Default 0. */
  firstRepeat?: number;
  /** Its speed is being compared, so turns go case by case, and a slow spell touches all alike. */
  timed?: boolean;
}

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

/** About how many calls a source makes before the next one's turn. */
const CALLS_A_TURN = 32;

/**
 * The sources take turns, so that a drift in the model touches all alike. A turn is a block of cases,
 * since a server with one cache slot reads the whole prompt again at every change of source.
 */
export function callsOf(session: Session, all: readonly Order[]): Call[] {
  // A baseline that several comparisons share gets one turn.
  const orders = all.filter((order, index) => index === all.findIndex((other) => isSameOrder(order, other)));
  for (const order of orders.filter(({ renew }) => renew))
    session.replies.load(callsOf(session, [{ ...order, renew: undefined }]));
  const longest = Math.max(...orders.map(({ cases }) => cases.length));
  const most = Math.max(...orders.map(({ repeats }) => repeats));
  const block = orders.some(({ timed }) => timed)
    ? 1
    : Math.max(waveSize(session), Math.ceil(CALLS_A_TURN / most));
  const calls: Call[] = [];
  for (let round = 0; round * block < longest; round++) {
    for (let turn = 0; turn < orders.length; turn++) {
      // Whoever goes first pays for the uncached prompt, so that goes round too.
      const order = orders[(round + turn) % orders.length] as Order;
      calls.push(...turnCalls(session, order, order.cases.slice(round * block, (round + 1) * block)));
    }
  }
  return calls;
}

/** Enough cases that a prompt's first answer is back, and in the server's cache, before its repeat is sent. */
function waveSize({ concurrency }: Session): number {
  return 2 * concurrency - 1;
}

function turnCalls(session: Session, order: Order, cases: Case[]): Call[] {
  const size = waveSize(session);
  const calls: Call[] = [];
  for (let start = 0; start < cases.length; start += size) {
    const wave = cases.slice(start, start + size);
    for (let repeat = 0; repeat < order.repeats; repeat++)
      for (const testCase of wave) calls.push(...repeatCalls(session, order, testCase, repeat));
  }
  return calls;
}

function isSameOrder(a: Order, b: Order): boolean {
  return (['source', 'cases', 'repeats', 'series', 'renew'] as const).every((key) => a[key] === b[key]);
}

function repeatCalls(session: Session, order: Order, testCase: Case, repeat: number): Call[] {
  const { source, series = '', firstRepeat = 0, renew } = order;
  const prefix = source.changesUnseen ? session.temporarySeries() : '';
  const calls = source.calls(testCase, firstRepeat + repeat, prefix + series);
  const isOld = (call: Call) => (session.replies.get(call)?.origin ?? session.origin) !== session.origin;
  return renew?.cases.has(testCase) && calls.some(isOld)
    ? source.calls(testCase, firstRepeat + repeat, renew.series)
    : calls;
}

/** Whether its stored replies may be from a model that has since changed. */
export function canAge({ pinned, changesUnseen }: Source): boolean {
  return !pinned && !changesUnseen;
}

interface Ungraded {
  testCase: Case;
  repeat: Repeat;
}

/** Each source's repeats by their first reply, so that a later round reads and grades only what is new. */
const alreadyRead = new WeakMap<Source, Map<StoredReply, Repeat>>();

async function readRepeats(session: Session, order: Order, ungraded: Ungraded[]): Promise<Repeat[][]> {
  const { source, firstRepeat = 0 } = order;
  const read = alreadyRead.get(source) ?? new Map<StoredReply, Repeat>();
  alreadyRead.set(source, read);
  const rows: Repeat[][] = [];
  for (const testCase of order.cases) {
    // Of its final size, since a list that is pushed to keeps room for sixteen more.
    const row = new Array<Repeat>(source.recorded ?? order.repeats);
    for (let index = 0; index < row.length; index++) {
      const stored = repeatCalls(session, order, testCase, index).map(session.replies.get) as StoredReply[];
      let repeat = stored[0] && read.get(stored[0]);
      if (!repeat) {
        const decision = await source.decide(
          testCase,
          firstRepeat + index,
          stored.map(({ reply }) => reply),
        );
        repeat = { decision, replies: stored.map(replyKey) };
        if (stored[0]) read.set(stored[0], repeat);
        ungraded.push({ testCase, repeat });
      }
      row[index] = repeat;
    }
    rows.push(row);
  }
  return rows;
}

/** The raw replies behind measured repeats: by case, then repeat, then call. */
export function repliesOf({ replies }: Session, rows: Repeat[][]): Reply[][][] {
  return rows.map((row) => row.map((repeat) => repeat.replies.map((key) => replies.byKey(key).reply)));
}

export async function factsOf(session: Session, { modelRef }: Source, rows: Repeat[][]): Promise<ReplyFacts> {
  return replyFacts(repliesOf(session, rows), modelRef && (await session.priceOf(modelRef)));
}
