import { InputError } from '../../errors.ts';
import type { CaseInput } from '../../models/model.ts';
import { tally } from '../../stats/descriptive.ts';
import { valueAt } from '../../text/dotted-path.ts';
import { jsonIn } from '../../text/reply-text.ts';
import type { Measure } from '../../verdict/measure.ts';
import { remembered } from '../../verdict/remembered.ts';
import { ERROR_MEASURES, errorFor, type Subject } from '../common/assertions.ts';
import { type Decision, invalid, isUnusable, type Unusable } from '../common/decision.ts';
import type { Score } from '../common/scoring.ts';
import type { AddTrait, Part, PartContext, Task } from '../common/task.ts';
import {
  type Answer,
  type AnswerCase,
  answerSchema,
  type Check,
  checkKey,
  checksCalls,
  needsGrader,
  outputOf,
} from './case.ts';
import { type Assertion, assertionsIn, readingOf } from './checks.ts';
import { type ClassTotals, classTotals, classWarning, givenClass } from './class-totals.ts';
import { classesFrom, classesOf, classSchema, expectedClass, expectedText } from './classes.ts';
import { callsSpelledIn } from './recorded.ts';
import { answerReview, differences, gradesIn, peoplesGrades } from './review.ts';

interface AnswerPart extends Part {
  input: CaseInput & { candidates: []; policy: string | null };
}

/** A model answers in text or by calling tools, and checks say whether the answer is right. */
export const answerTask: Task<AnswerCase, Answer, AnswerPart, ClassTotals> = {
  kind: 'answer',
  schema: answerSchema,
  measures: ERROR_MEASURES,
  worded,
  maxima: (testCase) => scoresOn(assertionsIn(testCase)).worst.values,
  partMaxima: (testCase) => scoresOn(assertionsIn(testCase)).worst.parts,
  score,
  accepts: (testCase, answer) =>
    results(testCase, answer).map((held) => (held === undefined ? held : Number(held) >= 0.5)),
  grader: async (cases, project) => (await import('./grade.ts')).loadGrader(cases, project),
  graderCalls: ({ checks }) => checks.filter(({ type }) => type === 'rubric').length,
  parts,
  read,
  readRecorded,
  labels: ({ checks, reference, grades: given }) =>
    given
      ? [checks, reference, given.map(({ output, label }) => [output, label])]
      : reference === undefined
        ? checks
        : [checks, reference],
  differences,
  peoplesGrades,
  setUp: {
    starters: ['classes', 'answers'],
    starterFor: (cases) => (classesOf(cases) ? 'classes' : 'answers'),
  },
  review: answerReview,
  merge: async () => (await import('./merge.ts')).answerMerging,
  audit: async () => (await import('./audit.ts')).answerAuditing,
  improve: async () => (await import('./improve.ts')).answerImproving,
  table: async () => (await import('./table-layout.ts')).answerLayout,
  subjects: assertionsIn,
  remarks: (testCase, answer) => assertionsIn(testCase).map(({ remark }) => remark?.(readingOf(answer))),
  asAsked,
  inSet(cases) {
    const classes = classesOf(cases);
    return classes ? cases.map((testCase) => ({ ...testCase, classes })) : cases;
  },
  stratum: expectedClass,
  classOf: givenClass,
  shown: ({ text }) => ({ text }),
  slices: slicesOf,
  totals: classTotals,
  figures: [{ label: 'macro F1', value: ({ macroF1 }) => macroF1 ?? null, decimals: 3, headline: true }],
  warning: classWarning,
  traits: () => ({ of: () => sameCheck }),
  builtins: { keywords: async () => (await import('./keywords.ts')).createClassifier() },
};

function results(testCase: AnswerCase, answer: Answer): ReturnType<Assertion['holds']>[] {
  const reading = readingOf(answer);
  return assertionsIn(testCase).map(({ holds }) => holds(reading));
}

/** A score from 0 to 1 counts as that part of an error. */
function score(testCase: AnswerCase, answer: Answer): Score {
  const assertions = assertionsIn(testCase);
  const known =
    answer.grades || answer.calls || answer.said || answer.text.length > SHORT_ANSWER
      ? undefined
      : scoresOn(assertions).byText;
  let scored = known?.get(answer.text);
  if (scored) return scored;
  const held = results(testCase, answer);
  scored = tallied(assertions, ({ label }, position) => {
    const result = held[position];
    return result === undefined ? 1 : label === 'accept' ? 1 - Number(result) : Number(result);
  });
  known?.set(answer.text, scored);
  return scored;
}

const SHORT_ANSWER = 100;

/** Cases of one class share their assertions, and get the same few answers. */
const scoresOn = remembered((assertions: readonly Assertion[]) => ({
  worst: tallied(assertions, () => 1),
  byText: new Map<string, Score>(),
}));

