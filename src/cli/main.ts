import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import type { Place } from '../errors.ts';
import { IncompleteError, InputError, messageOf } from '../errors.ts';
import { addCompare } from './compare.ts';
import { addAblate, addAudit, addExplain, addHistory } from './diagnose.ts';
import { addHoldout } from './holdout.ts';
import { addImprove } from './improve.ts';
import { addInit } from './init.ts';
import { addGroup, addLabel, addPolicies, addSplit } from './labelling.ts';
import { addCheck, addRun, addSweep } from './measure.ts';
import { addReview } from './review.ts';
import { addComment, addMerge, addReport, addView } from './share.ts';
import { addStore } from './store.ts';
import { addExport, addFreeze, addImport } from './tables.ts';

const program = new Command('mihenk')
  .description(manifest.description)
  .version(manifest.version)
  .option('-C, --dir <folder>', "the project's folder (default: the current one)")
  .addHelpText(
    'before',
    `Start with what you have:
  mihenk compare old.md new.md --on cases.csv --model openai:gpt-5-mini
                                        two prompts, and a table of inputs and right answers
  mihenk compare old.json new.json      results from promptfoo, Inspect, lm-eval or a table
  mihenk init; mihenk import cases.csv  a table of inputs, with or without the right answers
  mihenk compare baseline candidate     then: is the second prompt really better?
`,
  )
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();

const GROUPS = {
  'Decide what to ship:': [addCompare, addReview, addImprove],
  'Set up:': [addInit, addImport, addSplit, addCheck],
  'Find out why:': [addExplain, addAudit, addRun, addSweep, addHistory, addAblate],
  'Label a product search:': [addFreeze, addGroup, addLabel, addPolicies],
  'Protect the holdout:': [addHoldout],
  'Share:': [addView, addReport, addComment, addExport, addMerge, addStore],
};
for (const [heading, commands] of Object.entries(GROUPS)) {
  program.commandsGroup(heading);
  for (const add of commands) add(program);
}

// The user's parsers, checks and modules run in this process. What they log must stay out of --json.
globalThis.console = new console.Console(process.stderr);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

async function fail(error: unknown): Promise<void> {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    if (error.exitCode !== 0) printAsJson(error.message.replace(/^error: /, ''));
    return;
  }
  const { printable } = await import('../report/terminal.ts');
  const expected = error instanceof InputError || error instanceof IncompleteError;
  const detail = !expected && process.env.MIHENK_DEBUG && error instanceof Error ? error.stack : undefined;
  process.stderr.write(`mihenk: ${printable(detail ?? messageOf(error))}\n`);
  printAsJson(messageOf(error), error instanceof InputError ? error.place : undefined);
  process.exitCode = error instanceof IncompleteError ? 3 : 2;
}

/** A program that asked for JSON gets one document whatever happens. The flags may not have been parsed, so it looks for itself. */
function printAsJson(message: string, place?: Place): void {
  const end = process.argv.indexOf('--');
  if (!process.argv.slice(2, end < 0 ? undefined : end).includes('--json')) return;
  process.stdout.write(`${JSON.stringify({ error: { message, place } }, null, 2)}\n`);
}

// Node would exit with 1, which a CI gate reads as a verdict. The user's code can throw from a timer.
process.on('uncaughtException', (error) => {
  const frame = /^\s+at (.*)/m.exec(error?.stack ?? '')?.[1];
  const message = `An error was thrown outside any call${frame ? `, at ${frame}` : ''}: ${messageOf(error)}`;
  void fail(new IncompleteError(`${message}\nThe replies so far are stored.`)).then(() => process.exit());
});

program.hook('preAction', async () => (await import('./tune-v8.ts')).tuneV8());
program.parseAsync().catch(fail);
