import { caseId, type Label } from '../../cases/case.ts';
import { findingId, inCase, LEAVE, type Suspicion } from '../../tasks/common/finding.ts';
import { examples } from '../../text/phrases.ts';
import { withoutAccents } from '../../text/stem.ts';
import { termKey } from '../../text/term.ts';
import type { Item, SelectCase } from '../case.ts';
import type { FacetsOf } from '../facets.ts';
import { relabelling } from './contradicted.ts';

/** Products of one case whose names differ only in spelling or word order, and whose labels are opposite. */
export function twinFindings(cases: SelectCase[], facetsOf: FacetsOf): Suspicion[] {
  const keyOf = createNameKey();
  return cases.flatMap((testCase) => {
    const byKey = new Map<string, Item[]>();
    // Twins have the same digits, which rules most names out before their words are read.
    const digits = testCase.candidates.map(({ name = '' }) => digitCounts(name));
    const [accepted, rejected] = ['accept', 'reject'].map(
      (wanted) => new Set(digits.filter((_, at) => testCase.candidates[at]?.label === wanted)),
    );
    for (const item of testCase.candidates.filter(
      (_, at) => accepted?.has(digits[at] as number) && rejected?.has(digits[at] as number),
    )) {
      const name = item.label && keyOf(item.name ?? '');
      if (!name) continue;
      const key = `${name}\n${facetsOf(item).join()}`;
      const others = byKey.get(key);
      if (others) others.push(item);
      else byKey.set(key, [item]);
    }
    const mixed = [...byKey.values()].filter((twins) => twins.some(({ label }) => label !== twins[0]?.label));
    return mixed.map((twins) => twinFinding(testCase, twins));
  });
}

/** "Süt 1 Lt." and "SUT 1L" get one key. A unit is cut to its first letter and stays with its number. */
function createNameKey(): (name: string) => string {
  const folded = new Map<string, string>();
  const fold = (token: string): string => {
    const word = withoutAccents(termKey(token))
      .replace(/^([\d.,]+) ?(\D?).*/, '$1$2')
      .replace(',', '.');
    folded.set(token, word);
    return word;
  };
  return (name) =>
    (name.match(/\d+(?:[.,]\d+)?(?: ?\p{L}{1,2}(?!\p{L}))?|[\p{L}\p{M}]+/gu) ?? [])
      .map((token) => folded.get(token) ?? fold(token))
      .sort()
      .join(' ');
}

/** A number that is the same for names with the same digits, in any order. */
function digitCounts(name: string): number {
  let counts = 0;
  for (let at = 0; at < name.length; at++) {
    const digit = name.charCodeAt(at) - 48;
    if (digit >= 0 && digit <= 9) counts += 8 ** digit;
  }
  return counts;
}

function twinFinding(testCase: SelectCase, twins: Item[]): Suspicion {
  const products = twins.map((twin) => inCase(testCase, twin));
  const having = (label: Label) => products.filter((product) => product.label === label);
  const [accepted, rejected] = [having('accept'), having('reject')];
  const first = (some: typeof products) => examples([some[0]?.name ?? '']);
  return {
    id: findingId('twins', null, products),
    kind: 'twins',
    text: `"${caseId(testCase)}" accepts ${first(accepted)} but rejects the near-identical ${first(rejected)}.`,
    cases: [caseId(testCase)],
    products,
    doubt: 0.7,
    suspects: accepted.length < rejected.length ? accepted : rejected,
    choices: [relabelling(testCase, twins, 'accept'), relabelling(testCase, twins, 'reject'), LEAVE],
  };
}
