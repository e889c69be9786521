import { wordsOf } from '../../text/term.ts';
import type { Candidate } from '../schema.ts';

/** How like the rest of its group each member is, from 0 to 1. */
export function typicality(members: Candidate[], _pool: Candidate[], _query: string): number[] {
  const words = members.map(({ name }) => [...new Set(wordsOf(name ?? ''))]);
  const counts = new Map<string, number>();
  for (const word of words.flat()) counts.set(word, (counts.get(word) ?? 0) + 1);
  return words.map(
    (own) =>
      own.reduce((total, word) => total + (counts.get(word) ?? 0), 0) / (own.length * members.length || 1),
  );
}
