import type { Label, Stamp } from '../../cases/case.ts';
import { caseId } from '../../cases/case.ts';
import { tally } from '../../stats/descriptive.ts';
import { shortDigest } from '../../text/digest.ts';
import { sameText } from '../../text/fold.ts';
import { bySide, type Sides } from '../../verdict/pairs.ts';
import type { Asked, Reviewing } from '../common/review.ts';
import type { Differences, Scoring } from '../common/scoring.ts';
import { type Answer, type AnswerCase, outputOf } from './case.ts';

const hasOwnChecks = ({ checks }: AnswerCase) => checks.some(({ picked }) => !picked);

export const answerReview: Reviewing<AnswerCase> = {
  // Among cases that are checked for other things than a class, one with no check is a gap, and no question.
  comparable: (cases) =>
    cases[0]?.classes || !cases.some(hasOwnChecks) ? cases : cases.filter(hasOwnChecks),
  lacksLabels: ({ checks }) => checks.length === 0,
  picked: (testCase) => (hasOwnChecks(testCase) ? 0 : (testCase.grades?.length ?? 0)),
  unpicked: (testCase) => ({
    ...testCase,
    checks: testCase.checks.filter(({ picked }) => !picked),
    good: undefined,
  }),
  questions,
  save(testCase, answer, stamp) {
    if (!answer.reply) return 'unknown';
    const { output, reviewId, isClass } = answer.reply;
    putGrade(testCase, { output, ...stamp, between: reviewId }, answer, isClass);
    return 'saved';
  },
  isSaved: ({ grades = [] }, { output, label }) =>
    grades.some((grade) => grade.output === output && grade.label === (label ?? grade.label)),
};

/** They are in the order of their ids, which does not tell whose reply is whose. */
function questions(testCase: AnswerCase, outputs: string[], isClass: boolean): Asked[] {
  return outputs
    .map((output) => ({
      reference: testCase.reference,
      id: replyId(caseId(testCase), output),
      output,
      ...(isClass && { isClass }),
    }))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** It starts with a letter and has one letter case, so that a spreadsheet leaves it be. */
export function replyId(id: string, output: string): string {
  return `r${shortDigest([id, output], 12).toLowerCase()}`;
}

export function gradesIn({ grades = [] }: AnswerCase): Map<string, boolean> {
  return new Map(grades.map(({ output, label }) => [output, label === 'accept']));
}

export function differences(
  testCase: AnswerCase,
  decisions: Sides<(Answer | undefined)[]>,
): Differences<AnswerCase> | undefined {
  if (testCase.checks.length > 0) return undefined;
  const times = bySide(
    (side) => new Map(tally(decisions[side].flatMap((answer) => (answer ? outputOf(answer) : [])))),
  );
  const share = (side: keyof typeof times, output: string) =>
    (times[side].get(output) ?? 0) / decisions[side].length;
  const rise = (output: string) => share('candidate', output) - share('baseline', output);
  const outputs = [...new Set([...times.baseline.keys(), ...times.candidate.keys()])];
  const known = gradesIn(testCase);
  const open = outputs.filter((output) => rise(output) !== 0 && !known.has(output));
  const graded = (isGood: (output: string) => boolean) => ({
    ...testCase,
    good: new Map(outputs.map((output) => [output, isGood(output)])),
  });
  return {
    open,
    // One reply's grade says nothing about a difference until the other has its own.
    presumed: graded((output) => open.length > 0 || (known.get(output) ?? true)),
    favouring: (side) => graded((output) => known.get(output) ?? rise(output) > 0 === (side === 'candidate')),
  };
}

export const peoplesGrades: Scoring<AnswerCase, Answer>['peoplesGrades'] = (testCase) => {
  if (!hasOwnChecks(testCase)) return undefined;
  return {
    any: testCase.grades !== undefined,
    of(answer) {
      const text = outputOf(answer);
      const grade = testCase.grades?.find(({ output }) => output === text);
      return { text, good: grade && grade.label === 'accept', reviewId: grade?.between };
    },
  };
};

/** Whether replies are classes: a word or a few, and mostly ones that other cases get too. Give each case's once. */
export function areClasses(outputs: string[]): boolean {
  const names = tally(outputs.filter(isLikeClass));
  const shared = names.reduce((total, [, times]) => total + (times > 1 ? times : 0), 0);
  return names.length > 1 && 3 * shared >= 2 * outputs.length;
}

function isLikeClass(output: string): boolean {
  return output.length <= 60 && /^[^\s{["]\S*( \S+){0,2}$/.test(output);
}

interface Grade extends Stamp {
  output: string;
  between: string;
}

/**
 * Keeps a person's grade of one reply in the case, or takes it back. With `asClass`, the one good reply becomes
 * the case's class, unless `right` names that.
 */
function putGrade(
  testCase: AnswerCase,
  grade: Grade,
  given: { label: Label | null; right?: string },
  asClass: boolean,
): void {
  const { right } = given;
  const label = right === undefined ? given.label : sameText(right, grade.output) ? 'accept' : 'reject';
  const earlier = testCase.grades?.find(({ output }) => output === grade.output);
  const all = [
    ...(testCase.grades ?? []).filter((each) => each !== earlier),
    ...(label ? [earlier?.label === label ? earlier : { ...grade, label }] : []),
  ];
  testCase.grades = all.length > 0 ? all : undefined;
  if (!asClass || hasOwnChecks(testCase)) return;
  const good = all.filter((each) => each.label === 'accept').map(({ output }) => output);
  // A class that was typed is no reply's, so grades of replies leave it be.
  const typed = label
    ? testCase.checks.find(({ value }) => !all.some(({ output }) => output === value))?.value
    : undefined;
  const isOne = good.every((output) => sameText(output, good[0] ?? '') && isLikeClass(output));
  const value = right ?? (good.length === 0 ? typed : isOne ? good[0] : undefined);
  testCase.checks = value === undefined ? [] : [{ type: 'equals', label: 'accept', value, picked: true }];
}
