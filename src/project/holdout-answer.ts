import type { GoldenSet } from '../cases/case.ts';
import { casesById } from '../cases/case.ts';
import type { VariantRecord } from '../core/evidence.ts';
import { labelsDigest } from '../core/evidence.ts';
import type { Sides } from '../verdict/pairs.ts';
import type { HoldoutAnswer } from '../verdict/verdict.ts';
import { readLedger } from './ledger.ts';
import type { Project } from './project.ts';

/**
 * What the holdout last said that bears on a verdict. A confirmation is for the very variants and labels that it saw.
 * A contradiction also stands when either side is edited, until a look at the edit says otherwise.
 * `order` is a recorded verdict's place in the ledger.
 */
export function holdoutAnswer(
  { ledgerPath }: Project,
  set: GoldenSet,
  { baseline, candidate, order = Number.POSITIVE_INFINITY }: Sides<VariantRecord> & { order?: number },
): HoldoutAnswer | undefined {
  const isAlike = (a: VariantRecord, b: VariantRecord) =>
    a.fingerprint === b.fingerprint || (a.gist !== undefined && a.gist === b.gist);
  if (baseline.fingerprint === candidate.fingerprint) return undefined;
  const looks = readLedger(ledgerPath, 'look').filter(({ command, variants: [a, b] }) => {
    if (command !== 'confirm' || !a || !b) return false;
    if (isAlike(a, baseline)) return isAlike(b, candidate) || b.name === candidate.name;
    return a.name === baseline.name && isAlike(b, candidate);
  });
  const own = looks.findLast(
    ({ variants: [a, b] }) => a && isAlike(a, baseline) && b?.fingerprint === candidate.fingerprint,
  );
  const look = own ?? looks.at(-1);
  if (look?.result === 'contradicted') return look.result;
  // Code that can change unseen may no longer be what the look saw.
  const saw =
    own && own.variants[0]?.fingerprint === baseline.fingerprint && (!own.changeable || order <= own.order);
  if (!saw) return undefined;
  const byId = casesById(set.cases);
  const labels = labelsDigest(own.cases.flatMap((id) => byId.get(id) ?? []));
  return (own.labels ?? labels) === labels ? (own.result as HoldoutAnswer) : undefined;
}
