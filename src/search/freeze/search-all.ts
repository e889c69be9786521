import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';
import type { Fields } from '../../cases/case.ts';
import { InputError, messageOf } from '../../errors.ts';
import { CallError } from '../../models/model.ts';
import { clip } from '../../text/phrases.ts';
import type { Pool } from './journal.ts';
import type { SearchSource } from './product.ts';
import type { SearchSettings } from './settings.ts';

export interface Search {
  query: string;
  context: Fields;
}

/** A term that failed. `passing` failures may go away when the command is run again. */
export interface Failure {
  query: string;
  message: string;
  passing: boolean;
}

/** After this many failures in a row the source is down, and the other terms would only wait for nothing. */
const MOST_FAILURES = 10;

/** Searches every term, and hands over each pool as it arrives. Bad settings stop it at once. */
export async function searchAll(
  source: SearchSource,
  searches: Search[],
  { limit, concurrency }: SearchSettings,
  onPool: (pool: Pool) => void,
): Promise<{ failures: Failure[]; fatal?: unknown }> {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const failures: Failure[] = [];
  let fatal: unknown;
  let inARow = 0;

  const searchOne = async ({ query, context }: Search) => {
    if (stop.signal.aborted) return;
    try {
      const found = await source.search(query, context, stop.signal);
      const products = found
        .slice(0, limit)
        .map(({ id, name, price, fields }) => ({ id, name, price, fields }));
      onPool({
        query,
        at: new Date().toISOString(),
        source: source.name,
        context,
        products,
        cut: found.length > limit,
      });
      inARow = 0;
    } catch (error) {
      if (stop.signal.aborted) return;
      if (error instanceof CallError) {
        failures.push({ query, message: error.message, passing: error.failure !== 'final' });
        if (++inARow < MOST_FAILURES && error.failure !== 'exhausted') return;
      } else {
        fatal =
          error instanceof InputError
            ? new InputError(`Searching for "${clip(query, 60)}": ${messageOf(error)}`)
            : error;
      }
      stop.abort();
    }
  };
  await new PQueue({ concurrency }).addAll(searches.map((search) => () => searchOne(search)));
  return { failures, fatal };
}
