import { useSyncExternalStore } from 'react';
import { messageOf } from '../../src/errors.ts';
import type { Question } from '../../src/search/label/question.ts';
import type { Saved, Undo } from '../../src/search/label/save-edit.ts';
import { call, NoReply, type Output } from '../shell/server.ts';
import { refresh } from '../shell/use-call.tsx';
import type { Draft } from './draft.ts';
import { inheritWork, keepWork } from './kept-work.ts';
import { type PageEdit, previewEdit } from './preview-edit.ts';

export type TermRow = Output<'terms'>[number];

/** An edit that can be taken back. `undo` arrives once it is saved. */
interface Step {
  id: string;
  before: Question;
  undo?: Undo;
}

/** Saving an edit or, without one, undoing that step. */
interface Save {
  step: Step;
  edit?: PageEdit;
  /** Names the request that it went in, while that has had no reply. */
  request?: string;
}

/** Edits that were not saved, because someone else changed the case first. */
export interface Conflict {
  before: Question;
  edits: PageEdit[];
}

/** The labelling in progress. It outlives the view, so that saves go on after the user has left it. */
const state = {
  rows: undefined as TermRow[] | undefined,
  /** As shown, with the edits that are not saved yet. */
  questions: new Map<string, Question>(),
  queue: [] as Save[],
  steps: [] as Step[],
  conflicts: [] as Conflict[],
  /** By case: each state of a choice that is not saved yet, the latest last. */
  drafts: new Map<string, Draft[]>(),
  /** Why the first save in the queue failed. The rest wait behind it. */
  failure: undefined as string | undefined,
  /** Why the terms or a question could not be read. */
  unreadable: undefined as string | undefined,
  /** Whether a label has changed since the policies were written from here. */
  relabelled: false,
};

/** Each case as the server gave it before the user began on it. A save carries this digest. */
const confirmed = new Map<string, Question>();
/** Cases that have been asked for since the last reload. */
const requested = new Set<string>();
const listeners = new Set<() => void>();
let snapshot = { ...state };

function changed(): void {
  snapshot = { ...state };
  keepWork(unsavedWork());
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

function unsavedWork() {
  const { queue, conflicts, drafts, questions } = state;
  const cases = new Set([
    ...queue.map(({ step }) => step.before.case),
    ...conflicts.map(({ before }) => before.case),
    ...drafts.keys(),
  ]);
  if (cases.size === 0) return undefined;
  return {
    queue,
    conflicts,
    drafts: [...drafts],
    cases: [...cases].map((id) => ({
      shown: questions.get(id) as Question,
      base: confirmed.get(id) as Question,
    })),
  };
}

inheritWork<NonNullable<ReturnType<typeof unsavedWork>>>(({ queue, conflicts, drafts, cases }) => {
  if (cases.some(({ shown }) => isInHand(shown.case))) return false;
  for (const { shown, base } of cases) {
    confirmed.set(base.case, base);
    show(shown);
  }
  const wasIdle = state.queue.length === 0;
  state.queue.push(...queue);
  state.conflicts = [...state.conflicts, ...conflicts];
  state.drafts = new Map([...state.drafts, ...drafts]);
  if (wasIdle && queue.length > 0) flush();
  changed();
  return true;
}).catch(() => {});

const isWaiting = (id: string) => state.queue.some(({ step }) => step.before.case === id);

/** What the user is working on stays as they saw it, so that a change made elsewhere comes out as a conflict. */
const isInHand = (id: string) => isWaiting(id) || state.drafts.has(id);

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
    take(await request, (id) => !isInHand(id) && before.get(id) === confirmed.get(id));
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

/** With no states, the case has no draft. */
export function setDraft(id: string, states: Draft[]): void {
  state.drafts = new Map(state.drafts);
  if (states.length > 0) state.drafts.set(id, states);
  else if (state.drafts.delete(id)) requested.delete(id);
  changed();
}

export function edit(before: Question, change: PageEdit): void {
  const step = { id: crypto.randomUUID(), before };
  state.steps.push(step);
  show(previewEdit(before, change));
  enqueue({ step, edit: change });
}

/** Takes back the last edit, and gives its case. */
export function undo(): string | undefined {
  const step = state.steps.pop();
  if (!step) return undefined;
  show(step.before);
  const last = state.queue.at(-1);
  if (last?.step !== step || last.request) enqueue({ step });
  else {
    state.queue.pop();
    if (state.queue.length === 0) state.failure = undefined;
    changed();
  }
  return step.before.case;
}

function enqueue(save: Save): void {
  state.conflicts = state.conflicts.filter(({ before }) => before.case !== save.step.before.case);
  if (state.queue.push(save) === 1) flush();
  changed();
}

/** Sends the queue in order. It halts at a failure, and calling it again retries. */
export async function flush(): Promise<void> {
  state.failure = undefined;
  let singly = false;
  while (state.queue.length > 0 && state.failure === undefined) {
    const batch = nextBatch(singly);
    const request = batch[0]?.request ?? crypto.randomUUID();
    for (const save of batch) save.request = request;
    changed();
    try {
      for (const answer of await send(batch, request)) settle(state.queue[0] as Save, answer);
    } catch (error) {
      const refused = !(error instanceof NoReply);
      if (refused) for (const save of batch) save.request = undefined;
      // Sent one by one, the save that is at fault stands first in the queue.
      if (refused && batch.length > 1) singly = true;
      else state.failure = messageOf(error);
    }
  }
  changed();
  if (state.failure === undefined && !location.hash.startsWith('#/label')) refresh();
}

/** The saves that can go together: edits of different cases. Any other needs the answer to an earlier one. */
function nextBatch(singly: boolean): Save[] {
  const unanswered = state.queue[0]?.request;
  if (unanswered) return state.queue.filter(({ request }) => request === unanswered);
  if (singly) return state.queue.slice(0, 1);
  const cases = new Set<string>();
  const end = state.queue.findIndex(
    ({ step, edit, request }) => !edit || request || cases.size === cases.add(step.before.case).size,
  );
  return state.queue.slice(0, end < 0 ? undefined : Math.max(1, end));
}

async function send(batch: Save[], request: string): Promise<Saved[]> {
  const edits = batch.flatMap(({ step, edit }) => {
    const { case: id, digest } = confirmed.get(step.before.case) as Question;
    return edit ? [{ case: id, digest, edit }] : [];
  });
  return edits.length > 0
    ? call('edits', { edits }, request)
    : [await call('undo', batch[0]?.step.undo as Undo, request)];
}

function settle({ step, edit: change }: Save, answer: Saved): void {
  const { question } = answer;
  confirmed.set(question.case, question);
  if (answer.saved) {
    state.queue.shift();
    if (change)
      for (const each of [step, ...state.queue.map((save) => save.step)])
        if (each.id === step.id) each.undo = answer.undo;
    state.relabelled ||= change?.type !== 'skip' && question.standing === 'train';
  } else {
    const edits = state.queue.flatMap((save) => (save.step.before.case === question.case && save.edit) || []);
    drop(question.case);
    state.conflicts = [...state.conflicts, { before: step.before, edits }];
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
  // The rest of its batch is no longer the same request.
  for (const save of state.queue) save.request = undefined;
  show(question);
  flush();
}

export function setNotices(notices: Partial<Pick<typeof state, 'conflicts' | 'relabelled'>>): void {
  Object.assign(state, notices);
  changed();
}
