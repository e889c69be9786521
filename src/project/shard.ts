import type { Session } from '../calls/session.ts';
import type { Case } from '../cases/case.ts';
import { callsOf, type Order } from '../core/orders.ts';
import { getRepeats } from '../core/repeats.ts';
import { InputError } from '../errors.ts';
import { shownPath } from '../files/read-text.ts';
import { type DryRun, estimateOrders } from './session.ts';

export interface ShardOptions {
  /** Such as `2/4`: fetch the second quarter of the replies, and give no totals. */
  shard: string;
  /** Only count and price the shard's calls. */
  dryRun?: boolean;
}

/** A shard has no totals: they would come from a part of the set. */
export interface ShardResult {
  shard: { index: number; of: number };
  /** The cases in this shard. */
  cases: number;
  /** What the command must be given after the merge. */
  repeats: number;
  calls: number;
  spent: number | null;
  /** The file to merge. */
  store: string;
}

/** Cases are dealt out in turn, so one machine asks all sides and repeats of a case, and its grader. */
export async function fetchShard(
  session: Session,
  { shard, dryRun }: ShardOptions,
  all: Case[],
  orders: Order[],
): Promise<ShardResult | DryRun> {
  const { index, of } = parseShard(shard);
  const mine = new Set(all.filter((_, position) => position % of === index - 1));
  const share = orders
    .filter(isAsked)
    .map((order) => ({ ...order, cases: order.cases.filter((testCase) => mine.has(testCase)) }));
  if (dryRun) return estimateOrders(session, share, [`This is shard ${index} of ${of}.`]);
  await session.prepare(callsOf(session, share));
  await getRepeats(session, share);
  const size = { cases: mine.size, repeats: orders[0]?.repeats ?? 0 };
  const store = shownPath(session.store.path);
  return { shard: { index, of }, ...size, calls: session.calls(), spent: session.spent(), store };
}

function parseShard(text: string): ShardResult['shard'] {
  const [index = 0, of = 0] = /^\s*(\d{1,6})\s*\/\s*(\d{1,6})\s*$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= of) return { index, of };
  throw new InputError(`--shard takes I/N with I from 1 to N, such as 2/4, not "${text}".`);
}

function isAsked({ source }: Order): boolean {
  if (!source.changesUnseen) return source.recorded === undefined;
  throw new InputError(
    `The results of "${source.name}" serve one command only, so shards of it cannot be merged. ` +
      'Give it a "version", or list the files that it "dependsOn".',
  );
}
