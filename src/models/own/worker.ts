import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import spawn from 'cross-spawn';
import { InputError } from '../../errors.ts';
import { LIMITS, megabytes } from '../../limits.ts';
import { CallError } from '../model.ts';
import type { Surroundings } from '../settings.ts';

const GRACE_MS = 1000;
const STDERR_KEPT = 4000;

/** One running copy of the user's command. */
export interface Worker {
  write(line: string): void;
  /** Closes its input, and kills it if it has not left a second later. */
  stop(): Promise<void>;
}

interface Listeners {
  onLine(line: string): void;
  /** Called once, with the reason why no more lines will come. */
  onEnd(error: Error): void;
}

export function startWorker(words: string[], { dir, env }: Surroundings, listeners: Listeners): Worker {
  const [program = '', ...args] = words;
  const name = words.join(' ');
  // In a process group of its own, the terminal's Ctrl-C does not reach it, so its calls in flight can finish.
  const detached = process.platform !== 'win32';
  // Unlike Node's own `spawn`, this one can start `npx` and other .cmd files on Windows.
  const child = spawn(program, args, {
    cwd: dir,
    detached,
    // Python would otherwise hold its replies in a buffer, and on Windows misread UTF-8.
    env: { PYTHONUNBUFFERED: '1', PYTHONUTF8: '1', ...env },
  }) as ChildProcessWithoutNullStreams;
  const kill = () => {
    try {
      if (child.pid) process.kill(detached ? -child.pid : child.pid, 'SIGKILL');
    } catch {
      // It has gone already.
    }
  };
  process.once('exit', kill);

  let stderr = '';
  let partial = '';
  let ended = false;
  const gone = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
  const end = (error: Error) => {
    if (ended) return;
    ended = true;
    kill();
    process.off('exit', kill);
    for (const pipe of child.stdio) pipe?.destroy();
    listeners.onEnd(error);
  };
  const exited = () => {
    if (ended) return;
    if (partial) listeners.onLine(partial);
    const how = child.signalCode ? `was ended by ${child.signalCode}` : `exited with code ${child.exitCode}`;
    const lastWords = lastLines(stderr);
    end(new CallError(`"${name}" ${how}.${lastWords && ` It said:\n${lastWords}`}`, 'passing'));
  };

  child.on('error', (error: NodeJS.ErrnoException) => {
    const why = error.code === 'ENOENT' ? `no program called "${program}" was found` : error.message;
    end(new InputError(`"${name}" cannot be started: ${why}.`));
  });
  child.on('close', exited);
  // A process that it started may keep the pipes open after it has gone.
  child.on('exit', () => setTimeout(exited, GRACE_MS).unref());
  // Writing to a process that has died fails; its exit gives the better message.
  child.stdin.on('error', () => {});
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-STDERR_KEPT);
  });
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    const lines = text.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) listeners.onLine(line);
    if (partial.length > LIMITS.replyBytes) {
      end(
        new CallError(`"${name}" wrote a line over the limit of ${megabytes(LIMITS.replyBytes)}.`, 'final'),
      );
    }
  });

  return {
    write: (line) => void child.stdin.write(`${line}\n`),
    async stop() {
      child.stdin.end();
      const timer = setTimeout(kill, GRACE_MS);
      await gone;
      clearTimeout(timer);
      exited();
    },
  };
}

/** Without stack frames, which would crowd out the message, and without a line whose start was dropped. */
function lastLines(stderr: string): string {
  const lines = stderr.split('\n').slice(stderr.length < STDERR_KEPT ? 0 : 1);
  return lines
    .filter((line) => line.trim() !== '' && !/^\s+at /.test(line))
    .slice(-6)
    .join('\n');
}
