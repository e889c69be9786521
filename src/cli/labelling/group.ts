import type { Command } from 'commander';
import { addCallFlags, presentOrDryRun, withCalls } from '../call-flags.ts';
import { defineCommand, numberFlag } from '../define.ts';

export function groupCommand(program: Command): void {
  const command = defineCommand(
    program,
    'group [queries...]',
    "Split each case's products into lettered groups",
    ['group', 'group yoğurt --redo --groups 12', 'group --model openai:gpt-5-mini --dry-run'],
  )
    .option('--groups <n>', 'the most kinds in a case; facets add to it (default: 8)', numberFlag)
    .option('--redo', 'also regroup the groups that have no answer yet, under new letters')
    .option('--model <name>', "group with this model, or with this variant's (default: offline)")
    .option('--base-url <url>', "the model's address");
  addCallFlags(command).action(async (cases: string[]) => {
    const { estimateGroup, group } = await import('../../jobs/labelling/group.ts');
    const { describeGroup } = await import('../../report/labelling/group.ts');
    const { dryRun, ...flags } = command.optsWithGlobals();
    const job = dryRun ? estimateGroup : group;
    // Offline there is nothing to keep, so Ctrl-C should stop it at once.
    const result = flags.model
      ? await withCalls<Awaited<ReturnType<typeof job>>>(command, (calls) =>
          job({ ...flags, ...calls, cases }),
        )
      : await job({ ...flags, cases });
    await presentOrDryRun(command, result, (done) => describeGroup(done, cases.length > 0));
  });
}
