import { InputError } from '../../errors.ts';
import { CallError } from '../model.ts';
import type { Surroundings } from '../settings.ts';
import { parseJson } from '../wire/rejection.ts';
import type { System } from './result.ts';
import { splitCommand } from './split-command.ts';
import { startWorker, type Worker } from './worker.ts';

interface Session {
  worker: Worker;
  /** Questions without a reply, oldest first. One that timed out stays, so that order still matches. */
  waiting: Map<number, { done(result: unknown): void; fail(error: unknown): void }>;
  replies: number;
}

/**
 * A long-lived process that reads one JSON question a line and writes one JSON reply a line. Replies
 * carry their question's `id`, or come in order. It starts at the first call, and again after a crash.
 */
export function commandSystem(command: string | string[], surroundings: Surroundings): System {
  const words = typeof command === 'string' ? splitCommand(command) : command;
  if (!words[0]) throw new InputError('The command is empty.');
  const name = `"${words.join(' ')}"`;
  let current: Session | undefined;
  let lastId = 0;

  const start = (): Session => {
    const waiting: Session['waiting'] = new Map();
    const worker = startWorker(words, surroundings, {
      onLine(line) {
        const result = Object(parseJson(line));
        // Anything else is the program's own logging.
        if (!['id', 'accept', 'text', 'error', 'finishReason'].some((key) => key in result)) return;
        const id = 'id' in result ? Number(result.id) : (waiting.keys().next().value ?? 0);
        const question = waiting.get(id);
        if (!question) return;
        waiting.delete(id);
        session.replies++;
        question.done(result);
      },
      onEnd(error) {
        if (current === session) current = undefined;
        for (const { fail } of waiting.values()) fail(error);
      },
    });
    const session = { worker, waiting, replies: 0 };
    return session;
  };

  const stop = async (session: Session | undefined) => {
    if (current === session) current = undefined;
    await session?.worker.stop();
  };

  return {
    name,
    ask(question, { signal }) {
      signal.throwIfAborted();
      current ??= start();
      const session = current;
      const id = ++lastId;
      let abort = () => {};
      return new Promise((done, fail) => {
        abort = () => {
          fail(signal.reason ?? new CallError(`${name} did not answer.`, 'passing'));
          // If nothing asked later was answered either, the process is stuck, and a retry needs a new one.
          if (session.waiting.size > lastId - id) void stop(session);
        };
        signal.addEventListener('abort', abort);
        session.waiting.set(id, { done, fail });
        session.worker.write(JSON.stringify({ id, ...question }));
      }).finally(() => signal.removeEventListener('abort', abort));
    },
    close: () => stop(current),
  };
}
