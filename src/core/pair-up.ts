import { isDeepStrictEqual } from 'node:util';
import { spentOn } from '../calls/reply-facts.ts';
import type { Session } from '../calls/session.ts';
import { type Case, caseId } from '../cases/case.ts';
import { isMissing } from '../tasks/common/decision.ts';
import { bySide, SIDES, type Sides, swapped } from '../verdict/pairs.ts';
import type { Repeat, RepeatPair } from './pairs.ts';
import type { PlannedComparison } from './plan.ts';
import { canAge, isSameRequest, type Source } from './source.ts';

/** Lays the two sides' repeats beside each other, case by case. */
export async function pairUp(
  session: Session,
  { plan: { saving }, named }: PlannedComparison,
  sources: Sides<Source>,
  cases: Case[],
  measured: Sides<Repeat[][]>,
): Promise<RepeatPair[]> {
  const priceOf = ({ modelRef }: Source) => saving && modelRef && session.priceOf(modelRef);
  const prices = { baseline: await priceOf(sources.baseline), candidate: await priceOf(sources.candidate) };
  const storedOf = ({ replies }: Repeat) => replies.map(session.replies.byKey);
  const originOf = (repeat: Repeat) => [...new Set(storedOf(repeat).map(({ origin }) => origin))].join();
  const spentBy = (side: keyof Sides<unknown>, repeat: Repeat, what: 'cost' | 'latency') => {
    if (!sources[side].modelRef) return repeat.spent?.[what] ?? null;
    const replies = storedOf(repeat).map(({ reply }) => reply);
    return spentOn(what, replies, prices[side]);
  };

  return cases.flatMap((testCase, index) => {
    const asked = bySide((side) => measured[side][index] ?? []);
    // Of several recordings, only a third may have this case.
    if (SIDES.every((side) => asked[side].length === 0)) return [];
    const missing = bySide((side) => missingIn(asked[side]));
    const hasMissing = SIDES.some((side) => missing[side].length > 0);
    const repeats = hasMissing ? bySide((side) => asked[side].filter(hasResult)) : asked;
    const decisionsOf = (side: Repeat[]) => side.map(({ decision }) => decision);

    const sameRequest = isSameRequest(testCase, sources);
    const origins = bySide((side) => (canAge(sources[side]) ? repeats[side].map(originOf) : []));
    // Replies that one earlier command fetched side by side are old together, which favours neither.
    const isAged = ({ baseline: own, candidate: other }: typeof origins) =>
      !sameRequest && own.some((origin, repeat) => origin !== session.origin && origin !== other[repeat]);
    return {
      id: caseId(testCase),
      // Parsers that read alike may import different code, so the decisions have the last word.
      identical: sameRequest && isDeepStrictEqual(decisionsOf(asked.baseline), decisionsOf(asked.candidate)),
      aged: isAged(origins),
      agedCandidate: isAged(swapped(origins)),
      ...repeats,
      ...(named?.has(testCase) && { named: true }),
      ...(hasMissing && { missing }),
      ...(saving && {
        spent: bySide((side) => repeats[side].map((repeat) => spentBy(side, repeat, saving))),
      }),
    };
  });
}

function hasResult({ decision }: Repeat): boolean {
  return !isMissing(decision);
}

function missingIn(repeats: Repeat[]): { repeat: number; detail: string }[] {
  return repeats.flatMap(({ decision }, repeat) =>
    isMissing(decision) ? { repeat, detail: decision.detail } : [],
  );
}
