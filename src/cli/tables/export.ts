import type { Command } from 'commander';
import { defineCommand } from '../define.ts';
import { present } from '../present.ts';

export function exportCommand(program: Command): void {
  defineCommand(program, 'export <file>', 'write the set as .csv, .tsv, .xlsx, .jsonl or .qrels', [
    'export set.xlsx',
    'export labels.qrels',
  ]).action(async (file: string, _flags, command: Command) => {
    const { exportTable } = await import('../../jobs/tables/export-table.ts');
    const { describeExport } = await import('../../report/tables/export.ts');
    await present(command, await exportTable({ ...command.optsWithGlobals(), file }), describeExport);
  });
}
