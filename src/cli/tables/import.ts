import type { Command } from 'commander';
import { defineCommand, numberFlag, repeatedFlag } from '../define.ts';
import { present } from '../present.ts';
import { pairFlag } from './pair-flag.ts';

export function importCommand(program: Command): void {
  defineCommand(program, 'import <file>', 'add a CSV, TSV, xlsx, JSON Lines or qrels file to the set', [
    'import labels.csv',
    'import judgments.qrels --accept-from 2 --catalog products.csv',
    'import etiketler.csv --encoding windows-1254 --language tr',
    'import export.xlsx --column id=article --overwrite',
  ])
    .option('--accept-from <grade>', 'the lowest grade that counts as an accept', numberFlag)
    .option('--catalog <file>', 'a table of products by id, for names and prices')
    .option('--encoding <name>', 'such as windows-1254 or utf-16le (default: utf-8)')
    .option('--catalog-encoding <name>', 'the same for the catalogue')
    .option('--language <code>', "the set's language, such as tr")
    .option('--decimal <mark>', 'point or comma, when a price such as 1.249 could be read both ways')
    .option(
      '--column <name=header>',
      'read a header as query, id, name, price, label, group or split',
      pairFlag,
    )
    .option('--ignore <header>', 'leave a column out', repeatedFlag)
    .option('--sheet <name>', 'the sheet of a workbook')
    .option('--kind <kind>', 'select or answer, when the header could be either')
    .option('--overwrite', 'let the file replace labels that the set has')
    .action(async (file: string, _flags, command: Command) => {
      const { importTable } = await import('../../jobs/tables/import-table.ts');
      const { describeImport } = await import('../../report/tables/import.ts');
      const { column: columns, ...flags } = command.optsWithGlobals();
      await present(command, await importTable({ ...flags, file, columns }), describeImport);
    });
}
