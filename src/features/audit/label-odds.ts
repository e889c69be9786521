import type { Label } from '../../cases/case.ts';
import { fitLogistic, type Row } from '../../stats/logistic.ts';

/** The share of labels taken to be wrong before any vote is counted. */
export const LABEL_NOISE = 0.03;

/** Ridge penalties on the level, on the slope of the plain vote, and on each voter's own weight. */
const ACROSS_CASES = { level: 0.1, slope: 0.1, voter: 100 };
const WITHIN_A_CASE = { level: 0.3, slope: 30, voter: 4 };
/** More cases than this tell no more about the voters in general. */
const MOST_CASES = 400;

/** One case's labels, and each voter's shares on it. */
export interface VotedCase {
  labels: (Label | undefined)[];
  shares: (Float32Array | undefined)[];
}

/**
 * For each label, the log-odds of "accept" going by the votes and by the other labels. Voters are
 * weighed across the set, and then within each case: some cases are labelled more strictly than
 * others, and a variant that is sound on one may be useless on the next.
 */
export function labelOdds(cases: VotedCase[]): Float64Array[] {
  const voters = cases[0]?.shares.length ?? 0;
  const penalties = ({ level, slope, voter }: typeof ACROSS_CASES) => [
    level,
    slope,
    ...Array<number>(voters).fill(voter),
  ];
  const step = Math.ceil(cases.length / MOST_CASES);
  const sample = cases.filter((_, index) => index % step === 0).flatMap(rowsOf);
  const general = fitLogistic(sample, penalties(ACROSS_CASES), LABEL_NOISE);

  return cases.map((votedCase) => {
    const rows = rowsOf(votedCase);
    for (const row of rows) row.offset = general.odds(row);
    const own = fitLogistic(rows, penalties(WITHIN_A_CASE), LABEL_NOISE);
    const odds = new Float64Array(votedCase.labels.length);
    for (const row of rows) odds[row.position] = own.oddsWithout(row);
    return odds;
  });
}

/** One row for each label that has a vote. It starts from the log-odds of the plain vote. */
function rowsOf({ labels, shares }: VotedCase): (Row & { position: number })[] {
  const size = 2 + shares.length;
  const all = new Float64Array(labels.length * size);
  return labels.flatMap((label, position) => {
    const features = all.subarray(position * size, (position + 1) * size);
    let [cast, accepted] = [0, 0];
    for (let voter = 0; voter < shares.length; voter++) {
      const share = shares[voter]?.[position] ?? Number.NaN;
      if (Number.isNaN(share)) continue;
      cast++;
      accepted += share;
      features[2 + voter] = share - 0.5;
    }
    if (!label || cast === 0) return [];
    const offset = Math.log((accepted + 0.5) / (cast - accepted + 0.5));
    features[0] = 1;
    features[1] = offset;
    return { position, features, offset, positive: label === 'accept' };
  });
}
