import { InputError } from '../../errors.ts';
import { type Item, type SelectCase, selectSchema } from '../case.ts';

/** All that labelling can change in a case. Putting it back undoes an edit. */
export interface Snapshot extends Pick<SelectCase, 'groups' | 'skipped'> {
  candidates: Pick<Item, 'id' | 'group' | 'label' | 'overruled'>[];
}

export function snapshotOf({ groups, skipped, candidates }: SelectCase): Snapshot {
  const labels = candidates.map(({ id, group, label, overruled }) => ({ id, group, label, overruled }));
  return structuredClone({ groups, skipped, candidates: labels });
}

export function restore(testCase: SelectCase, snapshot: Snapshot): void {
  // A snapshot may have been to a browser and back, so it is checked like a file.
  const { kind, serial, query, standing } = testCase;
  const earlier = selectSchema.safeParse({ ...snapshot, kind, serial, query, standing }).data;
  const same = (other: SelectCase) =>
    testCase.candidates.every(({ id }, index) => other.candidates[index]?.id === id);
  if (!earlier || !same(earlier)) {
    throw new InputError(`That is not an earlier state of "${query}", so nothing was undone.`);
  }
  Object.assign(testCase, { groups: earlier.groups, skipped: earlier.skipped });
  for (const [index, { group, label, overruled }] of earlier.candidates.entries()) {
    Object.assign(testCase.candidates[index] ?? {}, { group, label, overruled });
  }
}
