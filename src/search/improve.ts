import { caseId } from '../cases/case.ts';
import { inDrawnOrder } from '../stats/random.ts';
import type { Improving, IsAllowed, Rule, SeenErrors } from '../tasks/common/improve.ts';
import { quoted, tellingWords, tellsLabel } from '../tasks/common/telling-words.ts';
import { createNameWords, type Word } from '../text/name-words.ts';
import type { SelectCase, Selection } from './case.ts';

const ITEMS_SHOWN = 8;
const MOST_WORDS = 12;
/** The race is on the cases that a word comes from, and so cannot tell that it holds in a few of them alone. */
const FEWEST_CASES = 3;

export const selectImproving: Improving<SelectCase, Selection> = {
  // The reply of an example is in the built-in format, which a variant with its own would not read.
  example: (testCase, { hasParser, hasOwnSchema }) =>
    hasParser || hasOwnSchema ? undefined : exampleOf(testCase),
  rules: wordRules,
  describeError: ({ name, label }) => `must ${label} ${name}`,
};

/** A few products of each label, shuffled, with the reply that picks the right ones. */
function exampleOf({ candidates }: SelectCase) {
  const some = (['accept', 'reject'] as const).flatMap((label) =>
    inDrawnOrder(
      candidates.filter((item) => item.label === label),
      ({ id }) => id,
    ).slice(0, ITEMS_SHOWN / 2),
  );
  const shown = inDrawnOrder(some, ({ id }) => `shown ${id}`);
  const accept = shown.flatMap(({ label }, at) => (label === 'accept' ? at + 1 : []));
  return {
    candidates: shown.map(({ id, name, price, fields }) => ({ id, name, price, fields })),
    reply: JSON.stringify({ accept }),
  };
}

/** The words that wrong products have, and that those with the other label do not. */
async function wordRules(
  { wrong, labelled }: SeenErrors<SelectCase, Selection>,
  isAllowed: IsAllowed,
): Promise<Rule[]> {
  const wordsIn = createNameWords();
  const items = labelled.flatMap((testCase) => {
    const asked = wordsIn(testCase.query);
    return testCase.candidates.flatMap(({ id, name = '', label }) =>
      label
        ? { case: caseId(testCase), id, label, words: wordsIn(name).filter((word) => !asked.includes(word)) }
        : [],
    );
  });
  const isWrong = new Set(wrong.map((each) => `${each.case}\n${each.id}`));
  const tells = tellsLabel(items);
  const casesWith = new Map<Word, Set<string>>();
  for (const item of items)
    for (const word of item.words)
      casesWith.set(word, (casesWith.get(word) ?? new Set<string>()).add(item.case));
  const rules: Rule[] = [];
  for (const [label, verb] of [
    ['reject', 'Reject'],
    ['accept', 'Accept'],
  ] as const) {
    const own = items.filter((item) => item.label === label && isWrong.has(`${item.case}\n${item.id}`));
    const words = await tellingWords(
      own,
      (word) => (casesWith.get(word)?.size ?? 0) >= FEWEST_CASES && tells(label)(word),
      MOST_WORDS,
      isAllowed,
    );
    if (words.length > 0)
      rules.push({
        lines: [`${verb} a product with any of these words, unless the query asks for it: ${quoted(words)}.`],
        name: `Add a rule: ${label} ${quoted(words)}`,
      });
  }
  return rules;
}
