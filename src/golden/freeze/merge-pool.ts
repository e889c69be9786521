import type { Candidate, SelectCase } from '../schema.ts';
import { mergeFields } from '../table/fields.ts';
import type { Pool } from './journal.ts';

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
export function mergePool(found: SelectCase, { at, source, context, products }: Pool): PoolChange {
  const change: PoolChange = {
    query: found.query,
    kept: 0,
    new: [],
    gone: [],
    returned: [],
    renamed: [],
    repriced: 0,
  };
  const byId = (candidates: Candidate[] = []) =>
    new Map(candidates.map((candidate) => [candidate.id, candidate]));
  const [present, absent] = [byId(found.candidates), byId(found.gone)];
  const shown = ({ id, name }: Candidate) => name ?? id;

  found.candidates = products.map((product) => {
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
    const decided = found.groups?.find(({ letter }) => letter === group)?.decision?.label;
    const label = returned && !overruled && decided && decided !== earlier.label ? undefined : earlier.label;
    return { id, name, price, fields: mergeFields(earlier.fields, product.fields), group, label, overruled };
  });

  change.gone = [...present.values()].map(shown);
  const gone = [...absent.values(), ...present.values()].filter(({ label }) => label);
  found.gone = gone.length > 0 ? gone : undefined;
  found.frozen = { at, source, context: Object.keys(context).length > 0 ? context : undefined };
  return change;
}
