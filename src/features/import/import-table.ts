import { resolve } from 'node:path';
import * as z from 'zod';
import { holdoutCases } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';
import { checkOptions, languageCode } from '../../project/check-options.ts';
import { queriesBurned, queriesRun } from '../../project/ledger.ts';
import { openProject, type ProjectOptions } from '../../project/project.ts';
import { refitPrompts, type Starter, starterFor } from '../../project/starter.ts';
import { readCatalog } from '../../search/catalog.ts';
import { countNotInCatalog, readSelectRows, withCatalog } from '../../search/import/rows.ts';
import { withdrawPolicies } from '../../search/labelling/policies.ts';
import { mergeCases } from '../../set/import.ts';
import { likelyLabels, requireLabels, tablesByKind, withExpected } from '../../set/kind-of-table.ts';
import { type SetTotals, totalsOf } from '../../set/totals.ts';
import { updateGolden } from '../../set/update.ts';
import { fieldName } from '../../tables/fields.ts';
import { withItemId } from '../../tables/item-id.ts';
import { cellOf, readTable } from '../../tables/read-table.ts';
import { isSliceHeader, type SetTable, wantedColumns } from '../../tables/set-columns.ts';
import type { AcceptOptions } from '../../tables/values.ts';
import { readAnswerRows } from '../../tasks/answer/import-rows.ts';

export interface ImportOptions extends ProjectOptions, AcceptOptions {
  /** A CSV, TSV, xlsx, JSON Lines or TREC qrels file. Paths start from `dir`. */
  file: string;

  /** A table of products by id, for the names, prices and fields that the file lacks. */
  catalog?: string;
  /** Default: UTF-8. */
  encoding?: string;
  /** Default: UTF-8, whatever the file's is. */
  catalogEncoding?: string;
  /** The set's language, such as `tr`. */
  language?: string;
  /** The decimal mark of prices. Default: as the column shows it. */
  decimal?: 'point' | 'comma';
  /** Headers for columns with unusual names, such as `{ id: 'article' }`. */
  columns?: Record<string, string>;
  /** Headers of columns to leave out. */
  ignore?: string[];
  /** The sheet of a workbook. Default: the only one with a table. */
  sheet?: string;
  /** Whether rows are candidates or answer cases. Default: as the header shows it. */
  kind?: 'select' | 'answer';
  /** Let the file replace labels and checks that the set has. Default: refuse. */
  overwrite?: boolean;
}

export interface ImportResult extends SetTotals {
  file: string;
  set: string;
  rows: number;
  /** Rows that repeat an earlier candidate or answer case. */
  repeatedRows: number;
  /** The header that was read as each column. */
  columns: Record<string, string>;
  checks: string[];
  fields: string[];
  /** Columns left out because they look like labels, which a template must never see. */
  withheld: string[];
  /** Where no column was read as the label: one that looks like it. */
  likelyLabels?: string;
  /** New cases, and new candidates or checks. */
  added: { cases: number; items: number };
  /** Candidates already in the set that got their first label. */
  labelled: number;
  /** Candidates or answer cases whose name, price, fields or group changed. */
  updated: number;
  /** Labels and checks replaced under `overwrite`. */
  replaced: number;
  /** Cases that the file puts in the holdout, but that stay out because their results may have been seen. */
  keptOutOfHoldout: string[];
  /** Ids that the catalogue lacks. */
  notInCatalog: number;
  hasVariants: boolean;
  /** What is probably not meant. */
  warnings: string[];
  /** Starter prompts, still unedited, that were written anew for this kind of case. */
  refitted: string[];
}

const CHECKED = z.object({
  acceptFrom: z.number().optional(),
  accept: z.array(z.string()).min(1).optional(),
  language: languageCode,
  decimal: z.enum(['point', 'comma']).optional(),
  kind: z.enum(['select', 'answer']).optional(),
});

/**
 * Merges a table into the golden set, which it makes if there is none. It changes all or nothing.
 *
 * @example
 * const { added } = await importTable({ file: 'judgments.csv', acceptFrom: 2 });
 */
