import type { Comparison } from '../../core/comparison.ts';
import type { Outcome } from '../../verdict/outcome.ts';
import type { Plan } from '../../verdict/plan.ts';
import { lacksEvidence } from '../../verdict/verdict.ts';
import type { Tone } from '../document.ts';

export const VERDICT_BADGES: Record<Comparison['verdict'], { badge: string; tone: Tone }> = {
  adopt: { badge: 'ADOPT', tone: 'good' },
  reject: { badge: 'REJECT', tone: 'bad' },
  'trade-off': { badge: 'TRADE-OFF', tone: 'warning' },
  'not-shown': { badge: 'NOT SHOWN', tone: 'warning' },
};

type Decided = Pick<
  Comparison,
  'verdict' | 'noHarm' | 'gate' | 'holdout' | 'unchecked' | 'differencesOnly' | 'needsLabels'
> & {
  plan: Pick<Plan, 'question'>;
  reason?: string;
};

/** Whether the answer is a no that should turn a build red. */
export function isFailure(result: Decided): boolean {
  const { verdict, noHarm, gate, plan } = result;
  if (plan.question === 'not-worse') return gate === 'harm-found' || lacksEvidence(result);
  return noHarm === undefined ? verdict === 'reject' || verdict === 'trade-off' : !noHarm;
}

/** It passed on train, and the holdout says otherwise. */
export function isBlocked(result: Decided): boolean {
  const passed =
    result.plan.question === 'not-worse' ? !isFailure(result) : (result.noHarm ?? result.verdict === 'adopt');
  return passed && result.holdout === 'contradicted';
}

/** The headline word. Under a gate it is the gate's answer. */
export function badgeOf(result: Decided): { badge: string; tone: Tone } {
  const settled = settledBadge(result);
  return isPending(result) ? { badge: `${settled.badge}, PENDING`, tone: 'warning' } : settled;
}

/** A yes that new labels have made of stored replies, which never had their last checks. */
export function isPending(result: Decided): boolean {
  return result.unchecked !== undefined && settledBadge(result).tone === 'good';
}

function settledBadge(result: Decided): { badge: string; tone: Tone } {
  const { verdict, noHarm, gate, plan } = result;
  if (isBlocked(result)) return { badge: 'CONTRADICTED', tone: 'bad' };
  if (noHarm === undefined && plan.question !== 'not-worse') return VERDICT_BADGES[verdict];
  if (gate === 'harm-found') return { badge: 'HARM FOUND', tone: 'bad' };
  if (noHarm === false || lacksEvidence(result)) return { badge: 'HARM NOT RULED OUT', tone: 'bad' };
  return { badge: noHarm || gate === 'passed' ? 'NO HARM' : 'NOT SHOWN WORSE', tone: 'good' };
}

/** A verdict in a word or a few, for running text and tables. */
export function outcomeWords({ verdict, noHarm, gate, unchecked }: Omit<Outcome, 'reason'>): string {
  if (gate === 'harm-found') return 'harm found';
  const pending = unchecked ? ', pending its last checks' : '';
  if (noHarm !== undefined) return noHarm ? `no harm${pending}` : 'harm not ruled out';
  return verdict === 'adopt' ? `adopt${pending}` : verdict.replace('not-shown', 'not shown');
}

/** What has changed since a verdict was recorded. If it has another outcome now, something has. */
export function whatChanged(
  past: { labelsChanged: boolean | null; ruleChanged: boolean },
  outcomeChanged: boolean,
): string | undefined {
  if (past.labelsChanged)
    return past.ruleChanged && outcomeChanged
      ? 'The labels and the rule have both changed'
      : 'The labels have changed';
  if (!outcomeChanged) return undefined;
  return past.ruleChanged
    ? 'The rule has changed, and the labels have not,'
    : "The cases' slices or clusters have changed";
}
