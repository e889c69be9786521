import { expect, test } from 'vitest';
import { wasCut } from './cut-prompt.ts';

// Each line's tokens are the fewest among the GPT-4o, Gemma 3 and DeepSeek V3 tokenizers.
const LINES = [
  ['Is this whole milk, or a drink that only looks like it?\n', 14],
  ['12. Tam yağlı süzme yoğurt 750 g (84,50 TL)\n', 20],
  [' internationalization responsibilities telecommunications', 4],
  [' использования государственного соответствии', 3],
  ['这种全脂牛奶可以放进购物车吗？\n', 10],
  ['この牛乳を買い物かごに入れてもいいですか。\n', 12],
  ['이 우유를 장바구니에 넣어도 될까요?\n', 15],
  ['นมสดนี้ใส่ในตะกร้าได้ไหม\n', 11],
  ['هل يمكن وضع هذا الحليب في السلة؟\n', 10],
];

test.each(LINES)('%j is cut at 2,050 of 8,000 tokens, and whole at its true count', (line, tokens) => {
  const times = Math.ceil(8000 / tokens);
  expect(wasCut(line.repeat(times), 2050)).toBe(true);
  expect(wasCut(line.repeat(times), times * tokens)).toBe(false);
});

test('padding is not taken for tokens, and a count below any context window is no evidence', () => {
  expect(wasCut(`milk${' '.repeat(200)}\n${'='.repeat(80)}\n`.repeat(300), 900)).toBe(false);
  expect(wasCut('whole milk '.repeat(4000), 12)).toBe(false);
});
