import type { Command } from 'commander';
import { addScaleFlags, type CallFlags, presentOrDryRun, withCalls } from '../call-flags.ts';
import { defineCommand, numberFlag } from '../define.ts';

export function addRun(program: Command): void {
  const command = defineCommand(program, 'run <variant>', 'Measure one variant as it ships', [
    'run baseline',
    'run baseline --repeats 5 --dry-run',
  ]).option('--repeats <n>', 'independent samples of each case (default: 3)', numberFlag);

  addScaleFlags(command).action(
    async (variant: string, { repeats, dryRun, shard }: CallFlags & { repeats?: number }) => {
      const { run, runShard, estimateRun } = await import('../../jobs/run.ts');
      const { describeRun } = await import('../../report/measure/summary.ts');
      const result = await withCalls(command, async (options) =>
        shard === undefined
          ? (dryRun ? estimateRun : run)({ ...options, variant, repeats })
          : runShard({ ...options, variant, repeats, shard, dryRun }),
      );
      await presentOrDryRun(command, result, describeRun);
    },
  );
}
