import type { Fields, GoldenSet } from '../../cases/case.ts';
import { firstSpellings } from '../../tables/spellings.ts';
import { isSelect, type SelectCase } from '../case.ts';
import type { Search } from './search-all.ts';

export interface FreezePlan {
  searches: Search[];
  /** Terms whose case is already in the set, and is left as it is. */
  alreadyThere: number;
  /** Cases that a refresh leaves, because another source froze them. */
  otherSource: number;
}

/** The set's select cases by query. A case that has an id as well is one of several, and no term names it. */
export function casesByTerm(set: GoldenSet): Map<string, SelectCase> {
  return new Map(
    set.cases.flatMap((testCase) => (isSelect(testCase) && !testCase.id ? [[testCase.query, testCase]] : [])),
  );
}

export interface FreezeRequest {
  /** Without them, a refresh takes the set's cases. */
  terms: string[] | undefined;
  refresh: boolean;
  /** The source's name. */
  source: string;
  context?: Fields;
}

/** What to search for. A case keeps the context that it was frozen in. */
export function planFreeze(set: GoldenSet, { terms, refresh, source, context }: FreezeRequest): FreezePlan {
  const cases = casesByTerm(set);
  // A source that froze no case is the old one under a new name, such as this week's catalogue.
  const renamed = ![...cases.values()].some(({ frozen }) => frozen?.source === source);
  const known = [...cases].flatMap(([query, { frozen }]) =>
    renamed || !frozen || frozen.source === source ? query : [],
  );
  const spelling = firstSpellings(
    terms ?? [],
    set.cases.map(({ query }) => query),
  );
  const queries = terms ? [...new Set(terms.map((term) => spelling.get(term) ?? term))] : known;
  const named = new Set(set.cases.map(({ id, query }) => id ?? query));
  const wanted = queries.filter((query) => !named.has(query) || (refresh && cases.has(query)));
  return {
    searches: wanted.map((query) => ({
      query,
      context: { ...cases.get(query)?.frozen?.context, ...context },
    })),
    alreadyThere: queries.length - wanted.length,
    otherSource: terms ? 0 : cases.size - known.length,
  };
}
