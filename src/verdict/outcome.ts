import type { Verdict } from './verdict.ts';

/** A verdict without its figures. */
export type Outcome = Pick<Verdict, 'verdict' | 'reason' | 'met' | 'noHarm' | 'gate' | 'unchecked'>;

export function outcomeOf({ verdict, reason, met, noHarm, gate, unchecked }: Outcome): Outcome {
  return { verdict, reason, met, noHarm, gate, unchecked };
}

/** Under the no-harm gate, the gate's answer is the one that was asked for. */
export function sameOutcome(a: Outcome, b: Outcome): boolean {
  if ((a.reason === 'checks-pending') !== (b.reason === 'checks-pending')) return false;
  if (a.gate && a.gate !== b.gate) return false;
  return a.noHarm === undefined ? a.verdict === b.verdict : a.noHarm === b.noHarm;
}
