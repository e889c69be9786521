import { useSyncExternalStore } from 'react';
import { messageOf } from '../../src/errors.ts';
import type { Saved, Undo } from '../../src/jobs/labelling/questions.ts';
import type { Question } from '../../src/tasks/select/label/question.ts';
import { call, type Output } from '../shell/server.ts';
import { refresh } from '../shell/use-call.tsx';
import { type PageEdit, previewEdit } from './preview-edit.ts';

export type TermRow = Output<'terms'>[number];

/** An edit that can be taken back. `undo` arrives once it is saved. */
interface Step {
  before: Question;
  undo?: Undo;
}

/** Saving an edit or, without one, undoing that step. */
interface Save {
  step: Step;
  edit?: PageEdit;
}

/** The labelling in progress. It outlives the view, so that saves go on after the user has left it. */
const state = {
  rows: undefined as TermRow[] | undefined,
  /** As shown, with the edits that are not saved yet. */
  questions: new Map<string, Question>(),
  queue: [] as Save[],
  steps: [] as Step[],
  /** Cases that someone else changed first, so that an edit here was dropped. */
  conflicts: [] as string[],
  /** Why the first save in the queue failed. The rest wait behind it. */
  failure: undefined as string | undefined,
  /** Why the terms or a question could not be read. */
  unreadable: undefined as string | undefined,
  /** Whether a label has changed since the policies were written from here. */
  relabelled: false,
};

/** Each case as the server last gave it. An edit is made against this digest. */
const confirmed = new Map<string, Question>();
/** Cases that have been asked for since the last reload. */
const requested = new Set<string>();
const listeners = new Set<() => void>();
let snapshot = { ...state };

function changed(): void {
  snapshot = { ...state };
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useLabelling(): typeof state {
  return useSyncExternalStore(subscribe, () => snapshot);
}

addEventListener('beforeunload', (event) => state.queue.length > 0 && event.preventDefault());

const isWaiting = (id: string) => state.queue.some(({ step }) => step.before.case === id);

function show(question: Question): void {
  const { case: id, status } = question;
  state.questions.set(id, question);
  const place = state.rows?.findIndex((row) => row.case === id) ?? -1;
  const row = state.rows?.[place];
  if (row && row.status !== status) state.rows = state.rows?.with(place, { ...row, status });
}

/** Runs a read, and shows what it brings for the cases that have not been edited meanwhile. */
async function read<Data>(
  request: Promise<Data>,
  take: (data: Data, isQuiet: (id: string) => boolean) => void,
) {
  const before = new Map(confirmed);
  try {
    take(await request, (id) => !isWaiting(id) && before.get(id) === confirmed.get(id));
    state.unreadable = undefined;
  } catch (error) {
    state.unreadable = messageOf(error);
  }
  changed();
}

export function reload(): Promise<void> {
  return read(call('terms', {}), (rows, isQuiet) => {
    requested.clear();
    state.rows = rows.map((row) =>
      isQuiet(row.case) ? row : { ...row, status: state.questions.get(row.case)?.status ?? row.status },
    );
  });
}

/** Fetches questions before they are due, in batches, so that moving on never waits for a save. */
export function fetchAhead(ids: string[]): void {
  const cases = ids.filter((id) => !requested.has(id));
  if (ids.slice(0, Math.ceil(ids.length / 2)).every((id) => requested.has(id))) return;
  for (const id of cases) requested.add(id);
  read(call('questions', { cases }), (questions, isQuiet) => {
    for (const question of questions.filter((each) => isQuiet(each.case))) {
      confirmed.set(question.case, question);
      show(question);
    }
  });
}

export function edit(before: Question, change: PageEdit): void {
  const step = { before };
  state.steps.push(step);
  show(previewEdit(before, change));
  enqueue({ step, edit: change });
}

/** Takes back the last edit, and gives its case. */
export function undo(): string | undefined {
  const step = state.steps.pop();
  if (!step) return undefined;
  show(step.before);
  enqueue({ step });
  return step.before.case;
}

function enqueue(save: Save): void {
  state.conflicts = state.conflicts.filter((id) => id !== save.step.before.case);
  if (state.queue.push(save) === 1) flush();
  changed();
}

/** Sends the queue in order. It halts at a failure, and calling it again retries. */
export async function flush(): Promise<void> {
  state.failure = undefined;
  let singly = false;
  while (state.queue.length > 0 && state.failure === undefined) {
    changed();
    const batch = nextBatch().slice(0, singly ? 1 : undefined);
    try {
      for (const answer of await send(batch)) settle(state.queue[0] as Save, answer);
    } catch (error) {
      // Sent one by one, the save that is at fault stands first in the queue.
      if (batch.length > 1) singly = true;
      else state.failure = messageOf(error);
    }
  }
  changed();
  if (state.failure === undefined && !location.hash.startsWith('#/label')) refresh();
}

/** The saves that can go together: edits of different cases. Any other needs the answer to an earlier one. */
function nextBatch(): Save[] {
  const cases = new Set<string>();
  const end = state.queue.findIndex(
    ({ step, edit }) => !edit || cases.size === cases.add(step.before.case).size,
  );
  return state.queue.slice(0, end < 0 ? undefined : Math.max(1, end));
}

async function send(batch: Save[]): Promise<Saved[]> {
  const edits = batch.flatMap(({ step, edit }) => {
    const { case: id, digest } = confirmed.get(step.before.case) as Question;
    return edit ? [{ case: id, digest, edit }] : [];
  });
  return edits.length > 0 ? call('edits', { edits }) : [await call('undo', batch[0]?.step.undo as Undo)];
}

function settle({ step, edit: change }: Save, answer: Saved): void {
  const { question } = answer;
  confirmed.set(question.case, question);
  state.queue.shift();
  if (answer.saved) {
    if (change) step.undo = answer.undo;
    state.relabelled ||= change?.type !== 'skip' && question.standing === 'train';
  } else {
    drop(question.case);
    state.conflicts = [...state.conflicts, question.case];
  }
  if (!isWaiting(question.case)) show(question);
}

/** Forgets a case's edits, which were made on a state that it is not in. */
function drop(id: string): void {
  state.queue = state.queue.filter(({ step }) => step.before.case !== id);
  state.steps = state.steps.filter(({ before }) => before.case !== id);
}

/** Gives up the edits of the case whose save failed, and goes on with the rest. */
export function discardFailed(): void {
  const question = confirmed.get(state.queue[0]?.step.before.case ?? '');
  if (!question) return;
  drop(question.case);
  show(question);
  flush();
}

export function setNotices(notices: Partial<Pick<typeof state, 'conflicts' | 'relabelled'>>): void {
  Object.assign(state, notices);
  changed();
}
