import { caseId, type Label } from '../../cases/case.ts';
import { opposite } from '../../tasks/common/assertions.ts';
import { type Contradiction, contradicted, inCase, LEAVE } from '../../tasks/common/finding.ts';
import { examples } from '../../text/phrases.ts';
import type { Item, SelectCase } from '../case.ts';
import { membersByLetter } from '../groups.ts';
import type { Edit } from '../label/edit.ts';

/** A group is one finding when all its members are doubted, since one decision labelled them. Then each item is. */
export function selectSuspicions(
  testCase: SelectCase,
  doubted: (position: number) => boolean,
): Contradiction[] {
  const positions = new Map(testCase.candidates.map((item, position) => [item, position]));
  const positionOf = (item: Item) => positions.get(item) as number;
  const about = (items: Item[], title: string, letters?: string[]): Contradiction => {
    const label = items[0]?.label as Label;
    const products = items.map((item) => inCase(testCase, item));
    const choices = [relabelling(testCase, items, opposite(label), letters), LEAVE];
    return {
      positions: items.map(positionOf),
      verb: `${opposite(label)}ed`,
      finding: { ...contradicted(testCase, products, `${label}s ${title}`), suspects: products, choices },
    };
  };

  const byLetter = membersByLetter(testCase);
  const groups = (testCase.groups ?? []).flatMap(({ letter, name }) => {
    const members = byLetter.get(letter)?.filter(({ label }) => label) ?? [];
    const whole =
      members.length > 1 &&
      members.every((item) => doubted(positionOf(item)) && item.label === members[0]?.label);
    return whole
      ? about(members, `the ${members.length} products of group ${letter} (${name})`, [letter])
      : [];
  });
  const singles = testCase.candidates.filter(({ label }, position) => label && doubted(position));
  return [...groups, ...singles.map((item) => about([item], examples([item.name ?? item.id])))];
}

/** The choice that gives these products a label: through the groups `letters`, if that changes no other, else one by one. */
export function relabelling(testCase: SelectCase, products: Item[], label: Label, letters?: string[]) {
  const listed = new Set(products);
  const covered = testCase.candidates.filter(
    ({ group = '', overruled }) => letters?.includes(group) && !overruled,
  );
  const edits: Edit[] =
    letters && covered.every((one) => listed.has(one) || one.label === label)
      ? [
          { type: 'decide', letters, label },
          ...products.flatMap(({ id, overruled }): Edit[] =>
            overruled ? [{ type: 'overrule', id, label: null }] : [],
          ),
        ]
      : products.filter((one) => one.label !== label).map(({ id }) => ({ type: 'overrule', id, label }));
  const text = `${label === 'accept' ? 'Accept' : 'Reject'} ${products.length === 1 ? 'it' : 'them'}`;
  return { id: label, text, edits: edits.map((edit) => ({ case: caseId(testCase), edit })) };
}
