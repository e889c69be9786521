import { resolve } from 'node:path';
import * as z from 'zod';
import { holdoutCases } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';
import { checkOptions, languageCode } from '../../project/check-options.ts';
import { withdrawHints } from '../../project/hint-files.ts';
import { queriesBurned, queriesRun } from '../../project/ledger.ts';
import { openProject, type ProjectOptions } from '../../project/project.ts';
import { refitPrompts, starterFor } from '../../project/starter.ts';
import { mergeCases } from '../../set/import.ts';
import { readCaseTable } from '../../set/read-cases.ts';
import { type SetTotals, totalsOf } from '../../set/totals.ts';
import { updateGolden } from '../../set/update.ts';
import type { AcceptOptions } from '../../tables/values.ts';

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
  const { dir = '.' } = options;
  const project = openProject(options);
  const path = resolve(dir, options.file);
  if (path === project.setPath) throw new InputError('this is the set itself.', { file: shownPath(path) });
  const table = await readCaseTable(path, {
    ...options,
    catalog: options.catalog && resolve(dir, options.catalog),
  });
  const { file, rows, parts } = table;
  const catalog = parts.find((part) => part.catalog)?.catalog;
  const all = (key: 'checks' | 'fields' | 'withheld' | 'warnings') =>
    parts.flatMap((part) => part[key] ?? []);

  const { cases, held, result } = await updateGolden(project.setPath, (set) => {
    const history = { run: queriesRun(project.ledgerPath), burned: queriesBurned(project.ledgerPath) };
    const merged = mergeCases(set, table, history, options.overwrite ?? false);
    set.language = options.language ?? set.language;

    const result = {
      file,
      set: shownPath(project.setPath),
      ...totalsOf(set.cases),
      rows,
      repeatedRows: rows - merged.listed,
      columns: parts.find((part) => part.columns)?.columns ?? {},
      checks: all('checks'),
      fields: [...new Set([...all('fields'), ...(catalog?.fields ?? [])])],
      withheld: [...all('withheld'), ...(catalog?.withheld ?? [])],
      likelyLabels: parts.find((part) => part.likelyLabels)?.likelyLabels,
      added: { cases: merged.newCases, items: merged.added },
      labelled: merged.labelled,
      updated: merged.updated,
      replaced: merged.replaced.length,
      keptOutOfHoldout: merged.keptOut,
      notInCatalog: catalog?.lacking ?? 0,
      hasVariants: Object.keys(project.settings.variants).length > 0,
      warnings: all('warnings'),
    };
    return { cases: set.cases, held: holdoutCases(set).map(({ query }) => query), result };
  });
  if (held.length > 0) await withdrawHints(project, held);
  return { ...result, refitted: refitPrompts(project.dir, starterFor(cases)) };
}
