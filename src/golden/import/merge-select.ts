import { InputError } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import { clip, grouped } from '../../text/phrases.ts';
import { termKey } from '../../text/term.ts';
import { addGroup } from '../label/groups.ts';
import type { Candidate, SelectCase, Stamp } from '../schema.ts';
import { mergeFields } from '../table/fields.ts';
import type { CandidateRow, SelectRows } from './select-rows.ts';
import type { Tally } from './tally.ts';

export function newSelectCase({ query, id, record = {} }: SelectRows, serial: number): SelectCase {
  const { frozen, skipped, groups, gone, seconds } = record;
  // Keys are in the schema's order, so that the next write of the set changes no line.
  const standing = { standing: 'train', split: undefined } as const;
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
export function mergeSelect(found: SelectCase, rows: SelectRows, stamp: Stamp, tally: Tally): void {
  const known = new Map(
    [...found.candidates, ...(found.gone ?? [])].map((candidate) => [candidate.id, candidate]),
  );
  const overruled = new Map(rows.record?.overruled?.map(({ id, overruled }) => [id, overruled]));
  const candidates = rows.candidates();
  const groupOf = groupFinder(found, candidates);
  tally.listed += candidates.length || 1;

  for (const row of candidates) {
    const { id, name, price, fields, label } = row;
    const group = groupOf(row);
    const earlier = known.get(id);
    const candidate = earlier ?? {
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
          `line ${row.line}: "${clip(earlier.name ?? id, 50)}" for "${clip(found.query, 50)}" is ${earlier.label} in the set and ${label} in the file`,
        );
      }
      if (update(earlier, row, group)) tally.updated++;
      if (relabelled) Object.assign(earlier, { label, overruled: earlier.overruled && stamp });
    } else {
      found.candidates.push(candidate);
      tally.added++;
    }
    // Without the stamp, the group's decision would take this label back.
    const decision = found.groups?.find(({ letter }) => letter === candidate.group)?.decision;
    if (decision && candidate.label && candidate.label !== decision.label) candidate.overruled ??= stamp;
  }
  if (found.candidates.length > LIMITS.candidatesPerCase) {
    throw new InputError(
      `"${found.query}" would have over ${grouped(LIMITS.candidatesPerCase)} candidates, which is the limit.`,
    );
  }
}

function update(candidate: Candidate, row: CandidateRow, group: string | undefined): boolean {
  const next = {
    name: row.name ?? candidate.name,
    price: row.price ?? candidate.price,
    fields: mergeFields(candidate.fields, row.fields),
    group: group ?? candidate.group,
  };
  const changed = Object.entries(next).some(([key, value]) => candidate[key as keyof Candidate] !== value);
  Object.assign(candidate, next);
  return changed;
}

/** Finds or adds each row's group. The cells are letters when all of them look so, and otherwise names. */
function groupFinder(found: SelectCase, rows: CandidateRow[]): (row: CandidateRow) => string | undefined {
  const names = new Map<string, string | undefined>();
  for (const { group, groupName } of rows) if (group) names.set(group, names.get(group) ?? groupName);
  const lettered = [...names.keys()].every((cell) => /^[A-Z]{1,2}$/.test(cell));
  const letters = new Map<string, string>();

  for (const [cell, name = cell] of lettered
    ? [...names].sort(([a], [b]) => a.length - b.length || (a < b ? -1 : 1))
    : names) {
    const groups = found.groups ?? [];
    const holder = groups.find(({ letter }) => letter === cell);
    const named = groups.filter((group) => termKey(group.name) === termKey(name));
    // A letter from another set's export may stand for something else in this one.
    const same = holder && (name === cell || named.includes(holder));
    const known = same
      ? holder
      : named.find(({ letter }) => !lettered || ![...letters.values()].includes(letter));
    if (known) letters.set(cell, known.letter);
    else if (holder || !lettered) letters.set(cell, addGroup(found, { name }));
    else {
      found.groups = [...groups, { letter: cell, name }];
      letters.set(cell, cell);
    }
  }
  return ({ group }) => letters.get(group ?? '');
}
