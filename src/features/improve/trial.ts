import type { Session } from '../../calls/session.ts';
import { type Case, caseId, type GoldenSet } from '../../cases/case.ts';
import { compareSources } from '../../core/compare.ts';
import type { ComparisonInContext, Judged } from '../../core/comparison.ts';
import { plannedOrders } from '../../core/loop.ts';
import { holdoutAnswer } from '../../project/holdout-answer.ts';
import { appendLedger, readLedger } from '../../project/ledger.ts';
import { contextOf, recordVerdicts, type VerdictEntry } from '../../project/past-verdicts.ts';
import { planInProject } from '../../project/plan.ts';
import type { Project } from '../../project/project.ts';
import { prepareOpenRun } from '../../project/session.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import { digest } from '../../text/digest.ts';
import type { Sides } from '../../verdict/pairs.ts';

export interface Trial {
  comparison: ComparisonInContext;
  /** The call limit ended it while the rule still asked for more. */
  wasCutShort: boolean;
}

/** An ordinary comparison, at a bar that rises with each finalist that these cases have met. */
export async function judgeFinalist(
  { project, set, session }: { project: Project; set: GoldenSet; session: Session },
  { baseline, candidate }: Sides<Variant>,
  cases: Case[],
): Promise<Trial> {
  const id = digest([baseline.fingerprint, candidate.fingerprint, cases.map(caseId)]);
  const earlier = [...new Set(readLedger(project.ledgerPath, 'trial').map((entry) => entry.id))];
  const trial = (earlier.includes(id) ? earlier.indexOf(id) : earlier.length) + 1;
  const planned = await planInProject(project, set, { baseline, candidates: [candidate] }, cases, {
    question: 'gain',
    trial,
    // The chances of all trials then add up to under twice the first's.
    candidates: trial ** 2,
  });
  await prepareOpenRun(project, session, plannedOrders(session, planned), cases);
  // It counts from its first call, so that stopping a trial that looks bad does not take it back.
  if (!earlier.includes(id)) appendLedger(project.ledgerPath, { type: 'trial', id, variant: baseline.name });

  const judged = await compareSources(session, planned, (sides) => holdoutAnswer(project, set, sides));
  const [{ comparison, need }] = judged as [Judged];
  const wasCutShort = need !== undefined;
  // A finalist that is not saved is no variant, and so has no place among the verdicts.
  if (!comparison.met)
    return { comparison: { ...comparison, id: '', skipped: [], holdoutCases: 0 }, wasCutShort };
  const [entry] = recordVerdicts(project, session.store, set, judged, 0) as [VerdictEntry];
  return { comparison: { ...comparison, ...contextOf(project, set, entry) }, wasCutShort };
}
