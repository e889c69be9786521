import type { Session } from '../../calls/session.ts';
import type { Case, GoldenSet } from '../../cases/case.ts';
import { caseId, casesById } from '../../cases/case.ts';
import type { Comparison } from '../../core/comparison.ts';
import { judgeEvidence } from '../../core/comparison.ts';
import { plannedOrders } from '../../core/loop.ts';
import { appendLedger, readLedger } from '../../project/ledger.ts';
import type { VerdictEntry } from '../../project/past-verdicts.ts';
import { contextOf, recordVerdicts } from '../../project/past-verdicts.ts';
import type { VariantComparison } from '../../project/plan.ts';
import { planComparisons } from '../../project/plan.ts';
import type { Project } from '../../project/project.ts';
import { prepareOpenRun } from '../../project/session.ts';
import { casesNamedByChange } from '../../project/variants.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import { digest } from '../../text/digest.ts';
import type { Sides } from '../../verdict/pairs.ts';
import { gatherEvidence } from '../compare/compare.ts';
import type { Allowance } from './allowance.ts';
/** An ordinary comparison, at a bar that rises with each finalist that these cases have met. */
export async function judgeFinalist(
  {
    project,
    set,
    session,
    allowance,
  }: { project: Project; set: GoldenSet; session: Session; allowance: Allowance },
  sides: Sides<Variant>,
  cases: Case[],
): Promise<Comparison> {
  const id = digest([sides.baseline.fingerprint, sides.candidate.fingerprint, cases.map(caseId)]);
  const earlier = [...new Set(readLedger(project.ledgerPath, 'trial').map((entry) => entry.id))];
  const trial = (earlier.includes(id) ? earlier.indexOf(id) : earlier.length) + 1;
  const [planned] = planComparisons(project, sides.baseline, [sides.candidate], cases, {
    question: 'gain',
  }) as [VariantComparison];
  // The chances of all trials then add up to under twice the first's.
  Object.assign(planned.plan, { trial, candidates: trial ** 2 });
  planned.named = await casesNamedByChange(set, cases, planned.main);
  planned.affords = allowance.take;
  await prepareOpenRun(project, session, plannedOrders(session, [planned]), cases);
  // It counts from its first call, so that stopping a trial that looks bad does not take it back.
  if (!earlier.includes(id))
    appendLedger(project.ledgerPath, { type: 'trial', id, variant: sides.baseline.name });

  const evidence = await gatherEvidence(session, [planned]);
  const byId = casesById(cases);
  const judged = evidence.map((each) => judgeEvidence(each, byId));
  const [result] = judged as [(typeof judged)[number]];
  // A finalist that is not saved is no variant, and so has no place among the verdicts.
  if (result.verdict !== 'adopt' || result.unchecked)
    return { ...result, id: '', skipped: [], holdoutCases: 0 };
  const [entry] = recordVerdicts(project, session.store, set, byId, evidence, judged, 0) as [VerdictEntry];
  return { ...result, ...contextOf(project, set, entry) };
}
