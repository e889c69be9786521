export const UNUSABLE_KINDS = ['truncated', 'invalid', 'refused', 'overflow'] as const;

export type UnusableKind = (typeof UNUSABLE_KINDS)[number];

/** What a variant decided on one repeat of one case. */
export type Decision =
  /** `accept` holds rising positions in the case's candidates. */
  | { kind: 'select'; accept: number[] }
  /** `grades` holds the results of function and rubric checks, by `checkKey`. */
  | { kind: 'answer'; text: string; grades?: Record<string, boolean> }
  | { kind: 'unusable'; reason: UnusableKind; detail: string };

export function invalid(detail: string): Decision {
  return { kind: 'unusable', reason: 'invalid', detail };
}

export function selection(positions: Iterable<number>): Decision {
  const listed = [...positions];
  const rising = listed.every((position, index) => index === 0 || position > (listed[index - 1] as number));
  return { kind: 'select', accept: rising ? listed : [...new Set(listed)].sort((a, b) => a - b) };
}

/** Joins the decisions on the chunks of one pool. One unusable part makes the whole unusable. */
export function joinDecisions(parts: Decision[]): Decision {
  const whole = parts.length === 1 ? parts[0] : parts.find((part) => part.kind !== 'select');
  return whole ?? selection(parts.flatMap((part) => (part.kind === 'select' ? part.accept : [])));
}
