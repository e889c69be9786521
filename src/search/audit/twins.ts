import { type Case, caseId, type Label } from '../../cases/case.ts';
import { duplicateCases } from '../../cases/near-duplicates.ts';
import { findingId, inCase, LEAVE, type Suspicion } from '../../tasks/common/finding.ts';
import { count, examples } from '../../text/phrases.ts';
import { withoutAccents } from '../../text/stem.ts';
import { termKey } from '../../text/term.ts';
import { type Item, isSelect, type SelectCase } from '../case.ts';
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

/** Cases with nearly the same query. A verdict counts them as one, but their labels may disagree. */
export function duplicateFindings(cases: readonly Case[]): Suspicion[] {
  return duplicateCases(cases).map((cluster): Suspicion => {
    const disputed = disputedIn(cluster.filter(isSelect));
    const products = disputed.flatMap(({ testCase, members }) => members.map((one) => inCase(testCase, one)));
    const ids = cluster.map(caseId);
    const held = cluster.filter(({ standing }) => standing === 'holdout').map(caseId);
    const leaks = held.length > 0 && held.length < cluster.length;
    const shared = new Set(products.map(({ id }) => id)).size;
    const sentences = [
      `${examples(ids)} are nearly the same query, so they are not independent evidence.`,
      leaks && `The others give away the held-out ${examples(held)}.`,
      shared > 0 && `They give opposite labels to ${count(shared, 'shared product')}.`,
    ];
    const leaders = disputed.slice(0, 3);
    return {
      id: findingId('duplicates', ids, products),
      kind: 'duplicates',
      text: sentences.filter(Boolean).join(' '),
      cases: ids,
      products,
      doubt: leaks || shared > 0 ? 0.7 : 0.2,
      suspects: leaders[0]
        ? differing(disputed, leaders[0]).map(({ testCase, one }) => inCase(testCase, one))
        : [],
      choices: [
        ...leaders.map((leader) => ({
          id: `follow-${leader.testCase.serial}`,
          text: `Label them as "${caseId(leader.testCase)}" does`,
          edits: differing(disputed, leader).flatMap(
            ({ testCase, one, label }) => relabelling(testCase, [one], label).edits,
          ),
        })),
        LEAVE,
      ],
    };
  });
}

interface Disputed {
  testCase: SelectCase;
  members: Item[];
}

function disputedIn(cluster: SelectCase[]): Disputed[] {
  const all = cluster.flatMap(({ candidates }) => candidates);
  const idsOf = (label: Label) => new Set(all.filter((one) => one.label === label).map(({ id }) => id));
  const [accepted, rejected] = [idsOf('accept'), idsOf('reject')];
  return cluster
    .map((testCase) => ({
      testCase,
      members: testCase.candidates.filter(({ id, label }) => label && accepted.has(id) && rejected.has(id)),
    }))
    .filter(({ members }) => members.length > 0);
}

/** The products that the leader labels otherwise, each with the leader's label. */
function differing(disputed: Disputed[], leader: Disputed) {
  const labels = new Map(leader.members.map(({ id, label }) => [id, label]));
  return disputed.flatMap(({ testCase, members }) =>
    members.flatMap((one) => {
      const label = labels.get(one.id);
      return label && label !== one.label ? [{ testCase, one, label }] : [];
    }),
  );
}
