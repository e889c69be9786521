import { type Command, Option } from 'commander';
import { addCallFlags, type CallFlags, presentOrDryRun, withCalls } from './call-flags.ts';
import { type CommonFlags, defineCommand, numberFlag, present, print } from './command.ts';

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
    const { explain, estimateExplain } = await import('../features/explain/explain.ts');
    const { describeExplanation } = await import('../features/explain/words.ts');
    const { against, raw, repeats, all, dryRun } = flags;
    const measured = flags.asShipped ? 'as-shipped' : flags.generalRules ? 'general-rules' : undefined;
    const result = await withCalls(command, async (options) =>
      (dryRun ? estimateExplain : explain)({ ...options, variant, query, against, raw, repeats, measured }),
    );
    await presentOrDryRun<Exclude<typeof result, { dryRun: true }>>(command, result, (explanation) =>
      describeExplanation(explanation, all),
    );
  });
}

export function addAudit(program: Command): void {
  const command = defineCommand(program, 'audit', 'Find inconsistent and doubtful labels; no model call', [
    'audit',
    'audit --all',
  ]).option('--all', 'list every finding, not only the first few');

  command.action(async ({ all }: { all?: boolean }) => {
    const { audit } = await import('../features/audit/audit.ts');
    const { describeAudit } = await import('../features/audit/words.ts');
    const result = await audit({ dir: command.optsWithGlobals<CommonFlags>().dir });
    await present(command, result, () => describeAudit(result, all ? Infinity : undefined));
  });
}

export function addHistory(program: Command): void {
  const command = defineCommand(
    program,
    'history [id]',
    "Score past verdicts again under today's labels; no model call",
    ['history', 'history 3fK9aQx1Zb'],
  );

  command.action(async (id: string | undefined) => {
    const { history } = await import('../features/history/history.ts');
    const { describeHistory } = await import('../features/history/words.ts');
    await present(
      command,
      await history({ dir: command.optsWithGlobals<CommonFlags>().dir, id }),
      describeHistory,
    );
  });
}

export function addAblate(program: Command): void {
  const command = defineCommand(
    program,
    'ablate <variant>',
    'Leave out each rule in turn, to see which earn their place',
    ['ablate baseline --dry-run', 'ablate baseline'],
  ).option('--repeats <n>', 'fix the repeats (default: as few as each rule needs)', numberFlag);

  addCallFlags(command).action(
    async (variant: string, { repeats, dryRun }: CallFlags & { repeats?: number }) => {
      const { ablate, estimateAblate } = await import('../features/ablate/ablate.ts');
      const { describeAblation, describeAblationPrice } = await import('../features/ablate/words.ts');
      const result = await withCalls(command, async (options) =>
        (dryRun ? estimateAblate : ablate)({
          ...options,
          variant,
          repeats,
          onPlan: (plan) => print(describeAblationPrice(plan), process.stderr),
        }),
      );
      await presentOrDryRun(command, result, describeAblation);
    },
  );
}
