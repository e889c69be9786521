import type { Command } from 'commander';
import { InputError } from '../errors.ts';
import { defineCommand, numberFlag, pairFlag, present, repeatedFlag } from './command.ts';

export function addImport(program: Command): void {
  defineCommand(program, 'import <file>', 'Add a CSV, TSV, xlsx, JSON Lines or qrels file to the set', [
    'import labels.csv',
    'import judgments.qrels --accept-from 2 --catalog products.csv',
    'import etiketler.csv --encoding windows-1254 --language tr',
    'import export.xlsx --column id=article --overwrite',
  ])
    .option('--accept-from <grade>', 'the lowest grade that counts as an accept', numberFlag)
    .option(
      '--accept <words>',
      'the labels that count as an accept, such as Exact,Partial',
      (text, earlier: string[] = []) => [...earlier, ...text.split(/\s*,\s*/)],
    )
    .option('--catalog <file>', 'a table of products by id, for names and prices')
    .option('--encoding <name>', 'such as windows-1254 or utf-16le (default: utf-8)')
    .option('--catalog-encoding <name>', 'the same for the catalogue')
    .option('--language <code>', "the set's language, such as tr")
    .option('--decimal <mark>', 'point or comma, when a price such as 1.249 could be read both ways')
    .option(
      '--column <name=header>',
      'read a header as query, id, name, price, label, group, split or expected',
      pairFlag,
    )
    .option('--ignore <header>', 'leave a column out', repeatedFlag)
    .option('--sheet <name>', 'the sheet of a workbook')
    .option('--kind <kind>', 'select or answer, when the header could be either')
    .option('--overwrite', 'let the file replace labels that the set has')
    .action(async (file: string, _flags, command: Command) => {
      const { importTable } = await import('../features/import/import-table.ts');
      const { describeImport } = await import('../features/import/words.ts');
      const { column: columns, ...flags } = command.optsWithGlobals();
      await present(command, await importTable({ ...flags, file, columns }), describeImport);
    });
}

export function addExport(program: Command): void {
  defineCommand(program, 'export <file>', 'Write the set as .csv, .tsv, .xlsx, .jsonl or .qrels', [
    'export set.xlsx',
    'export labels.qrels',
  ]).action(async (file: string, _flags, command: Command) => {
    const { exportTable } = await import('../features/export/export-table.ts');
    const { describeExport } = await import('../features/export/words.ts');
    await present(command, await exportTable({ ...command.optsWithGlobals(), file }), describeExport);
  });
}

export function addFreeze(program: Command): void {
  defineCommand(program, 'freeze [terms]', "Fetch each term's candidates from your search into the set", [
    'freeze terms.txt --catalog products.csv',
    "freeze terms.txt --url 'https://shop.example/search?q={{query}}' --header 'Authorization: Bearer $SHOP_KEY'",
    'freeze terms.txt --module search.ts --context store=kadikoy',
    'freeze --refresh',
  ])
    .option('--refresh', 'search again for cases that the set has, keeping labels by product id')
    .option(
      '--url <template>',
      'a search API, with {{query}} and, to page, {{page}}, {{offset}} or {{cursor}}',
    )
    .option('--body <template>', 'JSON or form text to POST')
    .option('--header <name: value>', 'an HTTP header; $NAME is read from the environment', repeatedFlag)
    .option('--results <path>', 'where a reply has its list, such as data.items')
    .option('--next <path>', "where a reply has the next page's address or cursor")
    .option('--first-page <n>', 'the number of the first page (default: 1)', numberFlag)
    .option('--module <file>', 'a function from a term to its products')
    .option('--catalog <file>', 'a table of products to search')
    .option('--field <name=path>', "where a product's id, name, price or another field is", pairFlag)
    .option('--context <name=value>', 'a fact to save with each case, such as the store', pairFlag)
    .option('--limit <n>', 'the most candidates a term (default: 100)', numberFlag)
    .option('--decimal <mark>', 'point or comma, when a price such as 1.249 could be read both ways')
    .option('--encoding <name>', 'of the terms, such as windows-1254 (default: utf-8)')
    .option('--catalog-encoding <name>', 'the same for the catalogue')
    .option('--language <code>', "the set's language, such as tr")
    .option('--concurrency <n>', 'terms searched at once (default: 4)', numberFlag)
    .option('--timeout <seconds>', 'for one page or call (default: 30)', numberFlag)
    .option('--retries <n>', 'further tries after a passing failure (default: 3)', numberFlag)
    .action(async (terms: string | undefined, _flags, command: Command) => {
      const { freeze } = await import('../search/freeze/freeze.ts');
      const { describeFreeze } = await import('../search/freeze/words.ts');
      const {
        dir,
        json: _json,
        refresh,
        language,
        encoding,
        header,
        field: fields,
        ...rest
      } = command.optsWithGlobals();
      const source = { ...rest, fields, headers: header && Object.fromEntries(header.map(splitHeader)) };
      const show = (text: string) => process.stderr.isTTY && process.stderr.write(`\r\u001b[K${text}`);
      const onProgress = ({ done = 0, total = 0 }) => show(`Searched ${done} of ${total} terms`);
      const result = await freeze({ dir, terms, refresh, language, encoding, source, onProgress }).finally(
        () => show(''),
      );
      await present(command, result, describeFreeze);
    });
}

/** Not a flag's parser, because Commander's error would repeat the value, which may be a key. */
function splitHeader(text: string): [string, string] {
  const [, name, value] = /^([\w-]+)\s*[:=]\s*(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined)
    throw new InputError('--header must have the form "Name: value".');
  return [name, value];
}
