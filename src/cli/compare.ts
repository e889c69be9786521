import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { InputError } from '../errors.ts';
import type { CompareOptions } from '../features/compare/prepare.ts';
import { addScaleFlags, type CallFlags, presentOrDryRun, withCalls } from './call-flags.ts';
import { type CommonFlags, defineCommand, numberFlag, present, repeatedFlag } from './command.ts';

interface Flags extends CallFlags, Pick<CompareOptions, 'require' | 'for' | 'exchangeRate' | 'waive'> {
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
    'Decide whether a candidate is really better: two variants, or two files of results',
    [
      'compare main.json pull-request.json',
      'compare results.csv --report verdict.html',
      'compare baseline multipack',
      'compare baseline first second third',
      'compare large small --for cost',
      'compare baseline fix --target "maden suyu"',
      'compare baseline@main baseline --require no-harm',
    ],
  )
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
    .option('--margin <share>', 'for files: the tolerated harm (default: 0.01)', numberFlag)
    .option('--waive <slice>', 'let this slice get worse; may be repeated', repeatedFlag)
    .addOption(
      new Option('--require <what>', 'exit with 1 unless this holds').choices([
        'adopt',
        'no-harm',
        'not-worse',
      ]),
    );

  addScaleFlags(command).action(async (baseline: string, candidates: [string], flags: Flags) => {
    const { dir = '.' } = command.optsWithGlobals<CommonFlags>();
    if ([baseline, ...candidates].some((name) => namesResults(name, dir)))
      return compareFiles(command, baseline, candidates, flags);
    refuse(
      flags,
      ['score', 'lowerIsBetter', 'margin'],
      'is for files of results. In a project, the set and mihenk.yaml say that',
    );
    if (candidates[0] === undefined)
      throw new InputError(`"${baseline}" is no file of results. To compare variants, name two.`);
    if (flags.report !== undefined) (await import('../features/report/report.ts')).endingOf(flags.report);
    const { compare, compareMany } = await import('../features/compare/compare.ts');
    const { describeComparison, describeComparisons } = await import('../features/compare/words.ts');
    const { repeats, target: targets, cases, require, exchangeRate, waive, shard, dryRun } = flags;
    const result = await withCalls(command, async (options) => {
      const asked = {
        ...options,
        baseline,
        repeats,
        targets,
        cases,
        require,
        exchangeRate,
        waive,
        for: flags.for,
      };
      if (shard !== undefined) {
        const { compareShard } = await import('../features/compare/estimate.ts');
        return compareShard({ ...asked, candidates, shard, dryRun });
      }
      if (dryRun)
        return (await import('../features/compare/estimate.ts')).estimateCompare({ ...asked, candidates });
      return candidates.length > 1
        ? compareMany({ ...asked, candidates })
        : compare({ ...asked, candidate: candidates[0] });
    });
    await presentOrDryRun<Exclude<typeof result, { dryRun: true } | { shard: object }>>(
      command,
      result,
      (judged) => ('comparisons' in judged ? describeComparisons(judged) : describeComparison(judged)),
    );
    const all =
      'dryRun' in result || 'shard' in result ? [] : 'comparisons' in result ? result.comparisons : [result];
    if (all.length > 0 && flags.report !== undefined)
      await (await import('../features/report/report.ts')).report({ dir, file: flags.report });
    if (all.some(({ met }) => met === false)) process.exitCode = 1;
  });
}

/** A project's variant may share its name with a folder, so inside a project a path needs an ending or a slash. */
function namesResults(name: string, dir: string): boolean {
  const [path = ''] = name.split('#');
  if (/\.(jsonl?|ndjson|eval|[ct]sv|xlsx)$/i.test(path)) return true;
  return existsSync(resolve(dir, path)) && (/[/\\]/.test(path) || !existsSync(resolve(dir, 'mihenk.yaml')));
}

function refuse(flags: object, names: string[], why: string): void {
  const given = names.find((name) => flags[name as keyof typeof flags] !== undefined);
  if (given)
    throw new InputError(`--${given.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} ${why}.`);
}

async function compareFiles(
  command: Command,
  baseline: string,
  candidates: string[],
  flags: Flags,
): Promise<void> {
  refuse(
    flags,
    ['repeats', 'target', 'cases', 'exchangeRate', 'shard', 'dryRun', 'batch'],
    'is for variants that can be run, not for files of results',
  );
  const { compareResults, describeResults } = await import('../features/compare/results-report.ts');
  const result = await compareResults({ ...command.optsWithGlobals(), baseline, candidates });
  const next = {
    type: 'text',
    tone: 'quiet',
    text: flags.report
      ? `Wrote ${flags.report}.`
      : 'To see the cases side by side, add --report verdict.html.',
  } as const;
  await present(command, result, () => [...describeResults(result), next]);
  if ((result.comparisons ?? [result]).some(({ met }) => met === false)) process.exitCode = 1;
}
