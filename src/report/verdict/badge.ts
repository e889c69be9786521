import type { Comparison } from '../../core/comparison.ts';
import type { Outcome } from '../../verdict/outcome.ts';
import type { Plan } from '../../verdict/plan.ts';
import { isGate } from '../../verdict/plan.ts';
import type { Tone } from '../document.ts';

export const VERDICT_BADGES: Record<Comparison['verdict'], { badge: string; tone: Tone }> = {
  adopt: { badge: 'ADOPT', tone: 'good' },
  reject: { badge: 'REJECT', tone: 'bad' },
  'trade-off': { badge: 'TRADE-OFF', tone: 'warning' },
  'not-shown': { badge: 'NOT SHOWN', tone: 'warning' },
};

type Decided = Pick<Outcome, 'verdict' | 'reason' | 'gate' | 'met'> & { plan: Plan };

/** The headline word. Under a gate it is the gate's answer. */
export function badgeOf({ verdict, reason, gate, met, plan }: Decided): { badge: string; tone: Tone } {
  if (reason === 'holdout-contradicted') return { badge: 'CONTRADICTED', tone: 'bad' };
  if (reason === 'checks-pending') return { badge: 'PENDING', tone: 'warning' };
  if (!isGate(plan) || plan.saving) return VERDICT_BADGES[verdict];
  if (gate === 'harm-found') return { badge: 'HARM FOUND', tone: 'bad' };
  if (!met) return { badge: 'HARM NOT RULED OUT', tone: 'bad' };
  return { badge: gate === 'passed' ? 'NO HARM' : 'NOT SHOWN WORSE', tone: 'good' };
}

/** A verdict in a word or a few, for running text and tables. */
export function outcomeWords({ verdict, reason, noHarm, gate }: Omit<Outcome, 'met'>): string {
  if (reason === 'holdout-contradicted') return 'contradicted';
  if (reason === 'checks-pending')
    return `${noHarm === undefined ? 'adopt' : 'no harm'}, pending its last checks`;
  if (gate === 'harm-found') return 'harm found';
  if (noHarm !== undefined) return noHarm ? 'no harm' : 'harm not ruled out';
  return verdict.replace('not-shown', 'not shown');
}

/** What may have changed since a verdict was recorded. */
export interface Since {
  labelsChanged: boolean | null;
  ruleChanged: boolean;
  /** The holdout has contradicted it, or has taken that back. */
  holdoutChanged: boolean;
}

export function isHoldoutChange(then: Pick<Outcome, 'reason'>, now: Pick<Outcome, 'reason'>): boolean {
  return (then.reason === 'holdout-contradicted') !== (now.reason === 'holdout-contradicted');
}

/** What has changed, in words. If the verdict has another outcome now, something has. */
export function whatChanged(since: Since, outcomeChanged: boolean): string | undefined {
  if (since.labelsChanged)
    return since.ruleChanged && outcomeChanged
      ? 'The labels and the rule have both changed'
      : 'The labels have changed';
  if (!outcomeChanged) return undefined;
  if (since.holdoutChanged) return 'The holdout has been asked';
  return since.ruleChanged
    ? 'The rule has changed, and the labels have not,'
    : "The cases' slices or clusters have changed";
}
