import { caseId, type Label, type Stamp } from '../../cases/case.ts';
import { cohenKappa } from '../../stats/kappa.ts';
import { hasAssertions } from '../../tasks/index.ts';
import { digest } from '../../text/digest.ts';
import type { SelectCase } from '../case.ts';

export type Second = NonNullable<SelectCase['seconds']>[number];

/** The same labelled cases for every second person, so that their agreements can be compared. */
export function secondSample(cases: SelectCase[], size: number): SelectCase[] {
  return cases
    .filter(hasAssertions)
    .map((testCase) => ({ testCase, rank: digest(['second', caseId(testCase)]) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .slice(0, size)
    .map(({ testCase }) => testCase);
}

/** A copy of the case with no trace of anyone's answer. */
export function blinded(testCase: SelectCase): SelectCase {
  const { skipped: _skipped, seconds: _seconds, groups, candidates, ...rest } = testCase;
  return {
    ...rest,
    groups: groups?.map(({ decision: _decision, ...group }) => group),
    candidates: candidates.map(({ label: _label, overruled: _overruled, ...item }) => item),
  };
}

/** The labels that a blinded copy was given. */
export function secondOf(answered: SelectCase, stamp: Stamp): Second {
  const ids = (wanted: Label) => answered.candidates.flatMap(({ id, label }) => (label === wanted ? id : []));
  return { ...stamp, accept: ids('accept'), reject: ids('reject') };
}

/** Replaces one person's second answer, or removes it. The case's own labels never change. */
export function putSecond(testCase: SelectCase, by: string, second: Second | undefined): void {
  const seconds = [
    ...(testCase.seconds ?? []).filter((other) => other.by !== by),
    ...(second ? [second] : []),
  ];
  testCase.seconds = seconds.length > 0 ? seconds : undefined;
}

/** Products of one group on which the second person went against the label. */
export interface Dispute {
  case: string;
  group?: string;
  name?: string;
  label: Label;
  second: Label;
  products: { id: string; name: string }[];
  reason?: string;
}

export interface Agreement {
  by: string;
  cases: number;
  /** Products that both labelled. */
  products: number;
  agreed: number;
  /** Cohen's kappa; null when both gave one and the same label throughout. */
  kappa: number | null;
  /** Cases whose first answer was also this person's. */
  ownCases: number;
  /** The largest first. */
  disputes: Dispute[];
}

/** How each second person's answers compare with today's labels. */
export function agreements(cases: SelectCase[]): Agreement[] {
  const people = new Set(cases.flatMap(({ seconds = [] }) => seconds.map(({ by }) => by)));
  return [...people].map((by) => agreementOf(cases, by));
}

function agreementOf(cases: SelectCase[], by: string): Agreement {
  const counts = { accept: { accept: 0, reject: 0 }, reject: { accept: 0, reject: 0 } };
  const disputes = new Map<string, Dispute>();
  const answered = cases.filter(({ seconds }) => seconds?.some((second) => second.by === by));
  for (const testCase of answered) {
    const { accept, reject, reason } = testCase.seconds?.find((second) => second.by === by) ?? {};
    const [accepted, rejected] = [new Set(accept), new Set(reject)];
    for (const { id, name = id, group, label } of testCase.candidates) {
      const second = accepted.has(id) ? 'accept' : rejected.has(id) ? 'reject' : undefined;
      if (!label || !second) continue;
      counts[label][second]++;
      if (label === second) continue;
      const key = `${testCase.serial} ${group} ${label}`;
      const kind = testCase.groups?.find(({ letter }) => letter === group)?.name;
      if (!disputes.has(key)) {
        disputes.set(key, { case: caseId(testCase), group, name: kind, label, second, products: [], reason });
      }
      disputes.get(key)?.products.push({ id, name });
    }
  }
  const agreed = counts.accept.accept + counts.reject.reject;
  return {
    by,
    cases: answered.length,
    products: agreed + counts.accept.reject + counts.reject.accept,
    agreed,
    kappa: cohenKappa([Object.values(counts.accept), Object.values(counts.reject)]),
    ownCases: answered.filter(({ groups }) => groups?.some(({ decision }) => decision?.by === by)).length,
    disputes: [...disputes.values()].sort((a, b) => b.products.length - a.products.length),
  };
}
