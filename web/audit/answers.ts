import { useSyncExternalStore } from 'react';
import { messageOf } from '../../src/errors.ts';
import { setNotices } from '../label/labelling.ts';
import { call, type Input, NoReply } from '../shell/server.ts';

type Name = 'settle' | 'unsettle' | 'answerFacet' | 'undo';
/** A call that saves an answer or takes one back. It is plain data, so that it outlasts a reload. */
export type Work = { [Each in Name]: { name: Each; input: Input<Each> } }[Name];

interface Answers {
  /** What was last done, in words. */
  notice?: { tone: 'info' | 'good' | 'bad'; text: string };
  /** It has had no reply, and can be sent again under the same name. */
  unsaved?: { text: string; work: Work; request: string };
  /** What would take back each answer, the latest last. */
  undos: Work[];
}

const KEY = `mihenk audit ${location.pathname}`;
const listeners = new Set<() => void>();
let state: Answers = { undos: [], ...JSON.parse(sessionStorage.getItem(KEY) ?? '{}') };
if (state.unsaved) state.notice = { tone: 'bad', text: 'Your last answer may not be saved.' };

addEventListener('beforeunload', (event) => state.unsaved && event.preventDefault());

function change(next: Partial<Answers>): void {
  state = { ...state, ...next };
  sessionStorage.setItem(KEY, JSON.stringify({ unsaved: state.unsaved }));
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useAnswers(): Answers {
  return useSyncExternalStore(subscribe, () => state);
}

/** Says `text` once it is saved. Gives false if the server gave no answer either way. */
export async function saveAnswer(
  text: string,
  work: Work,
  request: string = crypto.randomUUID(),
): Promise<boolean> {
  change({
    notice: { tone: 'info', text: 'Saving…' },
    unsaved: { text, work, request },
    undos: state.undos.filter((undo) => undo !== work),
  });
  try {
    const { saved, undo, relabelled } = await send(work, request);
    if (saved && relabelled) setNotices({ relabelled });
    const stale =
      'Nothing was saved: these labels were changed elsewhere meanwhile. The list is now up to date.';
    change({
      notice: saved ? { tone: 'good', text } : { tone: 'bad', text: stale },
      unsaved: undefined,
      undos: [...state.undos, ...(undo ? [undo] : [])],
    });
    return true;
  } catch (error) {
    change({
      notice: {
        tone: 'bad',
        text: `That ${error instanceof NoReply ? 'may not be' : 'is not'} saved. ${messageOf(error)}`,
      },
    });
    return false;
  }
}

async function send(
  work: Work,
  request: string,
): Promise<{ saved: boolean; relabelled: boolean; undo?: Work }> {
  if (work.name === 'settle' || work.name === 'unsettle') {
    const { saved, cases, undo } = await call(work.name, work.input, request);
    return { saved, relabelled: cases.length > 0, undo: undo && { name: 'unsettle', input: undo } };
  }
  const result = await call(work.name, work.input, request);
  return {
    saved: result.saved,
    relabelled: true,
    undo: result.saved && work.name !== 'undo' ? { name: 'undo', input: result.undo } : undefined,
  };
}
