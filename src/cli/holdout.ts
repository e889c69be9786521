import type { Command } from 'commander';
import {
  addCallFlags,
  askYesNo,
  type CallFlags,
  isInteractive,
  presentOrDryRun,
  withCalls,
} from './call-flags.ts';
import { type CommonFlags, defineCommand, present } from './command.ts';

const describers = () => import('../features/holdout/words.ts');

export function addHoldout(program: Command): void {
  const holdout = program
    .command('holdout')
    .description('The only ways to the held-out cases: confirm, gap, burn, waive, status')
    .addHelpText(
      'after',
      '\nExamples:\n  mihenk holdout status\n  mihenk holdout confirm baseline lookalikes',
    );
  for (const add of [addConfirm, addGap, addBurn, addWaive, addStatus]) add(holdout);
}

function addConfirm(holdout: Command): void {
  const summary = 'Check an adopted candidate; answers in one word and spends a look';
  const command = defineCommand(holdout, 'confirm <baseline> <candidate>', summary, [
    'holdout confirm baseline lookalikes',
  ]);
  addCallFlags(command).action(async (baseline: string, candidate: string, { dryRun }: CallFlags) => {
    const { confirmHoldout, estimateConfirm } = await import('../features/holdout/confirm.ts');
    const answer = await withCalls(command, async (options) =>
      (dryRun ? estimateConfirm : confirmHoldout)({ ...options, baseline, candidate }),
    );
    await presentOrDryRun(command, answer, (await describers()).describeConfirmation);
    if ('result' in answer && answer.result === 'contradicted') process.exitCode = 1;
  });
}

function addGap(holdout: Command): void {
  const summary = "Set one variant's holdout totals beside its train totals; spends a look";
  const command = defineCommand(holdout, 'gap <variant>', summary, ['holdout gap baseline']).option(
    '--spend',
    'allow totals for a second variant, which uses up the holdout',
  );
  addCallFlags(command).action(async (variant: string, flags: CallFlags & { spend?: boolean }) => {
    const { holdoutGap, estimateGap } = await import('../features/holdout/gap.ts');
    const ask = () =>
      askYesNo('Totals for a second variant are a comparison, and use up the holdout. Go ahead?');
    const spend = flags.spend ?? (isInteractive() && ask);
    const gap = await withCalls(command, async (options) =>
      (flags.dryRun ? estimateGap : holdoutGap)({ ...options, variant, spend }),
    );
    await presentOrDryRun(command, gap, (await describers()).describeGap);
  });
}

function addBurn(holdout: Command): void {
  const command = defineCommand(
    holdout,
    'burn <query>',
    'Give up a holdout case for good, to see its results',
    ['holdout burn "maden suyu" --reason "shoppers complain about it"'],
  ).option('--reason <text>', 'why, for the ledger');
  command.action(async (query: string) => {
    const { burnHoldout } = await import('../features/holdout/status.ts');
    const burned = await burnHoldout({ ...command.optsWithGlobals<CommonFlags>(), query });
    await present(command, burned, (await describers()).describeBurn);
  });
}

function addWaive(holdout: Command): void {
  const command = defineCommand(
    holdout,
    'waive <file:line>',
    'Allow a line that names a holdout case by chance',
    ['holdout waive prompts/a.md:3 --reason "monitor is a verb here"'],
  ).requiredOption('--reason <text>', 'why, for the ledger');
  command.action(async (line: string) => {
    const { waiveLine } = await import('../features/holdout/status.ts');
    await present(
      command,
      waiveLine({ ...command.optsWithGlobals<CommonFlags & { reason: string }>(), line }),
      ({ text }) => [{ type: 'text', text: `The guard now passes this line, until it is reworded: ${text}` }],
    );
  });
}

function addStatus(holdout: Command): void {
  const command = defineCommand(holdout, 'status', 'Show the looks taken and left', ['holdout status']);
  command.action(async () => {
    const { holdoutStatus } = await import('../features/holdout/status.ts');
    const status = holdoutStatus(command.optsWithGlobals<CommonFlags>());
    await present(command, status, (await describers()).describeHoldoutStatus);
  });
}
