import type { Command } from 'commander';
import type { Progress } from '../calls/progress.ts';
import type { CallOptions, DryRun } from '../project/session.ts';
import type { ShardResult } from '../project/shard.ts';
import type { Document } from '../report/document.ts';
import { dollars, grouped } from '../text/phrases.ts';
import { type CommonFlags, numberFlag, present, print } from './command.ts';

export interface CallFlags extends CommonFlags {
  concurrency?: number;
  maxCost?: number;
  dryRun?: boolean;
  batch?: boolean;
  shard?: string;
}

export function addSpendingFlags(command: Command): Command {
  return command
    .option('--concurrency <n>', 'calls in flight at once (default: 8)', numberFlag)
    .option('--max-cost <dollars>', 'stop before spending more than this (default: 5)', numberFlag);
}

/** Adds the flags of a command whose calls can be told ahead. */
export function addCallFlags(command: Command): Command {
  return addSpendingFlags(command).option('--dry-run', 'show the calls, tokens and price, and send nothing');
}

/** Adds those flags, and the ones for a command that may be large. */
export function addScaleFlags(command: Command): Command {
  return addCallFlags(command)
    .option('--batch', "use the provider's batch API at half price; the same command collects it later")
    .option('--no-batch', 'call live even what a pending batch has bought')
    .option('--shard <i/n>', 'fetch one share of the replies, such as 2/4, for `store merge`');
}

export function isInteractive(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** Asks on the terminal; anything but a yes is a no. */
export async function askYesNo(message: string): Promise<boolean> {
  const { confirm } = await import('@clack/prompts');
  return (await confirm({ message, initialValue: false, output: process.stderr })) === true;
}

/** Runs a job that calls a model, with progress and warnings on stderr and a Ctrl-C that loses nothing. */
export async function withCalls<Result>(
  command: Command,
  job: (options: CallOptions, say: (text: string) => void) => Promise<Result>,
): Promise<Result> {
  const { dir, concurrency, maxCost, batch } = command.optsWithGlobals<CallFlags>();
  const progress = progressLine();
  const stopping = new AbortController();
  const cutting = new AbortController();
  let notice: NodeJS.Timeout | undefined;
  const say = (text: string) => {
    progress.clear();
    process.stderr.write(`mihenk: ${text}\n`);
  };
  const interrupt = () => {
    if (!stopping.signal.aborted) {
      notice = setTimeout(
        say,
        200,
        'Waiting for the calls in flight, which are paid for. Press Ctrl-C again to leave at once.',
      );
      return stopping.abort();
    }
    cutting.abort();
    say('Stopped. The replies so far are stored: run the same command to go on.');
    process.exit(3);
  };
  const confirmCost: CallOptions['confirmCost'] = ({ limit, spent, wanted }) => {
    progress.clear();
    const sofar = spent > 0 ? `, with ${dollars(spent)} spent` : '';
    return askYesNo(
      `This would go over the limit of ${dollars(limit)}${sofar}. Allow up to ${dollars(wanted)}?`,
    );
  };
  const warnings = new Map<string, Promise<void>>();
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  try {
    return await job(
      {
        dir,
        concurrency,
        maxCost,
        batch,
        signal: stopping.signal,
        cutOff: cutting.signal,
        // A limit given as a flag is a hard stop.
        confirmCost: isInteractive() && maxCost === undefined ? confirmCost : undefined,
        onProgress: progress.show,
        onWarning(text) {
          if (warnings.has(text)) return;
          progress.clear();
          warnings.set(
            text,
            print([{ type: 'text', tone: 'warning', text: `Warning: ${text}` }], process.stderr),
          );
        },
      },
      say,
    );
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    clearTimeout(notice);
    progress.clear();
    await Promise.all(warnings.values());
  }
}

/** Like `present`, for a job that may have been a dry run or a shard. */
export async function presentOrDryRun<Result extends object>(
  command: Command,
  result: Result | DryRun | ShardResult,
  describe: (result: Result) => Document,
): Promise<void> {
  if ('shard' in result) {
    const { describeShard } = await import('../features/store/words.ts');
    return present(command, result, (shard) => describeShard(shard, process.argv.slice(2)));
  }
  if (!('dryRun' in result)) return present(command, result, describe);
  const { describeDryRun } = await import('../report/calls.ts');
  return present(command, result, describeDryRun);
}

/** One line that is rewritten on a terminal; in a log, a new line every few seconds. */
function progressLine(): { show(progress: Progress): void; clear(): void } {
  const { stderr } = process;
  const every = stderr.isTTY ? 100 : 5000;
  let shownAt = performance.now() - every + Math.min(every, 1000);
  let drawn = false;
  return {
    show({ done, total, spent }) {
      if (performance.now() - shownAt < every || (done === 0 && !stderr.isTTY)) return;
      shownAt = performance.now();
      const text = `${grouped(done)} of ${grouped(total)} calls${spent > 0 ? `, ${dollars(spent)}` : ''}`;
      stderr.write(stderr.isTTY ? `\r\x1b[K${text}` : `${text}\n`);
      drawn = stderr.isTTY;
    },
    clear() {
      if (drawn) stderr.write('\r\x1b[K');
      drawn = false;
    },
  };
}
