import type { Call } from '../calls/call.ts';
import type { Session } from '../calls/session.ts';
import type { Case } from '../cases/case.ts';
import { mean } from '../stats/descriptive.ts';
import { taskOf } from '../tasks/index.ts';
import type { Source } from './source.ts';

/** What to measure: so many repeats of one source on these cases. */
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

/** As much of a session as it takes to name calls. Nothing in it can make one. */
export type CallNaming = Pick<Session, 'replies' | 'origin' | 'concurrency' | 'temporarySeries'>;

/** About how many calls a source makes before the next one's turn. */
const CALLS_A_TURN = 32;

/**
 * The sources take turns, so that a drift in the model touches all alike. A turn is a block of cases,
 * since a server with one cache slot reads the whole prompt again at every change of source.
 */
export function callsOf(session: CallNaming, all: readonly Order[]): Call[] {
  // A baseline that several comparisons share gets one turn.
  const orders = all.filter(
    (order, index) => order.source.calls && index === all.findIndex((other) => isSameOrder(order, other)),
  );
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
function waveSize({ concurrency }: CallNaming): number {
  return 2 * concurrency - 1;
}

function turnCalls(session: CallNaming, order: Order, cases: Case[]): Call[] {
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

export function repeatCalls(session: CallNaming, order: Order, testCase: Case, repeat: number): Call[] {
  const { source, series = '', firstRepeat = 0, renew } = order;
  if (!source.calls) return [];
  const prefix = source.changesUnseen ? session.temporarySeries() : '';
  const calls = source.calls(testCase, firstRepeat + repeat, prefix + series);
  const isOld = (call: Call) => (session.replies.get(call)?.origin ?? session.origin) !== session.origin;
  return renew?.cases.has(testCase) && calls.some(isOld)
    ? source.calls(testCase, firstRepeat + repeat, renew.series)
    : calls;
}

/** The calls that these orders would count for against the call limit, with their graders'. */
export function callsNeeded(session: Session, orders: Order[]): number {
  const grading = (orders[0]?.cases ?? []).map((testCase) => taskOf(testCase).graderCalls?.(testCase) ?? 0);
  return Math.ceil(session.limit.uncounted(callsOf(session, orders)) * (1 + (mean(grading) || 0)));
}

/** Whether these orders fit the call limit, and leave `kept` calls for later. */
export function affords(session: Session, orders: Order[], kept = 0): boolean {
  if (!Number.isFinite(session.limit.left())) return true;
  const needed = callsNeeded(session, orders);
  return needed === 0 || needed + kept <= session.limit.left();
}
