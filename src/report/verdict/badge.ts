import type { Outcome } from '../../diagnose/stakes.ts';
import type { Comparison } from '../../score/comparison.ts';
import type { Tone } from '../document.ts';

export const VERDICT_BADGES: Record<Comparison['verdict'], { badge: string; tone: Tone }> = {
  adopt: { badge: 'ADOPT', tone: 'good' },
  reject: { badge: 'REJECT', tone: 'bad' },
  'trade-off': { badge: 'TRADE-OFF', tone: 'warning' },
  'not-shown': { badge: 'NOT SHOWN', tone: 'warning' },
};

/** It passed on train, and the holdout says otherwise. */
export function isBlocked({
  verdict,
  noHarm,
  holdout,
}: Pick<Comparison, 'verdict' | 'noHarm' | 'holdout'>): boolean {
  return holdout === 'contradicted' && (noHarm ?? verdict === 'adopt');
}

/** The headline word. Under the no-harm gate it is the gate's answer. */
export function badgeOf({ verdict, noHarm, holdout }: Pick<Comparison, 'verdict' | 'noHarm' | 'holdout'>): {
  badge: string;
  tone: Tone;
} {
  if (isBlocked({ verdict, noHarm, holdout })) return { badge: 'CONTRADICTED', tone: 'bad' };
  if (noHarm === undefined) return VERDICT_BADGES[verdict];
  return noHarm ? { badge: 'NO HARM', tone: 'good' } : { badge: 'HARM NOT RULED OUT', tone: 'bad' };
}

/** A verdict in a word or a few, for running text and tables. */
export function outcomeWords({
  verdict,
  noHarm,
  unchecked,
}: Pick<Outcome, 'verdict' | 'noHarm' | 'unchecked'>): string {
  if (noHarm !== undefined) return noHarm ? 'no harm' : 'harm not ruled out';
  return unchecked ? 'adopt, pending its last checks' : verdict.replace('not-shown', 'not shown');
}
