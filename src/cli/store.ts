import type { Command } from 'commander';
import { type CommonFlags, defineCommand, present } from './command.ts';

const describers = () => import('../features/store/words.ts');

export function addStore(program: Command): void {
  const store = program
    .command('store')
    .description('The stored replies: merge, export, prune')
    .addHelpText(
      'after',
      '\nExamples:\n  mihenk store merge shards/*/replies.db\n  mihenk store prune --dry-run',
    );
  for (const add of [addMerge, addExport, addPrune]) add(store);
}

function addMerge(store: Command): void {
  const command = defineCommand(
    store,
    'merge <files...>',
    "Add the replies of shards' stores or of an export",
    ['store merge shards/*/replies.db'],
  );
  command.action(async (files: string[]) => {
    const { mergeStores } = await import('../features/store/merge.ts');
    const merged = mergeStores({ ...command.optsWithGlobals<CommonFlags>(), files });
    await present(command, merged, (await describers()).describeMerge);
  });
}

function addExport(store: Command): void {
  const summary = "Write the replies behind the ledger's verdicts and sweeps, for a teammate";
  const command = defineCommand(store, 'export <file>', summary, ['store export replies.db']);
  command.action(async (file: string) => {
    const { exportStore } = await import('../features/store/export.ts');
    const exported = exportStore({ ...command.optsWithGlobals<CommonFlags>(), file });
    await present(command, exported, (await describers()).describeStoreExport);
  });
}

function addPrune(store: Command): void {
  const summary = "Delete the replies that neither the ledger nor today's variants use";
  const command = defineCommand(store, 'prune', summary, ['store prune --dry-run', 'store prune'])
    .option('--ledger-only', "also delete what today's variants and graders would still use")
    .option('--dry-run', 'count what would go, and delete nothing');
  command.action(async () => {
    const { pruneStore } = await import('../features/store/prune.ts');
    const flags = command.optsWithGlobals<CommonFlags & { ledgerOnly?: boolean }>();
    await present(command, await pruneStore(flags), (await describers()).describePrune);
  });
}