export async function importTable(options: ImportOptions): Promise<ImportResult> {
  checkOptions(CHECKED, options);
  const { encoding, sheet, ignore, dir = '.' } = options;
  const project = openProject(options);
  const path = resolve(dir, options.file);
  if (path === project.setPath) throw new InputError('this is the set itself.', { file: shownPath(path) });
  const { expected, ...chosen } = options.columns ?? {};
  const table = withExpected(
    await readTable(path, { columns: wantedColumns(chosen), encoding, sheet, ignore }),
    expected,
  );
  const { file, rows } = table;
  if (rows.length === 0) throw new InputError('there are no rows to import.', { file });

  const grades = options.accept !== undefined || options.acceptFrom !== undefined;
  if (grades) requireLabels(table);
  const parts = new Map(tablesByKind(table, options.kind ?? (grades ? 'select' : undefined)));
  const [items, answerTable] = [parts.get('select'), parts.get('answer')];
  const selectTable =
    items && !chosen.id ? withItemId(items, 'Say which with --column id=HEADER or --column id=id.') : items;
  const select = selectTable && readSelectRows(selectTable, options);
  const answer = answerTable && readAnswerRows(answerTable);
  const catalog = options.catalog
    ? await readCatalog(resolve(dir, options.catalog), {
        ...options,
        joinedOn: selectTable && {
          header: selectTable.head[selectTable.at.id ?? -1] ?? '',
          ids: selectTable.rows.map((row) => cellOf(selectTable, row, 'id')),
        },
      })
    : undefined;
  const notInCatalog = catalog ? countNotInCatalog(selectTable ?? table, catalog) : 0;
  const all = (key: 'names' | 'withheld') => [select, answer].flatMap((part) => part?.fields[key] ?? []);

  let held: string[] = [];
  let starter: Starter = 'select';
  const result = await updateGolden(project.setPath, (set) => {
    const known = set.cases.flatMap(({ kind, query }) => (kind === 'select' ? query : []));
    const listed = select?.cases(known) ?? [];
    const incoming = {
      file,
      select: catalog ? withCatalog(listed, catalog) : listed,
      answer: answer?.cases ?? [],
    };
    const burned = queriesBurned(project.ledgerPath);
    const merged = mergeCases(
      set,
      incoming,
      { run: queriesRun(project.ledgerPath), burned },
      options.overwrite ?? false,
    );
    starter = starterFor(set.cases);
    held = holdoutCases(set).map(({ query }) => query);
    set.language = options.language ?? set.language;

    const fields = [...new Set([...all('names'), ...(catalog?.fields ?? [])])];
    const withheld = [...all('withheld'), ...(catalog?.withheld ?? [])];
    const checks = answer?.checks ?? [];
    return {
      file,
      set: shownPath(project.setPath),
      ...totalsOf(set.cases),
      rows: rows.length,
      repeatedRows: rows.length - merged.listed,
      columns: columnsOf(selectTable ?? table, select ? [] : [...fields, ...withheld, ...checks]),
      checks,
      fields,
      withheld,
      likelyLabels:
        selectTable && selectTable.at.label === undefined ? likelyLabels(selectTable)[0] : undefined,
      added: { cases: merged.newCases, items: merged.added },
      labelled: merged.labelled,
      updated: merged.updated,
      replaced: merged.replaced.length,
      keptOutOfHoldout: merged.keptOut,
      notInCatalog,
      hasVariants: Object.keys(project.settings.variants).length > 0,
      warnings: answer?.warnings ?? [],
    };
  });
  if (held.length > 0) await withdrawPolicies(project, held);
  return { ...result, refitted: refitPrompts(project.dir, starter) };
}

function columnsOf({ at, head }: SetTable, others: string[]): Record<string, string> {
  const pairs = Object.entries(at).map(([key, place]) => [key, head[place] ?? ''] as const);
  if (head.some(isSliceHeader)) pairs.push(['slice', head.filter(isSliceHeader).join(', ')]);
  return Object.fromEntries(
    pairs.filter(([, header]) => !others.includes(header) && !others.includes(fieldName(header))),
  );
}
