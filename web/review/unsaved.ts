import { useSyncExternalStore } from 'react';
import { messageOf } from '../../src/errors.ts';
import { call, type Input } from '../shell/server.ts';

export type Given = Input<'answers'>['answers'][number] & { verdict: string };

const KEY = `mihenk review ${location.pathname}`;
const listeners = new Set<() => void>();
/** Answers stay in the browser's storage until the server has them. Saving one twice does no harm. */
const kept = (): Given[] => JSON.parse(localStorage.getItem(KEY) ?? '[]');
let state: { waiting: number; problem?: string; notice?: string } = { waiting: kept().length };
let sending: Promise<void> | undefined;

addEventListener('beforeunload', (event) => state.waiting > 0 && event.preventDefault());

function change(next: Partial<typeof state>, answers = kept()): void {
  localStorage.setItem(KEY, JSON.stringify(answers));
  state = { ...state, ...next, waiting: answers.length };
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useUnsaved(): typeof state {
  return useSyncExternalStore(subscribe, () => state);
}

export function give(answer: Given): void {
  change({}, [...kept(), answer]);
  void send();
}

export function discard(): void {
  change({ problem: undefined }, []);
}

/** Sends what is waiting, in order. */
export function send(): Promise<void> {
  sending ??= sendAll().finally(() => {
    sending = undefined;
  });
  return sending;
}

async function sendAll(): Promise<void> {
  try {
    for (let [first] = kept(); first; [first] = kept()) {
      const { verdict, ...answer } = first;
      const { kept: others } = await call('answers', { verdict, answers: [answer] });
      // Another tab may have sent it too, and taken it off the list.
      const at = kept().findIndex((each) => JSON.stringify(each) === JSON.stringify(first));
      const notice =
        others.length > 0
          ? `"${answer.id}" had been labelled otherwise meanwhile, and that label stays.`
          : state.notice;
      change(
        { problem: undefined, notice },
        kept().filter((_, index) => index !== at),
      );
    }
    change({ problem: undefined });
  } catch (error) {
    change({ problem: messageOf(error) });
  }
}
