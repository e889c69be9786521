import { type Command, InvalidArgumentError } from 'commander';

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
