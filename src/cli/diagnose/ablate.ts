import type { Command } from 'commander';
import { addCallFlags, type CallFlags, presentOrDryRun, withCalls } from '../call-flags.ts';
import { defineCommand, numberFlag } from '../define.ts';
import { print } from '../present.ts';

export function addAblate(program: Command): void {
  const command = defineCommand(
    program,
    'ablate <variant>',
    'Leave out each rule in turn, to see which earn their place',
    ['ablate baseline --dry-run', 'ablate baseline'],
  ).option('--repeats <n>', 'fix the repeats (default: as few as each rule needs)', numberFlag);

  addCallFlags(command).action(
    async (variant: string, { repeats, dryRun }: CallFlags & { repeats?: number }) => {
      const { ablate, estimateAblate } = await import('../../jobs/diagnose/ablate.ts');
      const { describeAblation, describeAblationPrice } = await import('../../report/diagnose/ablate.ts');
      const result = await withCalls(command, async (options) =>
        (dryRun ? estimateAblate : ablate)({
          ...{ ...options, variant, repeats },
          onPlan: (plan) => print(describeAblationPrice(plan), process.stderr),
        }),
      );
      await presentOrDryRun(command, result, describeAblation);
    },
  );
}
