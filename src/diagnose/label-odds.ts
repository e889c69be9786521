import type { Label } from '../golden/schema.ts';

/** One case's labels, and each voter's shares on it. */
export interface Ballot {
  labels: (Label | undefined)[];
  shares: (Float32Array | undefined)[];
}

/** For each label, the log-odds of "accept" that the votes give it. */
export function labelOdds(ballots: Ballot[]): Float64Array[] {
  return ballots.map(({ labels, shares }) =>
    Float64Array.from(labels, (_, position) => {
      const cast = shares.map((own) => own?.[position] ?? Number.NaN).filter((share) => share >= 0);
      const accepted = cast.reduce((total, share) => total + share, 0);
      return Math.log((accepted + 0.5) / (cast.length - accepted + 0.5));
    }),
  );
}
