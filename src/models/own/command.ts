import { InputError } from '../../errors.ts';
import { parseJson } from '../../text/parse-json.ts';
import { CallError } from '../model.ts';
import type { Surroundings } from '../settings.ts';
import type { System } from './result.ts';
import { splitCommand } from './split-command.ts';
import { startWorker, type Worker } from './worker.ts';

/** A command that dies this often without ever answering cannot run at all. */
const FAILED_STARTS = 3;
const LOG_KEYS = ['level', 'levelname', 'severity', 'msg', 'event'];

interface Question {
  id: number;
  line: string;
  stop?: AbortSignal;
  onSent(): void;
  done(result: unknown): void;
  fail(error: unknown): void;
}

interface RunningCommand {
  worker: Worker;
  sent: Map<number, Question>;
  /** The highest id that a reply has carried. Until there is one, questions go one at a time. */
  newestId?: number;
}

/**
 * A long-lived process that reads one JSON question a line and writes one JSON reply a line.
 * It starts at the first call, and again after a crash.
 */
export function commandSystem(command: string | string[], surroundings: Surroundings): System {
  const words = typeof command === 'string' ? splitCommand(command) : command;
  if (!words[0]) throw new InputError('The command is empty.');
  const name = `"${words.join(' ')}"`;
  const unsent = new Set<Question>();
  const running = new Set<RunningCommand>();
  let current: RunningCommand | undefined;
  let lastId = 0;
  let hasAnswered = false;
  let deaths = 0;

  const sendMore = () => {
    for (const question of unsent) {
      if (question.stop?.aborted) {
        question.fail(new CallError('Stopped before it was sent', 'exhausted'));
        continue;
      }
      current ??= start();
      if (current.newestId === undefined && current.sent.size > 0) return;
      unsent.delete(question);
      current.sent.set(question.id, question);
      question.onSent();
      current.worker.write(question.line);
    }
  };

  const start = (): RunningCommand => {
    const worker = startWorker(words, surroundings, {
      onLine(line) {
        if (!answer(started, line, name)) return;
        hasAnswered = true;
        sendMore();
      },
      onEnd(error) {
        running.delete(started);
        const crashed = current === started;
        if (crashed) current = undefined;
        const hopeless = crashed && !hasAnswered && ++deaths >= FAILED_STARTS;
        const reason = hopeless ? new InputError(error.message) : error;
        const lost = reason instanceof InputError ? [...unsent] : [];
        for (const question of [...started.sent.values(), ...lost]) question.fail(reason);
        sendMore();
      },
    });
    const started: RunningCommand = { worker, sent: new Map() };
    running.add(started);
    return started;
  };

  /** After a timeout: unless a later question was answered, the process is stuck, so it is replaced. */
  const giveUp = (id: number) => {
    if (!current?.sent.delete(id) || (current.newestId ?? 0) > id) return;
    void current.worker.stop();
    current = undefined;
    // Later, so that questions stopped by the same signal have left the queue.
    setImmediate(sendMore);
  };

  return {
    name,
    ask(asked, signal, onSent, stop) {
      signal.throwIfAborted();
      return new Promise((resolve, reject) => {
        const id = ++lastId;
        const abort = () => {
          question.fail(signal.reason);
          giveUp(id);
        };
        const leave = (end: (value: unknown) => void) => (value: unknown) => {
          unsent.delete(question);
          signal.removeEventListener('abort', abort);
          end(value);
        };
        // Some line readers, Node 24's among them, also break at these characters.
        const line = JSON.stringify({ id, ...asked }).replace(
          /[\u0085\u2028\u2029]/g,
          (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
        );
        const question: Question = { id, line, stop, onSent, done: leave(resolve), fail: leave(reject) };
        signal.addEventListener('abort', abort);
        unsent.add(question);
        sendMore();
      });
    },
    async close() {
      for (const question of unsent) question.fail(new Error(`${name} was closed.`));
      current = undefined;
      await Promise.all([...running].map(({ worker }) => worker.stop()));
    },
  };
}

/** Hands a line to the question that it answers. Any other line is the program's own logging. */
function answer(started: RunningCommand, line: string, name: string): boolean {
  const result = parseJson(line);
  const { id } = Object(result);
  const byId = started.sent.get(Number(id));
  const question = byId ?? (started.newestId === undefined ? started.sent.values().next().value : undefined);
  if (!question) return false;

  if (/^\{\s*'?(id|accept|text)'?:/.test(line)) {
    question.fail(new InputError(`${name} must write JSON, as json.dumps does. It wrote: ${line}`));
  } else if (typeof result !== 'object' || result === null || isLog(result)) {
    return false;
  } else {
    question.done(result);
  }
  started.sent.delete(question.id);
  if (byId) started.newestId = Math.max(started.newestId ?? 0, byId.id);
  return true;
}

function isLog(line: object): boolean {
  return LOG_KEYS.some((key) => key in line) && !('accept' in line || 'text' in line);
}
