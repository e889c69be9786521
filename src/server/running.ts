import type { Progress } from '../calls/progress.ts';
import { InputError, messageOf } from '../errors.ts';
import { compare } from '../features/compare/compare.ts';
import type { CompareOptions } from '../features/compare/options.ts';
import type { Spending } from '../project/session.ts';
import { type VerdictView, verdictView } from '../report/verdict/view.ts';
import type { Sides } from '../verdict/pairs.ts';

type Asked = Sides<string> &
  Pick<CompareOptions, 'repeats' | 'maxCost' | 'for'> & {
    require?: 'no-harm' | 'not-worse';
  };

/** The comparison that was last started from the page. */
export interface Running {
  /** Starting with these again resumes it. */
  options: Asked;
  state: 'running' | 'stopping' | 'stopped' | 'failed' | 'done';
  progress: Progress;
  /** When it began, or the latest reply arrived, in milliseconds. */
  heardAt: number;
  warnings: string[];
  /** Why it failed. */
  message?: string;
  result?: VerdictView & Spending;
}

export interface Runner {
  start(options: Asked, dir: string): Running;
  status(): Running | null;
  /** Resolves once the replies in flight are stored. A second stop gives up on them. */
  stop(): Promise<void>;
}

/** Runs one comparison at a time, so that it outlives the page that started it. */
export function createRunner(): Runner {
  let current:
    | { running: Running; stopping: AbortController; cutting: AbortController; ended: Promise<void> }
    | undefined;
  const isBusy = () => current?.running.state === 'running' || current?.running.state === 'stopping';
  return {
    start(options, dir) {
      if (isBusy()) throw new InputError('A comparison is running. Wait for it, or stop it first.');

      const progress = { done: 0, total: 0, spent: 0 };
      const running: Running = { options, state: 'running', progress, heardAt: Date.now(), warnings: [] };
      const [stopping, cutting] = [new AbortController(), new AbortController()];
      const ended = compare({
        ...options,
        dir,
        signal: stopping.signal,
        cutOff: cutting.signal,
        onProgress(now) {
          if (now.done > running.progress.done) running.heardAt = Date.now();
          running.progress = now;
        },
        onWarning: (text) => running.warnings.includes(text) || running.warnings.push(text),
      }).then(
        (result) => {
          Object.assign(running, {
            state: 'done',
            result: { ...verdictView(result), calls: result.calls, spent: result.spent },
          });
        },
        (error: unknown) => {
          Object.assign(
            running,
            stopping.signal.aborted ? { state: 'stopped' } : { state: 'failed', message: messageOf(error) },
          );
        },
      );
      current = { running, stopping, cutting, ended };
      return running;
    },
    status: () => current?.running ?? null,
    async stop() {
      if (!current || !isBusy()) return;
      if (current.stopping.signal.aborted) current.cutting.abort();
      current.running.state = 'stopping';
      current.stopping.abort();
      await current.ended;
    },
  };
}