/** The errors in all, and in each field or tool. */
function tallied(
  assertions: readonly Assertion[],
  errorIn: (assertion: Assertion, position: number) => number,
): Score {
  const [values, wrong] = [{ falseAccepts: 0, misses: 0 }, [] as number[]];
  let parts: Map<string, typeof values> | undefined;
  for (const [position, assertion] of assertions.entries()) {
    const { label, slice } = assertion;
    const error = errorIn(assertion, position);
    values[errorFor(label)] += error;
    if (error > 0) wrong.push(position);
    if (slice === undefined) continue;
    const part = parts?.get(slice) ?? { falseAccepts: 0, misses: 0 };
    part[errorFor(label)] += error;
    parts = (parts ?? new Map()).set(slice, part);
  }
  return { values, wrong, parts: parts && Object.fromEntries(parts) };
}

function parts(testCase: AnswerCase, { hint, classes: own }: PartContext): AnswerPart[] {
  const { query, fields, messages } = testCase;
  const classes = own?.length ? own : testCase.classes?.names;
  if (own && !classes) {
    throw new InputError(
      'The variant asks for the classes, but the expected answers of the set do not repeat. List them in its "classes".',
    );
  }
  return [
    {
      // Templates and the user's own code may read `candidates` and `policy` in a case of any kind.
      input: { query, candidates: [], policy: hint, fields, messages },
      ...(own && classes && { scope: { classes }, schema: classSchema(classes), expectedTokens: 10 }),
      ...(checksCalls(testCase) && { mark: 'every call' }),
    },
  ];
}

function read(
  text: string,
  { scope }: AnswerPart,
  { calls, said }: Pick<Answer, 'calls' | 'said'> = {},
): Answer | Unusable {
  // An empty answer would pass every "must not contain" check.
  if (text.trim() === '' && !calls) return invalid('the reply is empty');
  const named = scope && text.includes('{') && valueAt(jsonIn(text), 'class');
  return {
    kind: 'answer',
    text: typeof named === 'string' ? named : text,
    ...(calls && { calls }),
    ...(said && { said }),
  };
}

function readRecorded(testCase: AnswerCase, output: string): Answer | Unusable {
  const text = output.trim();
  if (text === '' && expectedText(testCase) === '') return { kind: 'answer', text };
  const part: AnswerPart = { input: { query: testCase.query, candidates: [], policy: null } };
  return read(text, part, { calls: callsSpelledIn(testCase, text) });
}

/** A check added since may need a grade that was never given, and so says nothing about those replies. */
function asAsked(testCase: AnswerCase, _: string[], decisions: () => Decision[]): AnswerCase {
  const isGradedByPeople = testCase.checks.length === 0 && testCase.grades !== undefined;
  if (!isGradedByPeople && !testCase.checks.some(needsGrader) && !checksCalls(testCase)) return testCase;
  const answers = decisions().filter((decision) => !isUnusable(decision)) as Answer[];
  if (isGradedByPeople) {
    const good = gradesIn(testCase);
    return answers.every((answer) => good.has(outputOf(answer))) ? { ...testCase, good } : testCase;
  }
  const canTell = (check: Check) =>
    answers.every(({ grades = {}, calls }) =>
      check.type === 'tool-calls'
        ? calls
        : !needsGrader(check) || checkKey(check, testCase.reference) in grades,
    );
  return { ...testCase, checks: testCase.checks.filter(canTell) };
}

/** Errors in answers share the field or tool that they are about, or else the check that they fail. */
function sameCheck({ id, slice }: Subject, add: AddTrait): void {
  add('check', slice ?? id, slice ?? id);
}

/** Any text that several cases expect is a slice, as a class is. */
function slicesOf(cases: AnswerCase[]) {
  const texts = cases.flatMap((testCase) => expectedText(testCase) ?? []);
  const { named } = cases[0]?.classes ?? classesFrom(texts);
  const sizes = new Map(tally(texts.map(named)));
  return {
    of(testCase: AnswerCase) {
      const name = named(expectedText(testCase) ?? '');
      return name !== undefined && (sizes.get(name) ?? 0) > 1 ? [name] : [];
    },
  };
}

const WORDS: [applies: (testCase: AnswerCase) => boolean, falseAccept: string, miss: string][] = [
  [
    (testCase) =>
      testCase.checks.length === 1 &&
      (testCase.checks[0]?.picked === true || expectedClass(testCase) !== undefined),
    'false accept',
    'misclassification',
  ],
  [
    (testCase) => assertionsIn(testCase).every(({ needsJson }) => needsJson),
    'invented value',
    'missed value',
  ],
  [({ checks }) => checks.every(({ type }) => type === 'tool-calls'), 'wrong call', 'missed call'],
];

function worded(cases: AnswerCase[]): Measure[] {
  const checked = cases.filter(({ checks }) => checks.length > 0);
  const [, ...words] =
    checked.length === 0
      ? [null, 'false accept', 'bad answer']
      : (WORDS.find(([applies]) => checked.every(applies)) ?? []);
  return ERROR_MEASURES.map((measure, at) => {
    const singular = words[at];
    return singular ? { ...measure, singular, label: `${singular}s` } : measure;
  });
}
