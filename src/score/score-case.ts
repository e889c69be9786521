import { itemsOf } from '../golden/cases.ts';
import type { Case } from '../golden/schema.ts';
import type { Decision } from '../variants/decision.ts';
import { holds } from './checks.ts';
import type { ByKind } from './errors.ts';

export interface CaseScore extends ByKind<number> {
  /** The positions of the candidates or checks whose assertions failed. */
  wrong: number[];
}

/** One decision against today's labels. An unusable reply fails every assertion. */
export function scoreCase(found: Case, decision: Decision): CaseScore {
  const score: CaseScore = { falseAccepts: 0, misses: 0, wrong: [] };
  const items = itemsOf(found);
  let next = 0;
  for (let position = 0; position < items.length; position++) {
    const item = items[position];
    let accepted: boolean | undefined;
    if (decision.kind === 'select') {
      accepted = decision.accept[next] === position;
      if (accepted) next++;
    } else if (decision.kind === 'answer' && item && 'type' in item) {
      accepted = holds(item, decision.text, decision.grades);
    }
    if (!item?.label || accepted === (item.label === 'accept')) continue;
    score[item.label === 'accept' ? 'misses' : 'falseAccepts']++;
    score.wrong.push(position);
  }
  return score;
}
