import { type Command, Option } from 'commander';
import { addCallFlags, type CallFlags, presentOrDryRun, withCalls } from '../call-flags.ts';
import { defineCommand, numberFlag } from '../define.ts';

interface Flags extends CallFlags {
  against?: string;
  raw?: boolean;
  all?: boolean;
  repeats?: number;
  asShipped?: boolean;
  generalRules?: boolean;
}

export function addExplain(program: Command): void {
  const command = defineCommand(program, 'explain <variant> [query]', "Sort a variant's errors into causes", [
    'explain baseline',
    'explain baseline "maden suyu" --raw',
    'explain multipack --against baseline',
  ])
    .option('--against <variant>', 'show the difference from this variant, product by product')
    .option('--raw', "show the named case's exact prompt and raw replies")
    .option('--all', 'list every cause and product')
    .option('--repeats <n>', 'repeats to pool (default: those that are stored)', numberFlag)
    .option('--as-shipped', 'with the policies in (default: whichever is stored)')
    .addOption(new Option('--general-rules', 'with the policies left out').conflicts('asShipped'));

  addCallFlags(command).action(async (variant: string, query: string | undefined, flags: Flags) => {
    const { explain, estimateExplain } = await import('../../jobs/diagnose/explain.ts');
    const { describeExplanation } = await import('../../report/diagnose/explain.ts');
    const { against, raw, repeats, all, dryRun } = flags;
    const measured = flags.asShipped ? 'as-shipped' : flags.generalRules ? 'general-rules' : undefined;
    const result = await withCalls(command, async (options) =>
      (dryRun ? estimateExplain : explain)({ ...options, variant, query, against, raw, repeats, measured }),
    );
    await presentOrDryRun<Exclude<typeof result, { dryRun: true }>>(command, result, (found) =>
      describeExplanation(found, all),
    );
  });
}
