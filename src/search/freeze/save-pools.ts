import { caseId, type GoldenSet } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import { mergeFields } from '../../tables/fields.ts';
import { count, examples, grouped } from '../../text/phrases.ts';
import type { Item, SelectCase } from '../case.ts';
import type { Pool } from './journal.ts';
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
    const testCase = cases.get(pool.query);
    return refresh && testCase ? mergePool(testCase, pool) : [];
  });
  for (const pool of added) {
    const testCase: SelectCase = {
      kind: 'select',
      serial: set.nextSerial++,
      query: pool.query,
      standing: 'train',
      frozen: undefined,
      candidates: [],
    };
    mergePool(testCase, pool);
    set.cases.push(testCase);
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

/** What a search changed in a case. The lists hold names, or ids where there is no name. */
export interface PoolChange {
  query: string;
  /** Candidates that are still there. */
  kept: number;
  new: string[];
  gone: string[];
  /** Labelled candidates that were gone and are back, with their label. */
  returned: string[];
  /** Labelled candidates whose name changed, and that may now be another product. */
  renamed: string[];
  repriced: number;
}

/** Makes the pool the case's candidates. Labels and groups follow the id, and no label is ever dropped. */
function mergePool(testCase: SelectCase, { at, source, context, products }: Pool): PoolChange {
  const change: PoolChange = {
    query: testCase.query,
    kept: 0,
    new: [],
    gone: [],
    returned: [],
    renamed: [],
    repriced: 0,
  };
  const byId = (candidates: Item[] = []) => new Map(candidates.map((item) => [item.id, item]));
  const [present, absent] = [byId(testCase.candidates), byId(testCase.gone)];
  const shown = ({ id, name }: Item) => name ?? id;

  testCase.candidates = products.map((product) => {
    const earlier = present.get(product.id) ?? absent.get(product.id);
    if (!earlier) {
      change.new.push(shown(product));
      return product;
    }
    if (present.delete(product.id)) change.kept++;
    const returned = absent.delete(product.id);
    if (returned) change.returned.push(shown(product));
    const { id, name = earlier.name, price } = product;
    if (price !== earlier.price) change.repriced++;
    if (earlier.label && earlier.name && name !== earlier.name)
      change.renamed.push(`${earlier.name} → ${name}`);
    const { group, overruled } = earlier;
    // Its group may have been answered the other way while it was gone. Unlabelled, it reopens that question.
    const decided = testCase.groups?.find(({ letter }) => letter === group)?.decision?.label;
    const label = returned && !overruled && decided && decided !== earlier.label ? undefined : earlier.label;
    return { id, name, price, fields: mergeFields(earlier.fields, product.fields), group, label, overruled };
  });

  change.gone = [...present.values()].map(shown);
  const gone = [...absent.values(), ...present.values()].filter(({ label }) => label);
  testCase.gone = gone.length > 0 ? gone : undefined;
  testCase.frozen = { at, source, context: Object.keys(context).length > 0 ? context : undefined };
  return change;
}
