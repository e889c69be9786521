import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { InputError } from '../errors.ts';
import type { CompareManyResult, CompareResult } from '../features/compare/compare.ts';
import type { CompareOptions, TableOfCases } from '../features/compare/options.ts';
import type { ResultsVerdict } from '../features/compare/results.ts';
import type { DryRun } from '../project/session.ts';
import type { ShardResult } from '../project/shard.ts';
import { addScaleFlags, type CallFlags, presentOrDryRun, withCalls } from './call-flags.ts';
import { type CommonFlags, defineCommand, numberFlag, pairFlag, repeatedFlag } from './command.ts';

interface Flags
  extends CallFlags,
    Omit<TableOfCases, 'columns'>,
    Pick<CompareOptions, 'require' | 'for' | 'exchangeRate' | 'waive' | 'model' | 'prompt' | 'baseUrl'> {
  on?: string;
  column?: Record<string, string>;
  repeats?: number;
  target?: string[];
  cases?: string[];
  score?: string;
  lowerIsBetter?: boolean;
  margin?: number;
  report?: string;
}

export function addCompare(program: Command): void {
  const command = defineCommand(
    program,
    'compare <baseline> [candidates...]',
    'Decide whether a candidate is really better: two prompts, models, variants or files of results',
    [
      'compare old.md new.md --on cases.csv --model openai:gpt-5-mini',
      'compare openai:gpt-5 openai:gpt-5-mini --on cases.csv --prompt prompt.md --for cost',
      'compare main.json pull-request.json',
      'compare results.csv --report verdict.html',
      'compare baseline multipack',
      'compare baseline first second third',
      'compare large small --for cost',
      'compare baseline fix --target "maden suyu"',
      'compare baseline@main baseline --require no-harm',
    ],
  )
    .option('--on <table>', 'a table of inputs and right answers to run on, with no project')
    .option('--model <name>', 'the model for sides that are prompts, such as openai:gpt-5-mini')
    .option('--prompt <file>', 'the prompt for sides that are models')
    .option('--base-url <url>', "those models' server")
    .option(
      '--column <name=header>',
      "for --on: a column's header, such as expected=team; may be repeated",
      pairFlag,
    )
    .option('--ignore <header>', 'for --on: a column to leave out; may be repeated', repeatedFlag)
    .option('--encoding <name>', "for --on: the table's encoding (default: utf-8)")
    .option('--sheet <name>', 'for --on: the sheet of a workbook')
    .addOption(new Option('--kind <kind>', 'for --on: what its rows are').choices(['select', 'answer']))
    .option('--repeats <n>', 'fix the repeats (default: as few as the verdict needs)', numberFlag)
    .option('--target <query>', 'a case that the change is meant to fix; may be repeated', repeatedFlag)
    .option('--cases <query>', 'probe only this case; may be repeated', repeatedFlag)
    .option('--exchange-rate <n>', 'how many misses one false accept costs', numberFlag)
    .addOption(
      new Option('--for <saving>', 'ask whether it is as good, and cheaper or faster').choices([
        'cost',
        'latency',
      ]),
    )
    .option('--report <file>', 'also write the verdict as .html, .md or JUnit .xml')
    .option('--score <name>', 'for files: the score to compare (default: the first)')
    .option('--lower-is-better', 'for files: the score is a loss or a count of errors')
    .option('--margin <share>', 'for files and --on: the tolerated harm (default: 0.01)', numberFlag)
    .option('--waive <slice>', 'let this slice get worse; may be repeated', repeatedFlag)
    .addOption(
      new Option('--require <what>', 'exit with 1 unless this holds').choices([
        'adopt',
        'no-harm',
        'not-worse',
      ]),
    );

  addScaleFlags(command).action(async (baseline: string, candidates: string[], flags: Flags) => {
    const { dir = '.' } = command.optsWithGlobals<CommonFlags>();
    const runsSides = [flags.on, flags.model, flags.prompt, flags.baseUrl].some((flag) => flag !== undefined);
    const isFiles = !runsSides && [baseline, ...candidates].some((name) => namesResults(name, dir));
    const result = await (isFiles ? compareFiles : compareLive)(command, baseline, candidates, flags);
    const { describeCompared } = await import('../features/compare/words.ts');
    await presentOrDryRun<Compared>(command, result, (compared) => [
      ...describeCompared(compared),
      ...(flags.report ? [{ type: 'text', tone: 'quiet', text: `Wrote ${flags.report}.` } as const] : []),
    ]);
    const { failsRequirement } = await import('../verdict/decide.ts');
    if ('met' in result && failsRequirement(result)) process.exitCode = 1;
  });
}

type Compared = CompareResult | CompareManyResult | ResultsVerdict;

/** A project's variant may share its name with a folder, so inside a project a path needs an ending or a slash. */
function namesResults(name: string, dir: string): boolean {
  const [path = ''] = name.split('#');
  if (/\.(jsonl?|ndjson|eval|[ct]sv|xlsx)$/i.test(path)) return true;
  // A prompt or a module is something to run.
  if (/\.(md|liquid|prompt|[cm]?[jt]s)$/i.test(path)) return false;
  return existsSync(resolve(dir, path)) && (/[/\\]/.test(path) || !existsSync(resolve(dir, 'mihenk.yaml')));
}

function refuse(flags: Flags, names: (keyof Flags)[], why: string): void {
  const given = names.find((name) => flags[name] !== undefined);
  if (given)
    throw new InputError(`--${given.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} ${why}.`);
}

async function compareLive(
  command: Command,
  baseline: string,
  candidates: string[],
  flags: Flags,
): Promise<Compared | DryRun | ShardResult> {
  refuse(
    flags,
    ['score', 'lowerIsBetter'],
    'is for files of results. Elsewhere, the cases and their checks say that',
  );
  if (flags.on !== undefined) refuse(flags, ['cases'], "probes a project's set, so it cannot go with --on");
  const [candidate, second] = candidates;
  if (candidate === undefined)
    throw new InputError(`"${baseline}" is no file of results. To compare variants, name two.`);

  const { compare, compareMany } = await import('../features/compare/compare.ts');
  const { on, cases, target: targets, column: columns, shard, dryRun, ...rest } = flags;
  return withCalls(command, async (options) => {
    const asked = { ...rest, ...options, baseline, cases: on ?? cases, targets, columns };
    if (shard === undefined && !dryRun)
      return second === undefined ? compare({ ...asked, candidate }) : compareMany({ ...asked, candidates });
    const { compareShard, estimateCompare } = await import('../features/compare/estimate.ts');
    return shard === undefined
      ? estimateCompare({ ...asked, candidates })
      : compareShard({ ...asked, candidates, shard, dryRun });
  });
}

async function compareFiles(
  command: Command,
  baseline: string,
  candidates: string[],
  flags: Flags,
): Promise<Compared> {
  refuse(
    flags,
    [
      'repeats',
      'target',
      'cases',
      'column',
      'ignore',
      'encoding',
      'sheet',
      'kind',
      'exchangeRate',
      'shard',
      'dryRun',
      'batch',
    ],
    'is for variants that can be run, not for files of results',
  );
  const { compareResults } = await import('../features/compare/results.ts');
  return compareResults({ ...command.optsWithGlobals(), baseline, candidates });
}
