import { type Command, Option } from 'commander';
import type { CompareOptions } from '../jobs/compare/prepare.ts';
import { addScaleFlags, type CallFlags, presentOrDryRun, withCalls } from './call-flags.ts';
import { defineCommand, numberFlag, repeatedFlag } from './command.ts';

interface Flags extends CallFlags, Pick<CompareOptions, 'require' | 'for' | 'exchangeRate' | 'waive'> {
  repeats?: number;
  target?: string[];
  cases?: string[];
}

export function addCompare(program: Command): void {
  const command = defineCommand(
    program,
    'compare <baseline> <candidates...>',
    'Decide whether a candidate is really better',
    [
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
    .option('--waive <slice>', 'let this slice get worse; may be repeated', repeatedFlag)
    .addOption(
      new Option('--require <what>', 'exit with 1 unless this holds').choices([
        'adopt',
        'no-harm',
        'not-worse',
      ]),
    );

  addScaleFlags(command).action(async (baseline: string, candidates: [string], flags: Flags) => {
    const { compare, compareMany } = await import('../jobs/compare/compare.ts');
    const { describeComparison, describeComparisons } = await import('../report/verdict/document.ts');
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
        const { compareShard } = await import('../jobs/compare/estimate.ts');
        return compareShard({ ...asked, candidates, shard, dryRun });
      }
      if (dryRun)
        return (await import('../jobs/compare/estimate.ts')).estimateCompare({ ...asked, candidates });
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
    if (all.some(({ met }) => met === false)) process.exitCode = 1;
  });
}
