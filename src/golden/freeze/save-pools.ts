import { InputError } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import { count, examples, grouped } from '../../text/phrases.ts';
import { caseId } from '../cases.ts';
import type { GoldenSet, SelectCase } from '../schema.ts';
import type { Pool } from './journal.ts';
import { mergePool, type PoolChange } from './merge-pool.ts';
import { casesByTerm } from './plan.ts';

/** Fewer products than this may really all go at once. */
const TOO_MANY_GONE = 20;

/** Adds a case for each new term and, on a refresh, renews the others. */
export function savePools(
  set: GoldenSet,
  pools: Pool[],
  refresh: boolean,
): { added: Pool[]; changes: PoolChange[] } {
  const cases = casesByTerm(set);
  const taken = new Set(set.cases.map(caseId));
  // Another writer may have added a term since the search began; its case stands.
  const added = pools.filter(({ query }) => !taken.has(query));
  const changes = pools.flatMap((pool) => {
    const found = cases.get(pool.query);
    return refresh && found ? mergePool(found, pool) : [];
  });
  for (const pool of added) {
    const found: SelectCase = {
      kind: 'select',
      serial: set.nextSerial++,
      query: pool.query,
      standing: 'train',
      frozen: undefined,
      candidates: [],
    };
    mergePool(found, pool);
    set.cases.push(found);
  }
  if (set.cases.length > LIMITS.cases)
    throw new InputError(`The set would have over ${grouped(LIMITS.cases)} cases, which is the limit.`);

  const gone = changes.flatMap((change) => change.gone);
  if (gone.length >= TOO_MANY_GONE && changes.every(({ kept, returned }) => kept + returned.length === 0)) {
    throw new InputError(
      `The search found none of the ${count(gone.length, 'product')} that these cases have, such as ${examples(gone.slice(0, 2))}, ` +
        'so nothing was changed. Check that it is the same search, with the same ids.',
    );
  }
  return { added, changes };
}
