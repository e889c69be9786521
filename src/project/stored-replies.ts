import type { Replies } from '../calls/replies.ts';
import type { StoredReply } from '../calls/stored-reply.ts';
import type { Case } from '../cases/case.ts';
import type { Variant } from '../sources/variant/variant.ts';

const SPREAD = 24;

/** What the store holds of a variant, by case, then repeat, then chunk. It fetches nothing. */
export function storedReplies(replies: Replies, variant: Variant, cases: Case[]): StoredReply[][][] {
  const rows = cases.map((testCase) => ({ testCase, repeats: [] as StoredReply[][] }));
  let live = rows;
  for (let repeat = 0; live.length > 0; repeat++) {
    const calls = live.map(({ testCase }) => variant.calls(testCase, repeat));
    replies.missing(calls.flat());
    live = live.filter((row, index) => {
      const chunks = calls[index]?.map(replies.get) ?? [];
      const whole = chunks.length > 0 && chunks.every((chunk) => chunk !== undefined);
      if (whole) row.repeats.push(chunks);
      return whole;
    });
  }
  return rows.map(({ repeats }) => repeats);
}

/**
 * The share of cases with a stored reply, judged on a few spread over the set: finding a reply
 * takes rendering its prompt, which is most of the work on a large set.
 */
export function storedShare(replies: Replies, variant: Variant, cases: Case[]): number {
  const step = Math.ceil(cases.length / SPREAD);
  const some = cases.filter((_, index) => index % step === 0);
  return storedReplies(replies, variant, some).filter((row) => row.length > 0).length / some.length;
}
