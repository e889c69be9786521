import type { Block } from '../../report/document.ts';
import { amount } from '../../report/numbers.ts';
import { clip, count, grouped } from '../../text/phrases.ts';
import type { Measure } from '../../verdict/measure.ts';
import type { Assertion } from './assertions.ts';
import type { Cause } from './causes.ts';
import type { Sorted } from './explanation.ts';

/** How many causes of each kind, and how many products of each cause, are listed. */
export interface Room {
  causes: number;
  products: number;
}

interface Listing<Product> {
  room: Room;
  /** A case was named, so products need not say theirs. */
  named: boolean;
  often(product: Product): string;
}

/** For each kind of error, its causes with their products. */
export function describeSorted<Product extends Assertion>(
  { causes, others }: Sorted<Product>,
  listing: Listing<Product> & { title(kind: string): string; measures: Measure[] },
): Block[] {
  const { room, named, title, measures } = listing;
  return measures.flatMap(({ name: kind, label }): Block[] => {
    const own = causes.filter((cause) => cause.kind === kind);
    const rest = [
      ...own.slice(room.causes).flatMap(({ products }) => products),
      ...others.filter((one) => one.kind === kind),
    ];
    const lines = own
      .slice(0, room.causes)
      .flatMap((cause) => [causeLine(cause, named), ...productLines(cause.products, room.products, listing)]);
    const last =
      own.length > 0
        ? ['others', ...productLines(rest, room.products, listing)]
        : ['no shared cause', ...productLines(rest, room.causes * room.products, listing)];
    if (own.length + rest.length === 0) return [];
    return [
      { type: 'heading', text: title(label) },
      { type: 'table', rows: lines.concat(rest.length > 0 ? last : []).map((line) => [line]) },
    ];
  });
}

export function productLines<Product extends Assertion>(
  products: Product[],
  most: number,
  { named, often }: Listing<Product>,
): string[] {
  const lines = products
    .slice(0, most)
    .map(
      (one) =>
        `    ${often(one)}  ${named ? '' : `${clip(one.case, 40)}: `}${one.name}${one.remark ? ` · ${clip(one.remark.replace(/\s+/g, ' '), named ? 400 : 100)}` : ''}`,
    );
  return products.length > most ? [...lines, `    and ${grouped(products.length - most)} more`] : lines;
}

function causeLine({ by, name, case: id, wrong, of, errors }: Cause<unknown>, named: boolean): string {
  const what = {
    facet: name,
    group: `group ${name}${named ? '' : ` in "${id}"`}`,
    word: `names with "${name}"`,
    check: name,
    case: `the case "${name}"`,
  };
  return `${what[by]}: ${grouped(wrong)} of ${count(of, by === 'check' ? 'case' : 'product')}, ${amount(errors)} a repeat`;
}
