import { type ReactNode, useEffect, useState } from 'react';
import { messageOf } from '../../src/errors.ts';
import type { Api } from '../../src/server/api.ts';
import { Empty } from '../ui/notice.tsx';
import { call, type Input, type Output } from './server.ts';

const CHANGED = 'mihenk:changed';

/** Has every view read the project again. */
export function refresh(): void {
  dispatchEvent(new Event(CHANGED));
}

/** Gives the function that stops the listening. */
export function onRefresh(listener: () => void): () => void {
  const listening = new AbortController();
  for (const event of ['focus', CHANGED]) addEventListener(event, listener, { signal: listening.signal });
  return () => listening.abort();
}

export type Answer<Data> = { data: Data; error?: undefined } | { data?: undefined; error?: string };

/**
 * Asks the server, and asks again when the user comes back from their editor or terminal.
 * `stillHolds` keeps an answer on screen that was given to other input.
 */
export function useCall<Name extends keyof Api>(
  name: Name,
  input: Input<Name>,
  stillHolds?: (data: Output<Name>) => boolean,
): Answer<Output<Name>> {
  const key = JSON.stringify(input);
  const [last, setLast] = useState<{ key: string; answer: Answer<Output<Name>> }>();
  useEffect(() => {
    let turn = 0;
    const ask = async () => {
      const mine = ++turn;
      const answer = await call(name, JSON.parse(key)).then(
        (data) => ({ data }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      if (mine === turn) setLast({ key, answer });
    };
    const stopListening = onRefresh(ask);
    ask();
    return () => {
      turn++;
      stopListening();
    };
  }, [name, key]);
  const data = last?.answer.data;
  return last && (last.key === key || (data !== undefined && stillHolds?.(data))) ? last.answer : {};
}

/** The view once its data is there; until then, why not. */
export function Loaded<Data>({
  answer,
  children,
}: {
  answer: Answer<Data>;
  children(data: Data): ReactNode;
}) {
  if (answer.data !== undefined) return children(answer.data);
  return answer.error === undefined ? <Loading /> : <Failure message={answer.error} retry={refresh} />;
}

export function Loading() {
  return (
    <p className="loading" role="status">
      Loading…
    </p>
  );
}

export function Failure({ message, retry }: { message: string; retry(): void }) {
  return (
    <div role="alert">
      <Empty icon="alert" title="This cannot be shown" text={message}>
        <button type="button" onClick={retry}>
          Try again
        </button>
      </Empty>
    </div>
  );
}
