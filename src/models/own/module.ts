import { resolve } from 'node:path';
import { messageOf } from '../../errors.ts';
import { importFunction } from '../../files/user-module.ts';
import type { JsonObject } from '../model.ts';
import type { Surroundings } from '../settings.ts';
import type { System } from './result.ts';

type Decide = (question: JsonObject, context: { signal: AbortSignal }) => unknown;

/** A function in this process. It is loaded at the first call, so a dry run starts none of the user's code. */
export function moduleSystem(path: string, { dir, env }: Surroundings): System {
  let loading: Promise<Decide> | undefined;
  const load = () => {
    // The module reads its keys as it does in production, so those of .env must be there.
    for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] ??= value;
    return importFunction<Decide>(resolve(dir, path));
  };
  return {
    name: path,
    async ask(question, signal, onSent) {
      loading ??= load();
      const decide = await loading;
      signal.throwIfAborted();
      onSent();
      return new Promise((done, fail) => {
        const abort = () => fail(signal.reason);
        signal.addEventListener('abort', abort);
        // A copy, so that code which sorts or edits its input cannot change a later repeat.
        (async () => decide(structuredClone(question), { signal }))()
          .catch((error) => ({ error: { ...Object(error), message: messageOf(error) || 'no message' } }))
          .then(done)
          .finally(() => signal.removeEventListener('abort', abort));
      });
    },
  };
}
