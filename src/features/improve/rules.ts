import type { Case } from '../../cases/case.ts';
import { caseId } from '../../cases/case.ts';
import type { SelectCase } from '../../search/case.ts';
import { isSelect } from '../../search/case.ts';
import type { Facets } from '../../search/facets.ts';
import { createNameWords, type Word } from '../../search/name-words.ts';
import { tally } from '../../stats/descriptive.ts';
import { type Answer, type AnswerCase, isAnswer } from '../../tasks/answer/case.ts';
import { assertionsIn, describeCheck } from '../../tasks/answer/checks.ts';
import { expectedClass, expectedText } from '../../tasks/answer/classes.ts';
import type { DecidedCase } from '../../tasks/common/task.ts';
import { passes } from '../../tasks/index.ts';
import { holdsText } from '../../text/fold.ts';
import { count } from '../../text/phrases.ts';
import type { WrongProduct } from '../explain/explanation.ts';
import { explainErrors } from '../explain/explanation.ts';
import type { PromptEdit } from './edits.ts';
import { addRule } from './edits.ts';

/** Whether a text may go into a prompt. */
export type IsAllowed = (text: string) => Promise<boolean>;

const MOST_WORDS = 12;
/** The race is on the cases that a word comes from, and so cannot tell that it holds in a few of them alone. */
const FEWEST_CASES = 3;
const WORDS_A_CLASS = 4;
const MOST_CLASSES = 6;
/** A word tells a label if this share of what has it has that label. */
const TELLING = 0.95;

/** Rules for the causes of these errors. They need no model. `labelled` are all the cases that may be read. */
export async function rulesFor(
  decided: DecidedCase[],
  labelled: Case[],
  facets: Facets,
  isAllowed: IsAllowed,
): Promise<PromptEdit[]> {
  const { causes, others } = explainErrors(decided, undefined, facets);
  const wrong = [...causes.flatMap(({ products }) => products), ...others];
  const answers = labelled.filter(isAnswer);
  return [
    ...(await wordRules(wrong, labelled.filter(isSelect), isAllowed)),
    ...(await classRules(new Set(wrong.map((each) => each.case)), answers, isAllowed)),
    ...checkRules(new Set(wrong.map(({ id }) => id)), answers),
    ...formRules(decided.filter((each) => isAnswer(each.case))),
  ];
}

const quoted = (words: Word[]) => words.map(({ spelling }) => `"${spelling}"`).join(', ');

/** The fewest words that account for these texts, among those that tell their label. The word in most cases comes first. */
async function tellingWords(
  texts: { words: readonly Word[]; case: string }[],
  tells: (word: Word) => boolean,
  most: number,
  isAllowed: IsAllowed,
): Promise<Word[]> {
  const chosen: Word[] = [];

  const telling = new Set(
    tally(texts.flatMap(({ words }) => words)).flatMap(([word, times]) =>
      times > 1 && tells(word) ? word : [],
    ),
  );
  for (let left = texts; chosen.length < most; ) {
    const casesWith = (word: Word) =>
      new Set(left.flatMap((text) => (text.words.includes(word) ? text.case : []))).size;
    const [best] = tally(left.flatMap(({ words }) => words))
      .filter(([word, times]) => times > 1 && telling.has(word))
      .map(([word]) => ({ word, cases: casesWith(word) }))
      .sort((a, b) => b.cases - a.cases);
    if (!best) break;
    telling.delete(best.word);
    if (!(await isAllowed(best.word.spelling))) continue;
    chosen.push(best.word);
    left = left.filter(({ words }) => !words.includes(best.word));
  }
  return chosen;
}

function teller<L>(texts: { words: readonly Word[]; label: L }[]): (label: L) => (word: Word) => boolean {
  const labels = new Map<Word, L[]>();
  for (const { words, label } of texts)
    for (const word of words) if (!labels.get(word)?.push(label)) labels.set(word, [label]);
  return (label) => (word) => {
    // A model may take "cream" to mean "creamy" too.
    const all = [...labels].flatMap(([other, own]) => (other.key.startsWith(word.key) ? own : []));
    return all.filter((other) => other === label).length >= TELLING * all.length;
  };
}

