import type { Case } from '../cases/case.ts';
import { type Decision, isFlawless, type Score, scoreDecision } from '../engine/score.ts';
import type { Surroundings } from '../models/settings.ts';
import type { Measure } from '../verdict/measure.ts';
import { answerTask } from './answer/task.ts';
import type { ErrorName, Subject } from './common/assertions.ts';
import type { Task } from './common/task.ts';
import type { SelectTotals } from './select/basket.ts';
import { selectTask } from './select/task.ts';

/** Every kind of task. A new one is a folder beside these, and an entry here. */
export const TASKS: Task[] = [selectTask, answerTask];

/** What the tasks add to a variant's summary. */
export type TaskTotals = SelectTotals & Record<ErrorName, number>;

export function taskOf({ kind }: { kind: string }): Task {
  return TASKS.find((task) => task.kind === kind) as Task;
}

export function builtinModels(): Surroundings['builtins'] {
  return Object.assign({}, ...TASKS.map(({ builtins }) => builtins));
}

/** The measures that these cases are scored on. */
export function measuresOf(cases: Iterable<Case>): Measure[] {
  const used = new Set(Array.from(cases, taskOf));
  const all = TASKS.filter((task) => used.has(task)).flatMap(({ measures }) => measures);
  return [...new Map(all.map((measure) => [measure.name, measure])).values()];
}

export function subjectsOf(testCase: Case): readonly Subject[] {
  return taskOf(testCase).subjects?.(testCase) ?? [];
}

export function itemsOf(testCase: Case): ReturnType<NonNullable<Task['items']>> {
  return taskOf(testCase).items?.(testCase) ?? [];
}

/** A case with nothing to get wrong is skipped: it costs no call and earns no pass. */
export function hasAssertions(testCase: Case): boolean {
  return Object.values(taskOf(testCase).maxima(testCase)).some(Boolean);
}

/** Whether a case has anything in it, labelled or not. One whose search found nothing has not. */
export function hasContent(testCase: Case): boolean {
  return (taskOf(testCase).subjects?.(testCase).length ?? 1) > 0;
}

export interface LabelCounts {
  assertions: { accept: number; reject: number };
  unlabelled: number;
}

export function countLabels(cases: readonly Case[]): LabelCounts {
  const counts = { accept: 0, reject: 0, unlabelled: 0 };
  for (const testCase of cases) for (const { label } of subjectsOf(testCase)) counts[label ?? 'unlabelled']++;
  const { unlabelled, ...assertions } = counts;
  return { assertions, unlabelled };
}

/** For each of a case's subjects, how many of these decisions had it wrong. An unusable reply fails them all. */
export function timesWrong(testCase: Case, scores: Score[]): number[] {
  const subjects = subjectsOf(testCase);
  const unusable = scores.filter(({ wrong }) => !wrong).length;
  const times = subjects.map(({ label }) => (label ? unusable : 0));
  for (const { wrong = [] } of scores) for (const position of wrong) (times[position] as number)++;
  return times;
}

export function scoreCase(testCase: Case, decision: Decision): Score {
  return scoreDecision(taskOf(testCase), testCase, decision);
}

export function passes(testCase: Case, decision: Decision): boolean {
  return isFlawless(taskOf(testCase), testCase, scoreCase(testCase, decision));
}
