import type { Outcome } from '../../diagnose/stakes.ts';

/** A verdict in a word or a few, for running text and tables. */
export function outcomeWords({
  verdict,
  noHarm,
  unchecked,
}: Pick<Outcome, 'verdict' | 'noHarm' | 'unchecked'>): string {
  if (noHarm !== undefined) return noHarm ? 'no harm' : 'harm not ruled out';
  return unchecked ? 'adopt, pending its last checks' : verdict.replace('not-shown', 'not shown');
}
