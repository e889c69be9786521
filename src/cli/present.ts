import type { Command } from 'commander';
import type { Document } from '../report/document.ts';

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
