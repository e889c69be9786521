import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { IncompleteError, InputError } from '../../errors.ts';
import { readText, shownPath } from '../../files/read-text.ts';
import { checkOptions, languageCode } from '../../project/check-options.ts';
import { openProject, type Project, type ProjectOptions } from '../../project/project.ts';
import { emptySet, readGolden } from '../../set/file.ts';
import { type SetTotals, totalsOf } from '../../set/totals.ts';
import { updateGolden } from '../../set/update.ts';
import { digest } from '../../text/digest.ts';
import { clip, count, grouped } from '../../text/phrases.ts';
import { openJournal, type Pool } from './journal.ts';
import { planFreeze } from './plan.ts';
import { type PoolChange, savePools } from './save-pools.ts';
import { type Failure, searchAll } from './search-all.ts';
import {
  SEARCH_KINDS,
  type SearchSettings,
  SOURCE_DEFAULTS,
  type SourceSettings,
  sourceSettings,
} from './settings.ts';
import { openSource } from './source.ts';
import { readTerms } from './terms.ts';

export interface FreezeOptions extends ProjectOptions {
  /** A file with one term a line or a query column (from `dir`), or the terms. Optional with `refresh`. */
  terms?: string | string[];
  /** Of the file of terms. Default: UTF-8. */
  encoding?: string;
  /** Search again for cases that the set has, and keep their labels by product id. Default: leave them. */
  refresh?: boolean;
  /** Laid over `source` in mihenk.yaml, or in its place when it has a url, module or catalog. */
  source?: SourceSettings;
  /** The set's language, such as `tr`. */
  language?: string;
  onProgress?: (progress: { done: number; total: number }) => void;
}

export interface FreezeResult extends SetTotals {
  set: string;
  /** Terms searched by this command, and those taken from an unfinished one. */
  searched: number;
  resumed: number;
  /** Terms that the set already had, and that were left as they are. */
  alreadyThere: number;
  /** Cases that a refresh left as they are, because another source froze them. */
  otherSource: number;
  added: { cases: number; candidates: number };
  /** One entry for each case that was refreshed. */
  refreshed: PoolChange[];
  /** Terms for which the search found nothing. */
  empty: string[];
  /** Terms that had more products than `limit`. */
  cut: string[];
  limit: number;
  /** Of `name`, and the fields that the source maps, those that no product had. */
  missingFields: string[];
}

/**
 * Fetches each term's candidates into the set. After a crash or a failure, the same call resumes.
 *
 * @example
 * await freeze({ terms: ['ayran', 'noodle'], source: { catalog: 'products.csv' } });
 */
export async function freeze(options: FreezeOptions): Promise<FreezeResult> {
  const { refresh = false, dir = '.', onProgress } = options;
  const { language } = checkOptions(z.object({ language: languageCode }), options);
  const project = openProject(options);
  if (options.terms === undefined && !refresh)
    throw new InputError('Name a file of terms, or add --refresh to renew the set.');
  const settings = resolveSource(project.settings.source, options.source, dir);
  const terms =
    typeof options.terms === 'string'
      ? await readTerms(resolve(dir, options.terms), options.encoding)
      : options.terms?.map((term) => term.trim()).filter(Boolean);
  const before = terms && !existsSync(project.setPath) ? emptySet() : readGolden(project.setPath);
  const source = await openSource(settings, project);
  const { searches, ...left } = planFreeze(before, {
    terms,
    refresh,
    source: source.name,
    context: settings.context,
  });

  const journal = openJournal(journalPath(project, settings, refresh));
  const fetched = new Map(journal.earlier.map((pool) => [pool.query, pool]));
  const open = searches.filter(({ query }) => !fetched.has(query));
  let done = searches.length - open.length;
  const { failures, fatal } = await searchAll(source, open, settings, (pool) => {
    // A catalogue is searched again in no time, and may have been edited.
    if (!settings.catalog) journal.add(pool);
    fetched.set(pool.query, pool);
    onProgress?.({ done: ++done, total: searches.length });
  }).finally(() => source.close?.());
  if (fatal) throw fatal;

  const pools = searches.flatMap(({ query }) => fetched.get(query) ?? []);
  const complete = pools.length === searches.length;
  // Half a refresh would mix two days' prices, so it waits in the journal for the rest.
  if (!complete && (refresh || pools.length === 0))
    throw unfinished(failures, pools.length, searches.length, false);
  const { totals, added, changes } = await updateGolden(project.setPath, (set) => {
    set.language = language ?? set.language;
    return { ...savePools(set, pools, refresh), totals: totalsOf(set.cases) };
  }).catch((error) => {
    // Pools that the set refused must not be resumed once the search is mended.
    if (error instanceof InputError && !error.place) journal.remove();
    throw error;
  });
  journal.remove();
  if (!complete) throw unfinished(failures, pools.length, searches.length, true);

  const queriesOf = (some: Pool[]) => some.map(({ query }) => query);
  return {
    set: shownPath(project.setPath),
    ...totals,
    searched: open.length,
    resumed: searches.length - open.length,
    ...left,
    added: { cases: added.length, candidates: added.reduce((sum, { products }) => sum + products.length, 0) },
    refreshed: changes,
    empty: queriesOf(pools.filter(({ products }) => products.length === 0)),
    cut: queriesOf(pools.filter(({ cut }) => cut)),
    limit: settings.limit,
    missingFields: missingFields(pools, settings),
  };
}

