import { type Decision, invalid, isUnusable } from '../../engine/score.ts';
import { termKey } from '../../text/term.ts';
import { assertionScorer, type Subject } from '../common/assertions.ts';
import { contradicted, inCase } from '../common/finding.ts';
import type { AddTrait, Task } from '../common/task.ts';
import { type Answer, type AnswerCase, answerSchema, type Check } from './case.ts';
import { checkKey, describeCheck, holds } from './checks.ts';
import { loadGrader } from './grade.ts';

/** A model answers in text, and checks say whether the answer is right. */
export const answerTask: Task<AnswerCase, Answer> = {
  kind: 'answer',
  schema: answerSchema,
  ...assertionScorer(
    ({ checks }: AnswerCase) => checks,
    ({ checks }, { text, grades }: Answer) => checks.map((check) => holds(check, text, grades)),
  ),
  grader: loadGrader,
  // Templates and the user's own code may read `candidates` and `policy` in a case of any kind.
  parts: ({ query, fields }, { policy }) => [{ input: { query, candidates: [], policy, fields } }],
  // An empty answer would pass every "must not contain" check.
  read: (text) => (text.trim() === '' ? invalid('the reply is empty') : { kind: 'answer', text }),
  labels: ({ checks }) => checks,
  subjects: ({ checks }) => checks.map(subjectOf),
  asAsked,
  slices: classesOf,
  traits: () => ({ of: () => sameCheck }),
  suspicions: (testCase, doubted) =>
    testCase.checks.flatMap((check, position) => {
      if (!doubted(position)) return [];
      const subject = inCase(testCase, subjectOf(check));
      return {
        positions: [position],
        verb: 'failed',
        finding: contradicted(testCase, [subject], subject.name),
      };
    }),
};

function subjectOf(check: Check): Subject {
  return { id: describeCheck(check), label: check.label };
}

/** A function or rubric check added since was never graded, so it says nothing about those replies. */
function asAsked(testCase: AnswerCase, _: string[], decisions: () => Decision[]): AnswerCase {
  const answers = decisions().filter((decision) => !isUnusable(decision)) as Answer[];
  const wasGraded = (check: Check) => answers.every(({ grades = {} }) => checkKey(check) in grades);
  const checks = testCase.checks.filter(
    (check) => !['function', 'rubric'].includes(check.type) || wasGraded(check),
  );
  return { ...testCase, checks };
}

/** All that errors in answers can share is the check that they fail. */
function sameCheck({ id }: Subject, add: AddTrait): void {
  add('check', id, id);
}

/** A text that several cases expect is a class, under its first spelling. */
function classesOf(cases: AnswerCase[]) {
  const expected = ({ checks }: AnswerCase) =>
    checks.flatMap(({ type, label, value }) => (type === 'equals' && label === 'accept' ? value : []));
  const classes = new Map<string, string[]>();
  for (const value of cases.flatMap(expected))
    if (!classes.get(termKey(value))?.push(value)) classes.set(termKey(value), [value]);
  const nameOf = (value: string) => {
    const [first, second] = classes.get(termKey(value)) ?? [];
    return first !== undefined && second !== undefined ? first : [];
  };
  return { of: (testCase: AnswerCase) => expected(testCase).flatMap(nameOf) };
}
