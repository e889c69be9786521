import type { Case } from '../cases/case.ts';
import type { Model } from '../models/model.ts';
import type { Surroundings } from '../models/settings.ts';
import type { BasketTally, SelectTotals } from '../search/basket.ts';
import { policyHints } from '../search/policies/policies.ts';
import { searchSettings } from '../search/settings.ts';
import { selectTask } from '../search/task.ts';
import type { Measure } from '../verdict/measure.ts';
import type { ClassTotals } from './answer/class-totals.ts';
import { answerTask } from './answer/task.ts';
import type { ErrorName, Subject } from './common/assertions.ts';
import type { Decision } from './common/decision.ts';
import type { Hinting } from './common/hints.ts';
import type { Item } from './common/items.ts';
import { isFlawless, type Score, scoreDecision } from './common/scoring.ts';
import type { Figure, Task } from './common/task.ts';
import { MEAN_FIGURE, type ScoredTotals } from './scored/task.ts';

/** Every kind of task. A new one is a folder beside these, and an entry here. */
export const TASKS: Task[] = [selectTask, answerTask];

/** The keys that tasks add to mihenk.yaml. */
export const TASK_SETTINGS = searchSettings;

/** What a variant's `policies` file holds. */
export const HINTS: Hinting = policyHints;

/** What the tasks add to a variant's summary. */
export type TaskTotals = SelectTotals & ClassTotals & ScoredTotals & Record<ErrorName, number>;

/** What the tasks give as `outcomes`. */
export type TaskOutcome = BasketTally;

/** The rows that tasks add to a summary. */
export function allFigures(): Figure<Partial<TaskTotals>>[] {
  return [...TASKS.flatMap(({ figures = [] }) => figures), MEAN_FIGURE];
}

/** A case is of its kind's task, unless it brings its own, as one that has named scores does. */
export function taskOf({ kind, task }: { kind: string; task?: Task }): Task {
  return task ?? (TASKS.find((each) => each.kind === kind) as Task);
}

/** The tasks of these cases, each once, and the registered ones in their order. */
export function tasksOf(cases: Case[]): Task[] {
  return [...new Set(cases.map(taskOf))].sort((a, b) => TASKS.indexOf(a) - TASKS.indexOf(b));
}

/** The measures that these cases are scored on. */
export function measuresOf(cases: Iterable<Case>): Measure[] {
  const listed = [...cases];
  const used = tasksOf(listed);
  const all = (used.length === 1 && used[0]?.worded?.(listed)) || used.flatMap(({ measures }) => measures);
  return [...new Map(all.map((measure) => [measure.name, measure])).values()];
}

export function builtinModels(): Surroundings['builtins'] {
  const names = new Set(TASKS.flatMap(({ builtins = {} }) => Object.keys(builtins)));
  return Object.fromEntries([...names].map((name) => [name, () => openBuiltin(name)]));
}

/** Tasks may bring models of one name. Each takes its own kind of case. */
async function openBuiltin(name: string): Promise<Model> {
  const models = new Map<string | undefined, Model | undefined>();
  for (const { kind, builtins } of TASKS) models.set(kind, await builtins?.[name]?.());
  return {
    call: (request, options) => (models.get(request.kind) as Model).call(request, options),
    whyUnsupported: async ({ kind }) =>
      models.get(kind) ? undefined : `builtin:${name} is no language model, so it cannot take this request.`,
  };
}

/** The cases, in their order, as their tasks see them in this set. */
export function inSet(cases: Case[]): Case[] {
  const known = new Map(
    TASKS.map((task) => [task, task.inSet?.(cases.filter(({ kind }) => kind === task.kind)).values()]),
  );
  return cases.map((testCase) => known.get(taskOf(testCase))?.next().value ?? testCase);
}

export function subjectsOf(testCase: Case): readonly Subject[] {
  return taskOf(testCase).subjects?.(testCase) ?? [];
}

/** Whether its task picks from a list, which in this case may be empty. */
export function offersItems(testCase: Case): boolean {
  return taskOf(testCase).items !== undefined;
}

export function outcomesOf(testCase: Case, decisions: Decision[]): TaskOutcome[] {
  return (taskOf(testCase).outcomes?.(testCase, decisions) ?? []) as TaskOutcome[];
}

export function itemsOf(testCase: Case): readonly Item[] {
  return taskOf(testCase).items?.(testCase) ?? [];
}

/** A case with nothing to get wrong is skipped: it costs no call and earns no pass. */
export function hasAssertions(testCase: Case): boolean {
  return Object.values(taskOf(testCase).maxima(testCase)).some(Boolean);
}

/**
 * The cases that a comparison takes. Those without labels are judged by what a review says of their differences,
 * unless most cases have labels: a few that await theirs must not hold up every verdict.
 */
export function comparable(cases: Case[]): Case[] {
  const labelled = cases.filter(hasAssertions);
  if (labelled.length === cases.length) return labelled;
  const taken = new Set(
    TASKS.flatMap((task) => {
      const own = cases.filter(({ kind }) => kind === task.kind);
      return task.review?.comparable(own) ?? own.filter(hasAssertions);
    }),
  );
  return 2 * withFairLabels(cases).filter(hasAssertions).length > taken.size
    ? labelled
    : cases.filter((testCase) => taken.has(testCase));
}

export function lacksLabels(testCase: Case): boolean {
  return taskOf(testCase).review?.lacksLabels(testCase) ?? false;
}

/** How many of its labels a review asked for, because two variants differed there. */
export function pickedLabels(testCase: Case): number {
  return taskOf(testCase).review?.picked(testCase) ?? 0;
}

/** The cases with only the labels that give a fair rate. Picked ones are the hard ones, so they wait until all are labelled. */
export function withFairLabels(cases: Case[]): Case[] {
  if (!cases.some(pickedLabels) || !cases.some(lacksLabels)) return cases;
  return cases.map(
    (testCase) => (pickedLabels(testCase) > 0 && taskOf(testCase).review?.unpicked(testCase)) || testCase,
  );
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

/** Loads one capability of each task that has it. The map is by kind, in the tasks' order. */
export async function loadByKind<Capability>(
  load: (task: Task) => Promise<Capability> | undefined,
): Promise<Map<string, Capability>> {
  const byKind = new Map<string, Capability>();
  for (const task of TASKS) {
    const loaded = await load(task);
    if (loaded) byKind.set(task.kind, loaded);
  }
  return byKind;
}
