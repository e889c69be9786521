import { doubtAbout } from '../diagnose/facet-findings.ts';
import type { GoldenSet } from '../golden/schema.ts';
import { readLedger } from '../project/ledger.ts';
import type { Project } from '../project/project.ts';
import type { Assessment } from '../verdict/assess.ts';

type Sides = Record<'baseline' | 'candidate', { fingerprint: string }> & { at?: string };

/** What the holdout last said about this pair of variants, if it was asked. `at` is when a past verdict was recorded. */
export function holdoutWord(
  { ledgerPath }: Project,
  { baseline, candidate, at }: Sides,
): Assessment['holdout'] {
  const look = readLedger(ledgerPath, 'look').findLast(
    ({ command, variants: [a, b], changeable, at: taken }) =>
      command === 'confirm' &&
      (!changeable || (at !== undefined && at <= taken)) &&
      a?.fingerprint === baseline.fingerprint &&
      b?.fingerprint === candidate.fingerprint,
  );
  return look?.result as Assessment['holdout'];
}

/** A sentence on a worse case whose labels go against the other cases, if there is one. */
export function doubtOf({ changes }: Assessment, set: GoldenSet, { settings }: Project): string | undefined {
  const worse = Object.values(changes).flatMap((change) => (change.worse ? change.worseCases : []));
  return worse.length > 0 ? doubtAbout(set, settings.facets, worse) : undefined;
}
