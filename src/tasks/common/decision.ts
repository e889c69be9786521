export const UNUSABLE_KINDS = ['truncated', 'invalid', 'refused', 'overflow'] as const;

export type UnusableKind = (typeof UNUSABLE_KINDS)[number];

/** What a variant decided on one repeat of one case, as its task read it. It is stored as JSON. */
export interface Decision {
  kind: string;
}

/** The variant's reply was broken. */
export interface Unusable {
  kind: 'unusable';
  reason: UnusableKind;
  detail: string;
}

export function isUnusable(decision: Decision): decision is Unusable {
  return decision.kind === 'unusable';
}

export function invalid(detail: string): Unusable {
  return { kind: 'unusable', reason: 'invalid', detail };
}

/** There is no result: the call was lost, or the scorer could not say. It counts against neither variant. */
export interface Missing {
  kind: 'missing';
  detail: string;
}

export function isMissing(decision: Decision): decision is Missing {
  return decision.kind === 'missing';
}

export function missing(detail: string): Missing {
  return { kind: 'missing', detail };
}
