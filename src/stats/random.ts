/** Uniform draws in [0, 1). */
export type Random = () => number;

/** A small seeded stream: a hashed start, then a linear congruential generator. */
export function seededRandom(start: number): Random {
  let state = Math.imul(start ^ (start >>> 16), 2246822507);
  state = Math.imul(state ^ (state >>> 13), 3266489909);
  state ^= state >>> 16;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, rank: random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/** The items in a random order that follows from their names, so that adding one leaves the others in theirs. */
export function inDrawnOrder<T>(items: readonly T[], nameOf: (item: T) => string): T[] {
  const hash = (name: string) => {
    let value = 2166136261;
    for (let at = 0; at < name.length; at++) value = Math.imul(value ^ name.charCodeAt(at), 16777619);
    return value;
  };
  return items
    .map((item) => ({ item, rank: seededRandom(hash(nameOf(item)))() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
