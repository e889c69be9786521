import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { GOLDEN_FORMAT, type GoldenSet, type Label } from '../../src/cases/case.ts';
import type { Item, SelectCase } from '../../src/search/case.ts';
import { formatPolicies, makePolicies } from '../../src/search/policies/policies.ts';
import { formatGolden } from '../../src/set/file.ts';
import { type Random, seededRandom, shuffled } from '../../src/stats/random.ts';
import { makeProducts } from './grocery-products.ts';
import { type Kind, readTerms, type Term } from './grocery-terms.ts';

const STAMP = { by: 'model-labelled', at: '2027-01-01T00:00:00.000Z' };

/** The generated files of examples/grocery. */
export function groceryFiles(): Record<string, string> {
  const terms = readTerms(readFileSync(new URL('grocery-terms.txt', import.meta.url), 'utf8'));
  const cases = terms.map(makeCase);
  const set: GoldenSet = {
    format: GOLDEN_FORMAT,
    language: 'tr',
    nextSerial: cases.length,
    cases: cases.map((testCase) => ({ ...testCase, candidates: searchResults(testCase, cases) })),
  };
  return { 'golden.json': formatGolden(set).toString(), 'policies.json': formatPolicies(makePolicies(set)) };
}

function makeCase(term: Term, serial: number): SelectCase {
  const { query, standing, kinds } = term;
  const random = seededRandom(crc32(query));
  const letterOf = (index: number) => String.fromCharCode(65 + index);
  const decision = (label: Label) => ({ ...STAMP, label, ...(standing === 'blanket' && { blanket: true }) });
  return {
    kind: 'select',
    serial,
    query,
    standing: standing === 'holdout' ? 'holdout' : 'train',
    split: true,
    frozen: { at: STAMP.at, source: 'a fictional shop' },
    ...(standing === 'undecided' && { skipped: { ...STAMP, reason: 'The term is too broad to decide.' } }),
    groups: kinds.map(({ name, facet, label }, index) => ({
      letter: letterOf(index),
      name,
      facet,
      decision: label && decision(label),
    })),
    candidates: kinds.flatMap((kind, index) =>
      makeProducts(kind, sizeOf(kind, term, random), random).map((product) => ({
        ...product,
        group: letterOf(index),
        label: kind.label,
      })),
    ),
  };
}

/** About 28 products to accept and 25 to reject. */
function sizeOf(kind: Kind, { kinds, standing }: Term, random: Random): number {
  const fixedSize = ({ facet, label }: Kind) => {
    if (facet === 'multipack') return standing === 'blanket' ? 16 : 7;
    if (facet === 'premium') return 2;
    return label ? 0 : 3;
  };
  if (fixedSize(kind)) return fixedSize(kind);
  const side = kinds.filter(({ label }) => label === kind.label);
  const total = standing === 'blanket' ? 52 : kind.label === 'accept' ? 28 : 25;
  const left = side.reduce((rest, other) => rest - fixedSize(other), total);
  const weight = side.reduce((sum, other) => sum + (fixedSize(other) ? 0 : other.wordings.length + 1), 0);
  return Math.round(((left * (kind.wordings.length + 1)) / weight) * (0.75 + 0.5 * random()));
}

/** A search also returns a few strays, which fit no group and stay unlabelled. */
function searchResults(testCase: SelectCase, cases: SelectCase[]): Item[] {
  const random = seededRandom(testCase.serial);
  const own = new Set(testCase.candidates.map(({ id }) => id));
  const nearby = cases
    .filter(({ serial, standing }) => Math.abs(serial - testCase.serial) <= 3 && standing === 'train')
    .flatMap(({ candidates }) => candidates)
    .filter(({ id, name = '' }) => !own.has(id) && !/\d\s*x\s*\d/i.test(name));
  const strays = shuffled(nearby, random)
    .slice(0, testCase.skipped ? 0 : Math.floor(random() * 4.5))
    .map(({ id, name, price }) => ({ id, name, price }));
  return shuffled([...testCase.candidates, ...strays], random);
}
