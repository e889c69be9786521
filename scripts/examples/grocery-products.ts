import { crc32 } from 'node:zlib';
import { type Random, seededRandom, shuffled } from '../../src/stats/random.ts';
import type { Shelf } from './grocery-shelves.ts';

export interface Product {
  id: string;
  name: string;
  price: number;
}

export interface Range {
  shelf: Shelf;
  wordings: string[];
  /** The price of the shelf's first size. */
  price: number;
  /** How many units the product at this place holds. */
  units: (place: number) => number;
}

const UNIT_SPELLINGS: Record<string, string[]> = {
  g: ['g', 'G', 'Gr', 'gr'],
  kg: ['kg', 'Kg'],
  ml: ['ml', 'Ml'],
  L: ['L', 'Lt'],
};

/** Up to `count` different products, which take the wordings in turn. */
export function makeProducts(range: Range, count: number, random: Random): Product[] {
  const { brands, sizes } = range.shelf;
  const offers = brands.flatMap((brand) => sizes.map((size) => ({ brand, size })));
  return range.wordings
    .flatMap((wording) => shuffled(offers, random).map((offer, turn) => ({ ...offer, wording, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, count)
    .map(({ brand, wording, size }, place) => makeProduct(range, brand, wording, size, range.units(place)));
}

/** Drawn from the product's own stream, so that it reads the same in every case that finds it. */
function makeProduct(
  { shelf, price }: Range,
  brand: string,
  wording: string,
  [label, amount]: Shelf['sizes'][number],
  units: number,
): Product {
  const code = crc32(`${brand} ${wording} ${label} ${units}`);
  const random = seededRandom(code);
  const pick = (items: string[]) => items[Math.floor(random() * items.length)] ?? '';

  const size = label.replace(
    / (g|kg|ml|L)$/,
    (_, unit) => pick([' ', ' ', '']) + pick(UNIT_SPELLINGS[unit] ?? []),
  );
  const pack = units > 1 ? `${units}${pick(['x', 'x', ' x ', 'X'])}${size}` : size;
  const note = random() < 0.35 ? pick(shelf.notes) : '';
  const parts = random() < 0.5 ? [brand, wording, note, pack] : [brand, wording, pack, note];
  const name = parts.filter(Boolean).join(' ');

  const lira = price * (amount * units) ** 0.88 * (0.8 + 0.5 * random());
  return {
    id: String(10_000_000 + (code % 90_000_000)),
    name: asTyped(name, random()),
    price: Number(`${Math.floor(lira)}.${pick(['5', '9', '95'])}`),
  };
}

/** A shop's catalogue has some names in capitals, and a few without Turkish letters. */
function asTyped(name: string, draw: number): string {
  if (draw < 0.05) return name.toLocaleUpperCase('tr');
  if (draw < 0.065) return name.normalize('NFD').replace(/\p{M}/gu, '').replaceAll('ı', 'i');
  return name;
}
