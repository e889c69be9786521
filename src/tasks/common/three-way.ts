import { isDeepStrictEqual } from 'node:util';

/** One thing as two branches have it, and as it was before they parted. */
export interface Versions<T> {
  base: T | undefined;
  ours: T | undefined;
  theirs: T | undefined;
}

/** The version of the branch that changed it. If both did, in different ways, `clash` decides. */
export function mergeValue<T>(
  { base, ours, theirs }: Versions<T>,
  clash: (ours: T, theirs: T) => T | undefined,
): T | undefined {
  if (isDeepStrictEqual(ours, base)) return theirs;
  if (isDeepStrictEqual(theirs, base) || isDeepStrictEqual(ours, theirs)) return ours;
  // What one branch removed and the other changed is kept.
  return ours === undefined || theirs === undefined ? (ours ?? theirs) : clash(ours, theirs);
}

export function partOf<T, Part>(
  { base, ours, theirs }: Versions<T>,
  part: (whole: T) => Part | undefined,
): Versions<Part> {
  return { base: base && part(base), ours: ours && part(ours), theirs: theirs && part(theirs) };
}

/** Lists merged member by member: ours in their order, then those that only they have. */
export function mergeList<T>(
  lists: Versions<T[]>,
  keyOf: (member: T) => string,
  clash: (member: Versions<T> & { ours: T; theirs: T }) => T,
): T[] {
  const byKey = partOf(lists, (list) => new Map(list.map((member) => [keyOf(member), member])));
  const keys = new Set([...(byKey.ours?.keys() ?? []), ...(byKey.theirs?.keys() ?? [])]);
  return [...keys].flatMap((key) => {
    const member = partOf(byKey, (members) => members.get(key));
    return mergeValue(member, (ours, theirs) => clash({ ...member, ours, theirs })) ?? [];
  });
}

/** Objects merged key by key. Where both changed a key, ours stays. */
export function mergeKeys<T extends object>(versions: Versions<T>): T {
  const keys = Object.keys({ ...versions.ours, ...versions.theirs }) as (keyof T)[];
  const entries = keys.map((key) => [
    key,
    mergeValue(
      partOf(versions, (whole) => whole[key]),
      (ours) => ours,
    ),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
