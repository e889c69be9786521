import type { Command } from 'commander';
import { addScaleFlags, type CallFlags, presentOrDryRun, withCalls } from './call-flags.ts';
import { type CommonFlags, defineCommand, numberFlag, present } from './command.ts';

export function addCheck(program: Command): void {
  const command = defineCommand(
    program,
    'check',
    'Validate the project and the holdout guard; calls no model',
    ['check'],
  );
  command.action(async () => {
    const { check } = await import('../features/check/check.ts');
    const { describeCheck } = await import('../features/check/words.ts');
    await present(command, await check(command.optsWithGlobals<CommonFlags>()), describeCheck);
  });
}

export function addRun(program: Command): void {
  const command = defineCommand(program, 'run <variant>', 'Measure one variant as it ships', [
    'run baseline',
    'run baseline --repeats 5 --dry-run',
  ]).option('--repeats <n>', 'independent samples of each case (default: 3)', numberFlag);

  addScaleFlags(command).action(
    async (variant: string, { repeats, dryRun, shard }: CallFlags & { repeats?: number }) => {
      const { run, runShard, estimateRun } = await import('../features/run/run.ts');
      const { describeRun } = await import('../features/run/words.ts');
      const result = await withCalls(command, async (options) =>
        shard === undefined
          ? (dryRun ? estimateRun : run)({ ...options, variant, repeats })
          : runShard({ ...options, variant, repeats, shard, dryRun }),
      );
      await presentOrDryRun(command, result, describeRun);
    },
  );
}

interface Flags extends CallFlags {
  temperature?: number[];
  maxTokens?: number[];
  chunkSize?: number[];
  repeats?: number;
}

const listFlag = (text: string, earlier: number[] = []) => [
  ...earlier,
  ...text
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(numberFlag),
];

export function addSweep(program: Command): void {
  const command = defineCommand(
    program,
    'sweep <variant>',
    'Show what temperature, output limit or chunk size costs',
    [
      'sweep baseline --max-tokens 4,6,7,8,12',
      'sweep baseline --temperature 0,0.5,1 --chunk-size 10,30 --repeats 2',
    ],
  )
    .option('--temperature <list>', 'temperatures to try', listFlag)
    .option('--max-tokens <list>', 'output limits to try', listFlag)
    .option('--chunk-size <list>', 'candidates a call to try', listFlag)
    .option('--repeats <n>', 'independent samples of each case (default: 3)', numberFlag);

  addScaleFlags(command).action(async (variant: string, flags: Flags) => {
    const { sweep, sweepShard, estimateSweep } = await import('../features/sweep/sweep.ts');
    const { describeSweep } = await import('../features/sweep/words.ts');
    const { shard, dryRun, ...lists } = flags;
    const result = await withCalls(command, async (options) =>
      shard === undefined
        ? (dryRun ? estimateSweep : sweep)({ ...lists, ...options, variant })
        : sweepShard({ ...lists, ...options, variant, shard, dryRun }),
    );
    await presentOrDryRun(command, result, describeSweep);
  });
}