/** Pools are resumed only under the settings that shaped them. Time limits may change between tries. */
function journalPath(project: Project, settings: SearchSettings, refresh: boolean): string {
  const { timeout, retries, concurrency, ...shaping } = settings;
  const code = settings.module && readText(resolve(project.dir, settings.module));
  return join(
    dirname(project.storePath),
    `freeze-${digest([project.setPath, shaping, code, refresh])}.jsonl`,
  );
}

function unfinished(failures: Failure[], done: number, total: number, saved: boolean): Error {
  const reasons = failures.slice(0, 3).map(({ query, message }) => `\n  "${clip(query, 60)}": ${message}`);
  const head = `${grouped(total - done)} of ${count(total, 'term')} could not be fetched.${reasons.join('')}`;
  if (done === 0 && failures.every(({ passing }) => !passing)) return new InputError(head);
  const kept =
    done === 0 ? '' : saved ? 'The others are in the set. ' : 'The set changes when all are fetched. ';
  return new IncompleteError(`${head}\n${kept}Run the same command again to fetch what is missing.`);
}

function missingFields(pools: Pool[], { fields = {} }: SearchSettings): string[] {
  const products = pools.flatMap((pool) => pool.products);
  const has = (name: string) =>
    products.some(
      (product) =>
        (Object.hasOwn(product, name) ? product[name as 'id'] : product.fields?.[name]) !== undefined,
    );
  return products.length === 0
    ? []
    : [...new Set(['name', ...Object.keys(fields)])].filter((name) => !has(name));
}

/**
 * The source in mihenk.yaml with the caller's settings over it. When those name a source of their own,
 * the file's is not used at all, so that its key never goes to another server.
 */
function resolveSource(saved: SourceSettings = {}, given: SourceSettings = {}, dir = '.'): SearchSettings {
  const flags: SourceSettings = Object.fromEntries(
    Object.entries(checkOptions(sourceSettings, given)).filter(([, value]) => value !== undefined),
  );
  const base = SEARCH_KINDS.some((kind) => flags[kind]) ? {} : saved;
  const source = { ...SOURCE_DEFAULTS, ...base, ...flags };
  for (const key of ['headers', 'fields', 'context'] as const) {
    Object.assign(source, { [key]: { ...base[key], ...flags[key] } });
  }
  for (const key of ['module', 'catalog'] as const) if (flags[key]) source[key] = resolve(dir, flags[key]);

  const kinds = SEARCH_KINDS.filter((kind) => source[kind]);
  if (kinds.length === 1) return source;
  throw new InputError(
    kinds.length === 0
      ? 'There is no search to ask. Give --url, --module or --catalog, or set `source` in mihenk.yaml.'
      : `The source has both ${kinds.join(' and ')}. Keep one.`,
  );
}
