import { caseId } from '../golden/cases.ts';
import type { FacetsOf } from '../golden/facets.ts';
import type { Case } from '../golden/schema.ts';
import type { ErrorKind } from '../score/errors.ts';
import { createNameWords } from './name-words.ts';
import type { Assertion } from './tally-errors.ts';

/** Something that assertions of one kind share. */
export interface Trait {
  /** `check`: the same check in several answer cases. */
  by: 'facet' | 'group' | 'word' | 'check' | 'case';
  name: string;
  /** For a group: its case. */
  case?: string;
  kind: ErrorKind;
}

export interface Holders extends Trait {
  members: Assertion[];
}

/** Each trait with the assertions that have it. Facets come first, then groups, then words. */
export function traitsOf(judged: { case: Case; assertions: Assertion[] }[], facetsOf: FacetsOf): Holders[] {
  const wordsIn = createNameWords();
  const maps = () => ({ falseAccepts: new Map<unknown, Holders>(), misses: new Map<unknown, Holders>() });
  const tables = { facet: maps(), group: maps(), check: maps(), word: maps(), case: maps() };
  const add = (one: Assertion, by: Trait['by'], key: unknown, name: string) => {
    const table = tables[by][one.kind];
    const known = table.get(key);
    if (known) known.members.push(one);
    else
      table.set(key, { by, name, ...(by === 'group' && { case: one.case }), kind: one.kind, members: [one] });
  };

  for (const { case: found, assertions } of judged) {
    const groups = new Map(
      found.kind === 'select' ? found.groups?.map((group) => [group.letter, group]) : [],
    );
    const asked = wordsIn(found.query);
    for (const one of assertions) {
      if (one.repeats === 0) continue;
      if (found.kind === 'answer') {
        add(one, 'check', one.name, one.name);
        continue;
      }
      // Where products have no groups or names, their case may be all that errors share.
      if (groups.size === 0 && judged.length > 1) add(one, 'case', found, caseId(found));
      const group = groups.get(one.group ?? '');
      const facets = facetsOf(one);
      for (const facet of facets) add(one, 'facet', facet, facet);
      // A group may have been set apart for a facet by something other than its pattern.
      if (group?.facet && !facets.includes(group.facet)) add(one, 'facet', group.facet, group.facet);
      if (group) add(one, 'group', `${group.letter} ${caseId(found)}`, `${group.letter} ${group.name}`);
      for (const word of wordsIn(one.name)) if (!asked.includes(word)) add(one, 'word', word, word.spelling);
    }
  }
  return Object.values(tables).flatMap(({ falseAccepts, misses }) => [
    ...falseAccepts.values(),
    ...misses.values(),
  ]);
}
