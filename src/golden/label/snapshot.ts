import { InputError } from '../../errors.ts';
import { type Candidate, GOLDEN_FORMAT, goldenSchema, type SelectCase } from '../schema.ts';

/** All that labelling can change in a case. Putting it back undoes an edit. */
export interface Snapshot extends Pick<SelectCase, 'groups' | 'skipped'> {
  candidates: Pick<Candidate, 'id' | 'group' | 'label' | 'overruled'>[];
}

export function snapshotOf({ groups, skipped, candidates }: SelectCase): Snapshot {
  const labels = candidates.map(({ id, group, label, overruled }) => ({ id, group, label, overruled }));
  return structuredClone({ groups, skipped, candidates: labels });
}

export function restore(found: SelectCase, snapshot: Snapshot): void {
  // A snapshot may have been to a browser and back, so it is checked like a file.
  const { kind, serial, query, standing } = found;
  const cases = [{ ...snapshot, kind, serial, query, standing }];
  const earlier = goldenSchema.safeParse({ format: GOLDEN_FORMAT, nextSerial: 0, cases }).data?.cases[0];
  const same = (other: SelectCase) =>
    found.candidates.every(({ id }, index) => other.candidates[index]?.id === id);
  if (earlier?.kind !== 'select' || !same(earlier)) {
    throw new InputError(`That is not an earlier state of "${query}", so nothing was undone.`);
  }
  Object.assign(found, { groups: earlier.groups, skipped: earlier.skipped });
  for (const [index, { group, label, overruled }] of earlier.candidates.entries()) {
    Object.assign(found.candidates[index] ?? {}, { group, label, overruled });
  }
}
