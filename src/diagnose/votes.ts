import type { Case } from '../golden/schema.ts';
import { holds } from '../score/checks.ts';
import type { Decision } from '../variants/decision.ts';

/** How one variant decided one case. */
export interface Votes {
  /** Its usable repeats. */
  repeats: number;
  /** For each candidate or check, the share of them that accepted it; NaN where it was not judged. */
  shares: Float32Array;
}

/** One variant's decisions, by case id. */
export interface Voter {
  name: string;
  votes: Map<string, Votes>;
}

/**
 * An unusable reply says nothing about a label, so it has no vote. `seen` holds the candidates' ids
 * at the time of the decisions, if the pool may have changed since.
 */
export function votesOf(found: Case, decisions: Decision[], seen?: string[]): Votes {
  if (found.kind === 'answer') {
    const answers = decisions.filter((decision) => decision.kind === 'answer');
    const shares = Float32Array.from(found.checks, (check) => {
      const results = answers.flatMap(({ text, grades }) => holds(check, text, grades) ?? []);
      return results.filter(Boolean).length / results.length;
    });
    return { repeats: answers.length, shares };
  }
  const selections = decisions.filter((decision) => decision.kind === 'select');
  const repeats = selections.length;
  const counts = new Float32Array((seen ?? found.candidates).length);
  for (const { accept } of selections) {
    for (const position of accept) counts[position] = (counts[position] as number) + 1;
  }
  const shares = counts.map((accepted) => accepted / repeats);
  const same =
    seen?.length === found.candidates.length && found.candidates.every(({ id }, at) => id === seen[at]);
  if (!seen || same) return { repeats, shares };
  const byId = new Map(seen.map((id, position) => [id, shares[position]]));
  return { repeats, shares: Float32Array.from(found.candidates, ({ id }) => byId.get(id) ?? Number.NaN) };
}
