import { type Command, InvalidArgumentError } from 'commander';
import type { Document } from '../report/document.ts';

/**
 * Adds a command with `--json` and examples in its help. Its action imports the job when it runs,
 * so that start-up pays for one command alone.
 */
export function defineCommand(parent: Command, usage: string, summary: string, examples: string[]): Command {
  return parent
    .command(usage)
    .description(summary)
    .option('--json', 'print one JSON document')
    .addHelpText('after', `\nExamples:\n${examples.map((example) => `  mihenk ${example}`).join('\n')}`);
}

/** Parses a flag's number. The job checks its range, so that the library does too. */
export function numberFlag(text: string): number {
  const value = text.trim() === '' ? Number.NaN : Number(text);
  if (!Number.isFinite(value)) throw new InvalidArgumentError('It must be a number, such as 3 or 0.5.');
  return value;
}

/** Collects a flag that may be given several times. */
export function repeatedFlag(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** Collects a NAME=VALUE flag that may be given several times. */
export function pairFlag(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!name || !value) throw new InvalidArgumentError('It must have the form NAME=VALUE.');
  return { ...earlier, [name.trim()]: value.trim() };
}

/** The options that every command has. */
export interface CommonFlags {
  dir?: string;
  json?: boolean;
}

/** Prints a job's result: one JSON document with `--json`, or else what `describe` makes of it. */
export async function present<Result>(
  command: Command,
  result: Result,
  describe: (result: Result) => Document,
): Promise<void> {
  if (command.optsWithGlobals<CommonFlags>().json) {
    process.stdout.write(`${JSON.stringify(result, null, 2)}\n`);
  } else {
    await print(describe(result));
  }
}

export async function print(document: Document, stream: NodeJS.WriteStream = process.stdout): Promise<void> {
  const { renderTerminal } = await import('../report/terminal.ts');
  const colour = Boolean(stream.isTTY && stream.hasColors());
  stream.write(renderTerminal(document, { colour, columns: stream.columns }));
}
