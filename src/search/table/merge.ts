import type { Stamp } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import { mergeFields } from '../../tables/fields.ts';
import type { Tally } from '../../tasks/common/table.ts';
import { clip, grouped } from '../../text/phrases.ts';
import { termKey } from '../../text/term.ts';
import type { Item, SelectCase } from '../case.ts';
import { addGroup } from '../groups.ts';
import type { ItemRow, SelectRows } from './rows.ts';

export function newSelectCase({ query, id, record = {} }: SelectRows, serial: number): SelectCase {
  const { frozen, skipped, groups, gone, seconds } = record;
  // Keys are in the schema's order, so that the next write of the set changes no line.
  const standing = { standing: 'train', split: undefined, slices: undefined, cluster: undefined } as const;
  return {
    kind: 'select',
    serial,
    id,
    query,
    ...standing,
    frozen,
    skipped,
    groups,
    candidates: [],
    gone,
    seconds,
  };
}

/** Lays a file's rows over a case. An empty cell changes nothing. */
export function mergeSelect(testCase: SelectCase, rows: SelectRows, stamp: Stamp, tally: Tally): void {
  const known = new Map([...testCase.candidates, ...(testCase.gone ?? [])].map((item) => [item.id, item]));
  const overruled = new Map(rows.record?.overruled?.map(({ id, overruled }) => [id, overruled]));
  const candidates = rows.candidates();
  const groupOf = groupFinder(testCase, candidates);
  tally.listed += candidates.length || 1;

  for (const row of candidates) {
    const { id, name, price, fields, label } = row;
    const group = groupOf(row);
    const earlier = known.get(id);
    const item = earlier ?? {
      id,
      name,
      price,
      fields,
      group,
      label,
      overruled: overruled.get(id),
    };
    if (earlier) {
      const relabelled = label && label !== earlier.label;
      if (!earlier.label && label) tally.labelled++;
      else if (relabelled) {
        tally.replaced.push(
          `line ${row.line}: "${clip(earlier.name ?? id, 50)}" for "${clip(testCase.query, 50)}" is ${earlier.label} in the set and ${label} in the file`,
        );
      }
      if (update(earlier, row, group)) tally.updated++;
      if (relabelled) Object.assign(earlier, { label, overruled: earlier.overruled && stamp });
    } else {
      testCase.candidates.push(item);
      tally.added++;
    }
    // Without the stamp, the group's decision would take this label back.
    const decision = testCase.groups?.find(({ letter }) => letter === item.group)?.decision;
    if (decision && item.label && item.label !== decision.label) item.overruled ??= stamp;
  }
  if (testCase.candidates.length > LIMITS.itemsPerCase) {
    throw new InputError(
      `"${testCase.query}" would have over ${grouped(LIMITS.itemsPerCase)} candidates, which is the limit.`,
    );
  }
}

function update(item: Item, row: ItemRow, group: string | undefined): boolean {
  const next = {
    name: row.name ?? item.name,
    price: row.price ?? item.price,
    fields: mergeFields(item.fields, row.fields),
    group: group ?? item.group,
  };
  const changed = Object.entries(next).some(([key, value]) => item[key as keyof Item] !== value);
  Object.assign(item, next);
  return changed;
}

/** Finds or adds each row's group. The cells are letters when all of them look so, and otherwise names. */
function groupFinder(testCase: SelectCase, rows: ItemRow[]): (row: ItemRow) => string | undefined {
  const names = new Map<string, string | undefined>();
  for (const { group, groupName } of rows) if (group) names.set(group, names.get(group) ?? groupName);
  const lettered = [...names.keys()].every((cell) => /^[A-Z]{1,2}$/.test(cell));
  const letters = new Map<string, string>();

  for (const [cell, name = cell] of lettered
    ? [...names].sort(([a], [b]) => a.length - b.length || (a < b ? -1 : 1))
    : names) {
    const groups = testCase.groups ?? [];
    const holder = groups.find(({ letter }) => letter === cell);
    const named = groups.filter((group) => termKey(group.name) === termKey(name));
    // A letter from another set's export may stand for something else in this one.
    const same = holder && (name === cell || named.includes(holder));
    const known = same
      ? holder
      : named.find(({ letter }) => !lettered || ![...letters.values()].includes(letter));
    if (known) letters.set(cell, known.letter);
    else if (holder || !lettered) letters.set(cell, addGroup(testCase, { name }));
    else {
      testCase.groups = [...groups, { letter: cell, name }];
      letters.set(cell, cell);
    }
  }
  return ({ group }) => letters.get(group ?? '');
}
