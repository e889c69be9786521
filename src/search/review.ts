import type { Label, Stamp } from '../cases/case.ts';
import { namedValues, type Reviewing } from '../tasks/common/review.ts';
import type { Differences } from '../tasks/common/scoring.ts';
import { bySide, type Sides } from '../verdict/pairs.ts';
import type { Item, SelectCase, Selection } from './case.ts';

const isPicked = ({ label, overruled }: Item) => label !== undefined && overruled?.picked === true;

/** Whether its labels are those of a review, or it has none yet. */
export function restsOnReview({ candidates }: SelectCase): boolean {
  return candidates.some(isPicked) || !candidates.some(({ label }) => label);
}

export const selectReview: Reviewing<SelectCase> = {
  comparable: (cases) => cases.filter(({ candidates }) => candidates.length > 0),
  lacksLabels: ({ candidates }) => candidates.some(({ label }) => !label),
  picked: ({ candidates }) => candidates.filter(isPicked).length,
  unpicked: (testCase) => ({
    ...testCase,
    candidates: testCase.candidates.map((item) => (isPicked(item) ? { ...item, label: undefined } : item)),
  }),
  questions({ candidates }, open) {
    const wanted = new Set(open);
    return candidates
      .filter(({ id }) => wanted.has(id))
      .map(({ id, name = id, price, fields }) => ({
        id,
        name,
        details: namedValues({ price, ...fields }).join(' · ') || undefined,
      }));
  },
  nameOf(testCase, id) {
    const item = findItem(testCase, id);
    return item && (item.name ?? id);
  },
  save(testCase, { id, label }, stamp) {
    const item = findItem(testCase, id);
    if (!item) return 'unknown';
    return pickLabel(item, label, stamp) ? 'saved' : 'kept';
  },
  isSaved: ({ candidates }, { id, label }) =>
    candidates.some((item) => item.id === id && item.label && (item.label === label || !isPicked(item))),
};

/** A refresh may have dropped the item since it was asked about. */
function findItem({ candidates, gone = [] }: SelectCase, id: string): Item | undefined {
  return [...candidates, ...gone].find((item) => item.id === id);
}

export function differences(
  testCase: SelectCase,
  decisions: Sides<(Selection | undefined)[]>,
): Differences<SelectCase> | undefined {
  if (!selectReview.lacksLabels(testCase)) return undefined;
  const shares = bySide((side) => {
    const made = decisions[side].filter((each) => each !== undefined);
    const times = testCase.candidates.map(() => 0);
    for (const { accept } of made) for (const at of accept) (times[at] as number)++;
    return times.map((each) => each / made.length);
  });
  // NaN, where a side has no usable reply, is no difference.
  const rises = shares.candidate.map((share, at) => share - (shares.baseline[at] as number) || 0);
  const presumes = restsOnReview(testCase);
  const labelled = (labelFor: (rise: number) => Label | undefined): SelectCase => ({
    ...testCase,
    candidates: testCase.candidates.map((item, at) => {
      const agreed = (shares.baseline[at] || shares.candidate[at] || 0) >= 0.5 ? 'accept' : 'reject';
      const label = rises[at] ? labelFor(rises[at]) : presumes ? agreed : undefined;
      return item.label || !label ? item : { id: item.id, label };
    }),
  });
  return {
    open: testCase.candidates.flatMap(({ id, label }, at) => (!label && rises[at] ? id : [])),
    presumed: labelled(() => undefined),
    favouring: (side) => labelled((rise) => (rise > 0 === (side === 'candidate') ? 'accept' : 'reject')),
  };
}

/** Labels one item in place, or takes that back. It gives false, and leaves it be, if it has another label from elsewhere. */
function pickLabel(item: Item, label: Label | null, stamp: Stamp): boolean {
  if (item.label && !isPicked(item)) return item.label === label;
  if (item.label !== label)
    Object.assign(item, {
      label: label ?? undefined,
      overruled: label ? { ...stamp, picked: true } : undefined,
    });
  return true;
}
