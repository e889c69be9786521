import { InputError } from '../../errors.ts';
import { builtPath } from '../../files/built-path.ts';
import { LIMITS, megabytes } from '../../limits.ts';
import { CallError, type JsonObject, type Model } from '../model.ts';
import { createRedactor } from '../secrets.ts';
import type { Surroundings } from '../settings.ts';
import { readResult, type System, toQuestion } from './result.ts';

export interface OwnSettings {
  module?: string;
  /** Run the module in a process of its own, in the surroundings' folder. */
  hosted?: boolean;
  command?: string | string[];
  url?: string;
  headers?: Record<string, string>;
  options?: JsonObject;
}

/** The user's own function, process or endpoint as a model. Nothing of it runs before the first call. */
export async function createOwnSystem(settings: OwnSettings, surroundings: Surroundings): Promise<Model> {
  const redact = createRedactor({ ...settings, env: surroundings.env });
  const system = await openSystem(settings, surroundings).catch((error) => {
    throw redact.error(error);
  });
  return {
    async call(request, options) {
      let start = performance.now();
      const onSent = () => {
        start = performance.now();
      };
      try {
        const reply = readResult(
          await system.ask(toQuestion(request), options.signal, onSent, options.stop),
          system.name,
        );
        if (reply.text.length > LIMITS.replyBytes) {
          throw new CallError(`The reply is over the limit of ${megabytes(LIMITS.replyBytes)}.`, 'final');
        }
        return redact.reply({ ...reply, latency: { last: performance.now() - start } });
      } catch (error) {
        options.signal.throwIfAborted();
        throw redact.error(error);
      }
    },
    close: system.close,
  };
}

async function openSystem(
  { module, hosted, command, url, headers }: OwnSettings,
  around: Surroundings,
): Promise<System> {
  if (module && hosted) {
    return openSystem({ command: [process.execPath, builtPath('command', 'host.cjs'), module] }, around);
  }
  if (module) return (await import('./module.ts')).moduleSystem(module, around);
  if (command) return (await import('./command.ts')).commandSystem(command, around);
  if (url) return (await import('./url.ts')).urlSystem(url, headers, around.env);
  throw new InputError('Your own system needs one of module, command and url.');
}
