import type { Case } from '../cases/case.ts';
import { linked, nearDuplicates } from '../cases/near-duplicates.ts';
import { tally } from '../stats/descriptive.ts';
import { hasContent, taskOf } from '../tasks/index.ts';
import { digest } from '../text/digest.ts';
import { termKey } from '../text/term.ts';

/** Why a case may not enter the holdout. */
export type Exposure = 'run' | 'named';

export interface SplitRules {
  /** How many cases the holdout should have in all. */
  size: number;
  seed: number;
  exposure(testCase: Case): Exposure | undefined;
}

export interface Placement {
  testCase: Case;
  standing: 'train' | 'holdout';
  /** Absent when the draw decided. */
  because?: Exposure | 'near-duplicate';
}

/** A case whose search found nothing waits until it has something to hold out. */
export function isUnsplit(testCase: Case): boolean {
  return !testCase.split && testCase.standing === 'train' && hasContent(testCase);
}

/** Places the cases that have no side yet. The draw depends on the seed and the terms, not on their order. */
export function planSplit(cases: Case[], { size, seed, exposure }: SplitRules): Placement[] {
  const clusters = familiesOf(cases);
  const clustered = new Set(clusters.flat());
  const families = [
    ...clusters,
    ...cases.filter((testCase) => !clustered.has(testCase)).map((testCase) => [testCase]),
  ];

  const placements: Placement[] = [];
  const free: { members: Case[]; rank: string }[] = [];
  for (const family of families) {
    const members = family.filter(isUnsplit);
    const held = family.some(({ standing }) => standing === 'holdout');
    const open = family.some((testCase) =>
      isUnsplit(testCase) ? exposure(testCase) : testCase.split || testCase.standing === 'seen',
    );
    if (held || open) {
      for (const testCase of members) {
        const because = exposure(testCase);
        const standing = held && !because ? 'holdout' : 'train';
        placements.push({ testCase, standing, because: because ?? 'near-duplicate' });
      }
    } else if (members.length > 0) {
      free.push({ members, rank: digest([seed, members.map(({ query }) => termKey(query)).sort()[0]]) });
    }
  }

  let wanted = size - [...cases, ...placements].filter(({ standing }) => standing === 'holdout').length;
  for (const members of inProportion(
    free.sort((a, b) => (a.rank < b.rank ? -1 : 1)).map((family) => family.members),
    cases,
  )) {
    const standing = members.length <= wanted ? 'holdout' : 'train';
    if (standing === 'holdout') wanted -= members.length;
    for (const testCase of members) placements.push({ testCase, standing });
  }
  return placements;
}

/** The cases that must stand on one side: near-duplicates, and those of one cluster. */
export function familiesOf(cases: Case[]): Case[][] {
  const similar = new Map(
    nearDuplicates(cases, ({ query }) => query).flatMap((some) => some.map((testCase) => [testCase, some])),
  );
  return linked(cases, (testCase) => [testCase.cluster, similar.get(testCase)].filter(Boolean));
}

/** The families in an order of which any start holds each class in proportion. Within a class, they keep theirs. */
function inProportion(families: Case[][], cases: Case[]): Case[][] {
  const stratumOf = (testCase: Case) => taskOf(testCase).stratum?.(testCase);
  const sizes = new Map(tally(cases.map(stratumOf)));
  const taken = new Map(tally(cases.filter(({ standing }) => standing === 'holdout').map(stratumOf)));
  const placed = families.map((members) => {
    const stratum = stratumOf(members[0] as Case);
    const before = taken.get(stratum) ?? 0;
    taken.set(stratum, before + members.length);
    return { members, share: (before + members.length / 2) / (sizes.get(stratum) ?? 1) };
  });
  return placed.sort((a, b) => a.share - b.share).map(({ members }) => members);
}
