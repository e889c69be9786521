import type { Label } from '../../src/cases/case.ts';
import type { Range } from './grocery-products.ts';
import { SHELVES, type Shelf } from './grocery-shelves.ts';

/** One group of a term's products. */
export interface Kind extends Range {
  name: string;
  facet?: string;
  label?: Label;
}

export interface Term {
  query: string;
  standing: string;
  kinds: Kind[];
}

const LABELS: Record<string, Label> = { '+': 'accept', '-': 'reject' };
const FACET_NAMES: Record<string, string> = {
  multipack: 'çoklu paket',
  premium: 'premium',
  flavoured: 'aromalı',
};
const GROUP = /^(.)(?:(multipack|premium|flavoured)(?:: )?|(.+): )?(.*?)(?: @(\w+))?(?: \*(\d+))?$/;

/** Reads grocery-terms.txt, whose first lines give its format. */
export function readTerms(table: string): Term[] {
  return table
    .split(/\r?\n/)
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line) => {
      const [query = '', standing = '', place = '', groups = ''] = line.split(' | ');
      const [shelf = '', price] = place.split(' ');
      const home = { ...shelfCalled(shelf), price: Number(price) };
      const title = query.replace(/(?<=^| )./g, (letter) => letter.toLocaleUpperCase('tr'));
      const kinds: Kind[] = [];
      for (const group of groups.split('; ')) kinds.push(readKind(group, title, home, kinds));
      return { query, standing, kinds };
    });
}

function readKind(group: string, title: string, home: Shelf, earlier: Kind[]): Kind {
  const [, sign = '', facet, name, list, moved, pack = 1] = GROUP.exec(group) ?? [];
  const shelf = moved ? shelfCalled(moved) : home;
  const listed = list ? list.replaceAll('~', title).split(', ') : [];
  const plain = earlier.find(({ label }) => label === 'accept')?.wordings ?? [];
  const kind: Kind = {
    name: FACET_NAMES[facet ?? ''] ?? name ?? listed[0]?.toLocaleLowerCase('tr') ?? '',
    facet,
    label: LABELS[sign],
    shelf,
    wordings: listed,
    price: shelf.price,
    units: (place) => (place < 3 ? Number(pack) : 1),
  };
  if (facet === 'flavoured') return { ...kind, wordings: listed.map((flavour) => `${flavour} ${title}`) };
  if (facet === 'multipack') return { ...kind, wordings: plain, units: () => Number(pack) };
  if (facet !== 'premium') return kind;
  const lines = list ? listed : [`Gurme ${plain[0]}`, `Premium ${plain.at(-1)}`];
  return { ...kind, wordings: lines, price: 2.6 * shelf.price };
}

function shelfCalled(name: string): Shelf {
  const shelf = SHELVES[name];
  if (!shelf) throw new Error(`There is no shelf "${name}".`);
  return shelf;
}
