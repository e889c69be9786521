import { caseId } from '../../cases/case.ts';
import { tally } from '../../stats/descriptive.ts';
import { holdsText } from '../../text/fold.ts';
import { createNameWords } from '../../text/name-words.ts';
import { count } from '../../text/phrases.ts';
import type { Improving, IsAllowed, Rule } from '../common/improve.ts';
import { quoted, tellingWords, tellsLabel } from '../common/telling-words.ts';
import type { Answer, AnswerCase } from './case.ts';
import { assertionsIn, describeCheck } from './checks.ts';
import { expectedClass, expectedText } from './classes.ts';
import { structureIn } from './json-values.ts';

const WORDS_A_CLASS = 4;
const MOST_CLASSES = 6;

export const answerImproving: Improving<AnswerCase, Answer> = {
  example(testCase, { hasParser, passed }) {
    // With a parser, only the variant's own replies are known to have the form that it reads.
    const reply = hasParser ? passed : (rightReply(testCase) ?? passed);
    return reply ? { reply } : undefined;
  },
  rules: async ({ labelled, wrong, failures }, isAllowed) => [
    ...(await classRules(new Set(wrong.map((each) => each.case)), labelled, isAllowed)),
    ...checkRules(new Set(wrong.map(({ id }) => id)), labelled),
    ...formRules(failures.map(({ testCase, decision }) => ({ testCase, text: decision.text }))),
  ],
  describeError: ({ name, remark }) =>
    remark ? `${name}, but it ${remark.replace(/^(?!gave)/, 'was graded: ')}` : name,
};

function rightReply({ checks, reference }: AnswerCase): string | undefined {
  const { type, value } =
    checks.find((check) => check.label === 'accept' && ['equals', 'one-of', 'number'].includes(check.type)) ??
    {};
  return type === 'one-of' ? String([structureIn(value ?? '') ?? value].flat()[0]) : (value ?? reference);
}

/** For the classes that are missed most: the words that point to each. */
async function classRules(wrong: Set<string>, cases: AnswerCase[], isAllowed: IsAllowed): Promise<Rule[]> {
  const wordsIn = createNameWords();
  const texts = cases.map((testCase) => ({
    case: caseId(testCase),
    label: expectedClass(testCase),
    words: wordsIn(testCase.query),
  }));
  const tells = tellsLabel(texts);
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
  if (rules.length === 0) return [];
  return [{ name: `Add the words that point to ${count(rules.length, 'class', 'classes')}`, lines: rules }];
}

/** A check that nearly every case has is a rule of the task. One that few have is an answer, and stays out of the prompt. */
function checkRules(failed: Set<string>, cases: AnswerCase[]): Rule[] {
  const sayable = cases.flatMap(({ checks }) =>
    checks.filter(
      ({ type, value }) => ['contains', 'pattern', 'rubric'].includes(type) && !value.includes('{{'),
    ),
  );
  return tally(sayable.map(describeCheck)).flatMap(([words, times]) =>
    failed.has(words) && times >= 0.8 * cases.length
      ? { lines: [`The reply ${words.replace(/^(must (not )?match)/, '$1 the pattern')}.`] }
      : [],
  );
}

/** For replies that may have the answer, but not in the form that is checked. */
function formRules(failures: { testCase: AnswerCase; text: string }[]): Rule[] {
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
  ].flatMap((text) => (text ? { lines: [text] } : []));
}
