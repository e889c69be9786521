import { caseId } from '../golden/cases.ts';
import type { FacetsOf } from '../golden/facets.ts';
import { nearDuplicates } from '../golden/near-duplicates.ts';
import type { Candidate, Case, Label, SelectCase } from '../golden/schema.ts';
import { count, examples } from '../text/phrases.ts';
import { withoutAccents } from '../text/stem.ts';
import { termKey } from '../text/term.ts';
import { findingId, LEAVE, productOf, relabelling, type Suspicion } from './finding.ts';

/** Products of one case whose names differ only in spelling or word order, and whose labels are opposite. */
export function twinFindings(cases: SelectCase[], facetsOf: FacetsOf): Suspicion[] {
  const keyOf = createNameKey();
  return cases.flatMap((found) => {
    const byKey = new Map<string, Candidate[]>();
    for (const candidate of found.candidates) {
      const name = candidate.label && keyOf(candidate.name ?? '');
      if (!name) continue;
      const key = `${name}\n${facetsOf(candidate).join()}`;
      const others = byKey.get(key);
      if (others) others.push(candidate);
      else byKey.set(key, [candidate]);
    }
    const mixed = [...byKey.values()].filter((twins) => twins.some(({ label }) => label !== twins[0]?.label));
    return mixed.map((twins) => twinFinding(found, twins));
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

function twinFinding(found: SelectCase, twins: Candidate[]): Suspicion {
  const products = twins.map((twin) => productOf(found, twin));
  const having = (label: Label) => products.filter((product) => product.label === label);
  const [accepted, rejected] = [having('accept'), having('reject')];
  const first = (some: typeof products) => examples([some[0]?.name ?? '']);
  return {
    id: findingId('twins', null, products),
    kind: 'twins',
    text: `"${caseId(found)}" accepts ${first(accepted)} but rejects the near-identical ${first(rejected)}.`,
    cases: [caseId(found)],
    products,
    doubt: 0.7,
    suspects: accepted.length < rejected.length ? accepted : rejected,
    choices: [relabelling(found, twins, 'accept'), relabelling(found, twins, 'reject'), LEAVE],
  };
}

/** Cases with nearly the same query. They count twice in a verdict, and may disagree. */
export function duplicateFindings(cases: readonly Case[]): Suspicion[] {
  // An answer case with an id shares its query on purpose: its other fields differ.
  const comparable = cases.filter((found) => found.kind === 'select' || found.id === undefined);
  return nearDuplicates(comparable, ({ query }) => query).map((cluster): Suspicion => {
    const disputed = disputedIn(cluster.filter((found) => found.kind === 'select'));
    const products = disputed.flatMap(({ found, members }) => members.map((one) => productOf(found, one)));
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
        ? differing(disputed, leaders[0]).map(({ found, one }) => productOf(found, one))
        : [],
      choices: [
        ...leaders.map((leader) => ({
          id: `follow-${leader.found.serial}`,
          text: `Label them as "${caseId(leader.found)}" does`,
          edits: differing(disputed, leader).flatMap(
            ({ found, one, label }) => relabelling(found, [one], label).edits,
          ),
        })),
        LEAVE,
      ],
    };
  });
}

interface Disputed {
  found: SelectCase;
  members: Candidate[];
}

function disputedIn(cluster: SelectCase[]): Disputed[] {
  const all = cluster.flatMap(({ candidates }) => candidates);
  const idsOf = (label: Label) => new Set(all.filter((one) => one.label === label).map(({ id }) => id));
  const [accepted, rejected] = [idsOf('accept'), idsOf('reject')];
  return cluster
    .map((found) => ({
      found,
      members: found.candidates.filter(({ id, label }) => label && accepted.has(id) && rejected.has(id)),
    }))
    .filter(({ members }) => members.length > 0);
}

/** The products that the leader labels otherwise, each with the leader's label. */
function differing(disputed: Disputed[], leader: Disputed) {
  const labels = new Map(leader.members.map(({ id, label }) => [id, label]));
  return disputed.flatMap(({ found, members }) =>
    members.flatMap((one) => {
      const label = labels.get(one.id);
      return label && label !== one.label ? [{ found, one, label }] : [];
    }),
  );
}
