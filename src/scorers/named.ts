import PQueue from 'p-queue';
import type { Case } from '../cases/case.ts';
import { caseId } from '../cases/case.ts';
import { asText, copyOf, type GivenCase, inputOf } from '../cases/inline.ts';
import type { Rescale } from '../core/plan.ts';
import { TAKEN_NAMES } from '../core/summary.ts';
import { InputError, messageOf } from '../errors.ts';
import { type Answer, isAnswer } from '../tasks/answer/case.ts';
import { expectedText } from '../tasks/answer/classes.ts';
import { type Decision, isMissing, isUnusable, missing } from '../tasks/common/decision.ts';
import type { Task } from '../tasks/common/task.ts';
import { tasksOf } from '../tasks/index.ts';
import { type ScoreName, scaleOf } from '../tasks/scored/scale.ts';
import { scoreIn } from '../tasks/scored/score-in.ts';
import { casesOf, type Scored, UNUSABLE_REPLIES, withScores } from '../tasks/scored/task.ts';
import { isObject } from '../text/dotted-path.ts';
import { clip, examples } from '../text/phrases.ts';
import { SIDES, type Sides } from '../verdict/pairs.ts';
import { RETURNED, type Returned } from './returned.ts';
import type { AnyScorer, ScorerInput } from './scorer.ts';

export interface NamedScorer extends ScoreName {
  score(reply: ScorerInput<unknown, unknown>, testCase: Case): ReturnType<AnyScorer>;
}

/** The cases with these scorers beside their own checks, and the way to put them on the scales that the scores turn out to have. */
export function withScorers(
  cases: Case[],
  scorers: NamedScorer[],
  concurrency: number,
): { cases: Case[]; rescale: Rescale } {
  const [base, other] = tasksOf(cases) as [Task, Task?];
  if (other || base.items)
    throw new InputError('Scorers judge a text or a value, and these cases offer items to pick from.');
  const taken = scorers.find(({ name }) =>
    [...TAKEN_NAMES, '__proto__', ...[...base.measures, UNUSABLE_REPLIES].map((each) => each.name)].includes(
      name,
    ),
  );
  if (taken)
    throw new InputError(
      `A scorer cannot be called "${taken.name}", which is already a key of the result. Give it another name.`,
    );

  const grader: Task['grader'] = async (own, project) => {
    const runChecks = await base.grader?.(own, project);
    return async (decided, ask) => {
      const checked = (await runChecks?.(decided, ask)) ?? decided.map(({ decision }) => decision);
      const queue = new PQueue({ concurrency });
      return Promise.all(
        decided.map((each, at) => queue.add(() => scored(each.case, checked[at] as Decision, scorers))),
      );
    };
  };
  const rescale: Rescale = (some, decisions) => {
    const hasUnusable = SIDES.some((side) => decisions[side].some(isUnusable));
    const scales = scorers.map((scorer) => scaleOf(scorer, scoresIn(decisions, scorer.name), hasUnusable));
    return casesOf({ ...withScores(base, scales), grader }, some);
  };
  return { cases: rescale(cases, { baseline: [], candidate: [] }), rescale };
}

function scoresIn(decisions: Sides<Decision[]>, name: string): number[][] {
  return SIDES.map((side) =>
    decisions[side].flatMap((decision) =>
      isUnusable(decision) ? [] : ((decision as Scored).scores[name] as number),
    ),
  );
}

/** A fault in a scorer is never charged to the variant: the result is missing. */
async function scored(testCase: Case, decision: Decision, scorers: NamedScorer[]): Promise<Decision> {
  if (isUnusable(decision) || isMissing(decision)) return decision;
  const scores: Scored['scores'] = {};
  for (const { name, score } of scorers) {
    let result: unknown;
    try {
      result = await score(scorerInput(testCase, decision), testCase);
    } catch (error) {
      return missing(`the scorer "${name}" threw: ${clip(messageOf(error), 200)}`);
    }
    const given = isObject(result) && 'score' in result ? result.score : result;
    if (given === undefined || given === null || Number.isNaN(given))
      return missing(`the scorer "${name}" gave no score`);
    const value = scoreIn(given);
    // No scale holds an infinite score, so to take it for a missing one would make it look milder than it is.
    if (value === undefined) {
      throw new InputError(
        `The scorer "${name}" gave ${clip(asText(given), 60)} on ${examples([caseId(testCase)])}. It must give true or false, a finite number, or { score }.`,
      );
    }
    scores[name] = value;
  }
  const withAll: Scored = { ...decision, scores };
  return withAll;
}

function scorerInput(testCase: GivenCase, decision: Decision & Returned): ScorerInput<unknown, unknown> {
  const { given, fields = {}, messages = [] } = testCase;
  const { text, said = text, calls = [] } = decision as Answer;
  const ofTable = isAnswer(testCase) ? (expectedText(testCase) ?? testCase.reference) : undefined;
  return {
    input: inputOf(testCase),
    output: decision[RETURNED] ? copyOf(decision[RETURNED].value) : said,
    expected: given ? copyOf(given.expected) : ofTable,
    fields: given ? (given.fields ?? {}) : fields,
    toolCalls: calls,
    messages,
  };
}
