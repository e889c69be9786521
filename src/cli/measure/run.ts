import type { Command } from 'commander';
import { addCallFlags, type CallFlags, presentOrDryRun, withCalls } from '../call-flags.ts';
import { defineCommand, numberFlag } from '../define.ts';

export function addRun(program: Command): void {
  const command = defineCommand(program, 'run <variant>', 'Measure one variant as it ships', [
    'run baseline',
    'run baseline --repeats 5 --dry-run',
  ]).option('--repeats <n>', 'independent samples of each case (default: 3)', numberFlag);

  addCallFlags(command).action(
    async (variant: string, { repeats, dryRun }: CallFlags & { repeats?: number }) => {
      const { run, estimateRun } = await import('../../jobs/run.ts');
      const { describeRun } = await import('../../report/measure/summary.ts');
      const result = await withCalls(command, async (options) =>
        (dryRun ? estimateRun : run)({ ...options, variant, repeats }),
      );
      await presentOrDryRun(command, result, describeRun);
    },
  );
}
