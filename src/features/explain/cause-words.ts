import type { Block } from '../../report/document.ts';
import { amount } from '../../report/numbers.ts';
import { clip, count, grouped } from '../../text/phrases.ts';
import type { Measure } from '../../verdict/measure.ts';
import type { Assertion } from './assertions.ts';
import type { Cause } from './causes.ts';
import type { Sorted } from './explanation.ts';

/** How many causes of each kind, and how many assertions of each cause, are listed. */
export interface Room {
  causes: number;
  members: number;
}

interface Listing<Member> {
  room: Room;
  /** A case was named, so assertions need not say theirs. */
  named: boolean;
  often(member: Member): string;
}

/** For each kind of error, its causes with their assertions. */
export function describeSorted<Member extends Assertion>(
  { causes, others }: Sorted<Member>,
  listing: Listing<Member> & { title(kind: string): string; measures: Measure[] },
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
      .flatMap((cause) => [
        causeLine(cause, named),
        ...assertionLines(cause.products, room.members, listing),
      ]);
    const last =
      own.length > 0
        ? ['others', ...assertionLines(rest, room.members, listing)]
        : ['no shared cause', ...assertionLines(rest, room.causes * room.members, listing)];
    if (own.length + rest.length === 0) return [];
    return [
      { type: 'heading', text: title(label) },
      { type: 'table', rows: lines.concat(rest.length > 0 ? last : []).map((line) => [line]) },
    ];
  });
}

export function assertionLines<Member extends Assertion>(
  members: Member[],
  most: number,
  { named, often }: Listing<Member>,
): string[] {
  const lines = members
    .slice(0, most)
    .map(
      (one) =>
        `    ${often(one)}  ${named ? '' : `${clip(one.case, 40)}: `}${one.name}${one.remark ? ` · ${clip(one.remark.replace(/\s+/g, ' '), named ? 400 : 100)}` : ''}`,
    );
  return members.length > most ? [...lines, `    and ${grouped(members.length - most)} more`] : lines;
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
