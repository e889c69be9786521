import { type Case, caseId, type GoldenSet } from '../../cases/case.ts';
import { duplicateCases } from '../../cases/near-duplicates.ts';
import type { Auditing, LabelFindings } from '../../tasks/common/audit.ts';
import { findingId, LEAVE, type Suspicion } from '../../tasks/common/finding.ts';
import type { Facets } from '../../tasks/common/task.ts';
import { loadByKind } from '../../tasks/index.ts';
import { examples } from '../../text/phrases.ts';

/** How each kind of case is audited. */
export type Audits = Map<string, Auditing>;

export function loadAudits(): Promise<Audits> {
  return loadByKind((task) => task.audit?.());
}

/** All that the labels say about one another, the holdout's included. It needs no reply. */
export function labelFindings(set: GoldenSet, facets: Facets, audits: Audits): LabelFindings {
  const found = [...audits.values()].flatMap((auditing) => auditing.labelFindings?.(set, facets) ?? []);
  const duplicates = duplicateCases(set.cases).map((cluster) => duplicateFinding(cluster, audits));
  return {
    suspicions: [...found.flatMap(({ suspicions }) => suspicions), ...duplicates],
    facets: found.flatMap((each) => each.facets),
  };
}

/** Cases with nearly the same query. A verdict counts them as one, but their labels may disagree. */
function duplicateFinding(cluster: Case[], audits: Audits): Suspicion {
  const [dispute] = [...audits].flatMap(
    ([kind, auditing]) => auditing.dispute?.(cluster.filter((testCase) => testCase.kind === kind)) ?? [],
  );
  const { subjects = [], suspects = [], choices = [] } = dispute ?? {};
  const ids = cluster.map(caseId);
  const held = cluster.filter(({ standing }) => standing === 'holdout').map(caseId);
  const leaks = held.length > 0 && held.length < cluster.length;
  const sentences = [
    `${examples(ids)} are nearly the same query, so they are not independent evidence.`,
    leaks && `The others give away the held-out ${examples(held)}.`,
    dispute?.text,
  ];
  return {
    id: findingId('duplicates', ids, subjects),
    kind: 'duplicates',
    text: sentences.filter(Boolean).join(' '),
    cases: ids,
    products: subjects,
    doubt: leaks || dispute ? 0.7 : 0.2,
    suspects,
    choices: [...choices, LEAVE],
  };
}
