import { fork } from 'node:child_process';
import { InputError } from '../errors.ts';
import { builtPath } from './built-path.ts';
import { shownPath } from './read-text.ts';

interface Outcome {
  value?: unknown;
  error?: string;
}

/** The function that a user's file exports, run in a process of its own whose folder is `cwd`. */
export async function hostedFunction(
  path: string,
  cwd: string,
): Promise<(...args: unknown[]) => Promise<unknown>> {
  const place = { file: shownPath(path) };
  const child = fork(builtPath('command', 'function-host.cjs'), [path], {
    cwd,
    execArgv: [],
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const waiting: ((outcome: Outcome | undefined) => void)[] = [];
  // The process keeps this one alive only while an answer is due, and ends when this one does.
  child.unref();
  child.on('message', (outcome: Outcome) => {
    waiting.shift()?.(outcome);
    if (waiting.length === 0) child.channel?.unref();
  });
  child.on('error', () => {});
  child.on('disconnect', () => {
    for (const done of waiting.splice(0)) done(undefined);
  });

  const next = async (): Promise<Outcome> => {
    child.channel?.ref();
    const outcome = child.connected
      ? await new Promise<Outcome | undefined>((done) => waiting.push(done))
      : undefined;
    if (!outcome) throw new InputError('its process ended before it answered.', place);
    return outcome;
  };
  const loaded = await next();
  if (loaded.error !== undefined) throw new InputError(loaded.error);
  return async (...args) => {
    child.send(args);
    const { value, error } = await next();
    if (error !== undefined) throw new Error(error);
    return value;
  };
}
