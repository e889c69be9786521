import { resolve } from 'node:path';
import type { GraderSettings } from '../../calls/ask.ts';
import type { Fields, Message } from '../../cases/case.ts';
import { InputError, messageOf } from '../../errors.ts';
import { readText } from '../../files/read-text.ts';
import { importFunction } from '../../files/user-module.ts';
import type { ToolCall } from '../../models/model.ts';
import { isObject } from '../../text/dotted-path.ts';
import { parseJson } from '../../text/parse-json.ts';
import { clip } from '../../text/phrases.ts';
import { jsonIn } from '../../text/reply-text.ts';
import { type Decision, invalid, type Unusable } from '../common/decision.ts';
import type { Grader } from '../common/scoring.ts';
import { type Answer, type AnswerCase, type Check, checkKey, checksCalls } from './case.ts';
import { assertionsIn } from './checks.ts';
import { isRecord } from './json-values.ts';

/**
 * A `function` check: says whether its condition holds for an answer, or how far, from 0 to 1.
 *
 * @example
 * export const short: CheckFunction = (text, { fields }) => text.length <= Number(fields.limit);
 */
export type CheckFunction = (
  text: string,
  input: { query: string; fields: Fields; reference?: string; messages?: Message[]; toolCalls: ToolCall[] },
) => CheckResult | Promise<CheckResult>;

type CheckResult =
  boolean | number | { score: boolean | number; reason?: string } | { pass: boolean; reason?: string };

export interface CheckOutcome {
  score: boolean | number;
  reason?: string;
}

type RunCheck = (testCase: AnswerCase, answer: Answer) => CheckOutcome | Promise<CheckOutcome>;

/** Decides the checks that need the user's code or a model, so that scoring stays pure. It fails before any call if it could not. */
export async function loadGrader(cases: AnswerCase[], project: GraderSettings): Promise<Grader> {
  const graders = new Map<string, RunCheck>();
  for (const { type, value } of cases.flatMap(({ checks }) => checks)) {
    if (graders.has(type + value)) continue;
    if (type === 'function') graders.set(type + value, await functionGrader(value, project.dir));
    if (type === 'schema') graders.set(type + value, await schemaGrader(value, project.dir));
  }
  const hasRubrics = cases.some(({ checks }) => checks.some(({ type }) => type === 'rubric'));
  const gradeRubrics = hasRubrics && (await import('./rubrics.ts')).loadRubrics(cases, project.grader);

  return async (decided, ask) => {
    const rubrics: Answered[] = [];
    const decisions: Decision[] = [];
    for (const { case: testCase, decision } of decided as {
      case: AnswerCase;
      decision: Answer | Unusable;
    }[]) {
      const answer = decision.kind === 'answer' ? checkable(testCase, decision) : decision;
      decisions.push(answer);
      if (answer.kind !== 'answer') continue;
      for (const check of testCase.checks) {
        const grade = graders.get(check.type + check.value);
        if (grade) record({ testCase, check, answer }, await grade(testCase, answer));
        else if (check.type === 'rubric') rubrics.push({ testCase, check, answer });
      }
    }
    const grades = gradeRubrics ? await gradeRubrics(rubrics, ask) : [];
    for (const [index, grade] of grades.entries()) record(rubrics[index] as Answered, grade);
    return decisions;
  };
}

export interface Answered {
  testCase: AnswerCase;
  check: Check;
  answer: Answer;
}

function checkable(testCase: AnswerCase, answer: Answer): Answer | Unusable {
  if (assertionsIn(testCase).some(({ needsJson }) => needsJson) && jsonIn(answer.text) === undefined)
    return invalid('the reply is not JSON');
  return checksCalls(testCase) ? { calls: [], ...answer } : answer;
}

function record({ testCase, check, answer }: Answered, { score, reason }: CheckOutcome): void {
  const key = checkKey(check, testCase.reference);
  answer.grades = { ...answer.grades, [key]: score };
  if (reason) answer.reasons = { ...answer.reasons, [key]: clip(reason, 400) };
}

async function functionGrader(file: string, dir: string): Promise<RunCheck> {
  const [path = file, name] = file.split('#');
  const check = await importFunction<CheckFunction>(resolve(dir, path), name);
  const contract = 'It must return true or false, a score from 0 to 1, or { score, reason }.';
  return async (
    { query, fields = {}, reference, messages, standing },
    { text: given, said: text = given, calls: toolCalls = [] },
  ) => {
    let result: unknown;
    try {
      result = await check(text, { query, fields, reference, messages, toolCalls });
    } catch (error) {
      // What it threw may quote the answer, which for a holdout case is a result.
      const cause = standing === 'holdout' ? 'on a holdout case' : `on "${query}": ${messageOf(error)}`;
      throw new InputError(`the check threw ${cause}. ${contract}`, { file });
    }
    const {
      score: graded,
      pass: score = graded,
      reason,
    } = isObject(result) ? result : ({ score: result } as Record<string, unknown>);
    if (typeof score === 'boolean' || (typeof score === 'number' && score >= 0 && score <= 1))
      return { score, reason: typeof reason === 'string' ? reason : undefined };
    throw new InputError(
      `the check gave ${typeof score === 'number' ? 'a number out of range' : `a value of type ${typeof score}`}. ${contract}`,
      { file },
    );
  };
}

/** `value` is a JSON Schema, or the path of one. */
async function schemaGrader(value: string, dir: string): Promise<RunCheck> {
  const { Validator } = await import('@cfworker/json-schema');
  const isInline = value.trimStart().startsWith('{');
  const place = { file: isInline ? `the schema ${clip(value, 60)}` : value };
  const schema = parseJson(isInline ? value : readText(resolve(dir, value)));
  if (!isRecord(schema)) throw new InputError('this is not a JSON object.', place);
  const validator = new Validator(schema, /draft-04/.test(String(schema.$schema)) ? '4' : '2020-12');
  return (_, { text }) => {
    const json = jsonIn(text);
    if (json === undefined) return { score: false, reason: 'The reply is not JSON.' };
    try {
      const { valid, errors } = validator.validate(json);
      const cause = errors.at(-1);
      return { score: valid, reason: valid ? undefined : `${cause?.instanceLocation}: ${cause?.error}` };
    } catch (error) {
      throw new InputError(`it cannot be used: ${clip(messageOf(error), 200)}`, place);
    }
  };
}
