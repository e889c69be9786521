import { type ReactNode, useState } from 'react';
import { messageOf } from '../../src/errors.ts';
import { Notice, Prose } from '../ui/notice.tsx';
import { refresh } from './use-call.tsx';

/** A button that has the server do something, and then has the views read the project again. */
export function Action({ work, children }: { work(): Promise<unknown>; children: ReactNode }) {
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const act = async () => {
    if (state.busy) return;
    setState({ busy: true });
    setState(
      await work().then(
        () => ({}),
        (error: unknown) => ({ error: messageOf(error) }),
      ),
    );
    refresh();
  };
  return (
    <>
      <button type="button" className="primary" aria-disabled={state.busy} onClick={act}>
        {state.busy ? 'Working…' : children}
      </button>
      {state.error !== undefined && (
        <Notice tone="bad">
          <Prose text={state.error} />
        </Notice>
      )}
    </>
  );
}
