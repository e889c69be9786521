import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Fields } from '../../cases/case.ts';
import { parseJson } from '../../text/parse-json.ts';
import type { Product } from '../catalog.ts';

/** One term's search. */
export interface Pool {
  query: string;
  at: string;
  source: string;
  context: Fields;
  products: Product[];
  /** The source had more products than the limit. */
  cut: boolean;
}

/** Past this, a search is no longer the shop of today. */
const FRESH_MS = 24 * 60 * 60 * 1000;

export interface Journal {
  /** The pools of an earlier, unfinished command. */
  earlier: Pool[];
  add(pool: Pool): void;
  remove(): void;
}

/** Keeps each pool as it arrives, so that a crash loses none and the set is written only once. */
export function openJournal(path: string): Journal {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(join(dirname(path), '.gitignore'), '*\n');
  return {
    earlier: lines
      .flatMap((line) => (parseJson(line) as Pool | undefined) ?? [])
      .filter(({ at }) => Date.now() - Date.parse(at) < FRESH_MS),
    // The break comes first, to end a line that a crash cut short.
    add: (pool) => appendFileSync(path, `\n${JSON.stringify(pool)}`),
    remove: () => rmSync(path, { force: true }),
  };
}
