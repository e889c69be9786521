import { caseId } from '../../golden/cases.ts';
import type { Case } from '../../golden/schema.ts';
import { appendLedger, readLedger } from '../../project/ledger.ts';
import { digest } from '../../text/digest.ts';
import type { Assessment } from '../../verdict/assess.ts';
import type { Evidence } from '../../verdict/evidence.ts';
import type { Session } from '../session.ts';

/** Changes with any label or check of these cases. */
export function labelsDigest(cases: Iterable<Case>): string {
  return digest(
    Array.from(cases, (found) => [
      caseId(found),
      found.kind === 'answer'
        ? found.checks
        : found.candidates.map(({ label }) => label?.[0] ?? '-').join(''),
    ]),
  );
}

/** Stores the evidence, notes the verdict in the ledger unless it is there already as the latest, and gives its id. */
export function recordVerdicts(
  { store, project }: Session,
  cases: Case[],
  judged: { evidence: Evidence; assessment: Assessment }[],
): string[] {
  const labels = labelsDigest(cases);
  const latest = readLedger(project.ledgerPath, 'verdict').slice(-judged.length);
  return judged.map(({ evidence, assessment }) => {
    const replies = digest(evidence);
    const id = digest([replies, labels]).replace(/[-_]/g, '').slice(0, 10);
    store.records.put(replies, evidence);
    if (latest.some((entry) => entry.id === id)) return id;
    const side = (which: 'baseline' | 'candidate') => {
      const { name, source, fingerprint } = evidence[which];
      const { repeats, falseAccepts, misses } = assessment[which];
      return { name, fingerprint, source, repeats, falseAccepts, misses };
    };
    const { verdict, reason, noHarm, plan } = assessment;
    appendLedger(project.ledgerPath, {
      type: 'verdict',
      ...{ id, verdict, reason, noHarm, baseline: side('baseline'), candidate: side('candidate') },
      ...{ cases: cases.length, plan, labels, replies },
    });
    return id;
  });
}