/** For items: the words that wrong ones have, and that those with the other label do not. */
async function wordRules(
  wrong: WrongProduct[],
  cases: SelectCase[],
  isAllowed: IsAllowed,
): Promise<PromptEdit[]> {
  const wordsIn = createNameWords();
  const items = cases.flatMap((testCase) => {
    const asked = wordsIn(testCase.query);
    return testCase.candidates.flatMap(({ id, name = '', label }) =>
      label
        ? { case: caseId(testCase), id, label, words: wordsIn(name).filter((word) => !asked.includes(word)) }
        : [],
    );
  });
  const isWrong = new Set(wrong.map((each) => `${each.case}\n${each.id}`));
  const tells = teller(items);
  const casesWith = new Map<Word, Set<string>>();
  for (const item of items)
    for (const word of item.words)
      casesWith.set(word, (casesWith.get(word) ?? new Set<string>()).add(item.case));
  const edits: PromptEdit[] = [];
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
      edits.push({
        ...addRule(
          `${verb} a product with any of these words, unless the query asks for it: ${quoted(words)}.`,
        ),
        name: `Add a rule: ${label} ${quoted(words)}`,
      });
  }
  return edits;
}

/** For the classes that are missed most: the words that point to each. */
async function classRules(
  wrong: Set<string>,
  cases: AnswerCase[],
  isAllowed: IsAllowed,
): Promise<PromptEdit[]> {
  const wordsIn = createNameWords();
  const texts = cases.map((testCase) => ({
    case: caseId(testCase),
    label: expectedClass(testCase),
    words: wordsIn(testCase.query),
  }));
  const tells = teller(texts);
  const rules: string[] = [];
  for (const [name] of tally(texts.flatMap((text) => (wrong.has(text.case) ? (text.label ?? []) : []))).slice(
    0,
    MOST_CLASSES,
  )) {
    const words = await tellingWords(
      texts.filter(({ label }) => label === name),
      (word) => word.key.length > 4 && tells(name)(word),
      WORDS_A_CLASS,
      isAllowed,
    );
    if (words.length > 0) rules.push(`Words such as ${quoted(words)} point to ${name}.`);
  }
  return rules.length > 0
    ? [
        {
          kind: 'add-rule',
          name: `Add the words that point to ${count(rules.length, 'class', 'classes')}`,
          rules,
        },
      ]
    : [];
}

/** A check that nearly every case has is a rule of the task. One that few have is an answer, and stays out of the prompt. */
function checkRules(failed: Set<string>, cases: AnswerCase[]): PromptEdit[] {
  const sayable = cases.flatMap(({ checks }) =>
    checks.filter(
      ({ type, value }) => ['contains', 'pattern', 'rubric'].includes(type) && !value.includes('{{'),
    ),
  );
  return tally(sayable.map(describeCheck)).flatMap(([words, times]) =>
    failed.has(words) && times >= 0.8 * cases.length
      ? addRule(`The reply ${words.replace(/^(must (not )?match)/, '$1 the pattern')}.`)
      : [],
  );
}

/** For replies that may have the answer, but not in the form that is checked. */
function formRules(decided: DecidedCase[]): PromptEdit[] {
  const failures = decided.flatMap(({ case: testCase, decisions: [decision] }) =>
    decision?.kind === 'answer' && !passes(testCase, decision)
      ? { testCase: testCase as AnswerCase, text: (decision as Answer).text }
      : [],
  );
  const wordy = failures.filter(
    ({ testCase, text }) => expectedText(testCase) && holdsText(text, expectedText(testCase) as string),
  );
  const fields = [
    ...new Set(
      failures.flatMap(({ testCase }) =>
        assertionsIn(testCase).flatMap(({ slice, needsJson }) => (needsJson && slice) || []),
      ),
    ),
  ];
  return [
    wordy.length > 1 && 'Give the answer alone, with no other words.',
    fields.length > 0 &&
      `Reply with one JSON object that has the fields ${fields.join(', ')} and no other. Give null for a value that the input does not state.`,
    failures.filter(({ testCase }) => testCase.checks.some(({ type }) => type === 'number')).length > 1 &&
      'Work it out step by step, and end on the number.',
  ].flatMap((text) => (text ? addRule(text) : []));
}
