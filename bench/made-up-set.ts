import { readFileSync } from 'node:fs';
import type { GoldenSet } from '../src/cases/case.ts';
import type { SelectCase } from '../src/search/case.ts';
import { seededRandom } from '../src/stats/random.ts';

const CANDIDATES = 54;
const SYLLABLES = 'ka ze mi ro tu ba şe lo nu di fa gö pe sı vo yu ça hi'.split(' ');

export const GROCERY = new URL('../examples/grocery/', import.meta.url);

/** A word that no other number gives, and that no prompt holds. */
function coin(number: number): string {
  const digits = [...(number + SYLLABLES.length ** 2).toString(SYLLABLES.length)];
  return `${digits.map((digit) => SYLLABLES[Number.parseInt(digit, SYLLABLES.length)]).join('')}x`;
}

/** Train cases of 54 candidates: the grocery example's, over and over, each with its own term and products. */
export function madeUpSet(size: number): Omit<GoldenSet, 'cases'> & { cases: SelectCase[] } {
  const example: { cases: SelectCase[] } = JSON.parse(readFileSync(new URL('golden.json', GROCERY), 'utf8'));
  const models = example.cases.filter(({ skipped }) => !skipped);
  const random = seededRandom(size);
  const cases = Array.from({ length: size }, (_, serial): SelectCase => {
    const { split: _split, ...model } = models[serial % models.length] as SelectCase;
    const word = coin(serial);
    const pool = [...model.candidates, ...model.candidates].slice(0, CANDIDATES);
    const candidates = pool.map((item, index) => ({
      ...item,
      id: String(10_000_000 + serial * CANDIDATES + index),
      label: item.label ?? 'reject',
      name: item.name?.replace(' ', ` ${word} `),
      price: Math.round((item.price ?? 1) * (80 + 40 * random())) / 100,
    }));
    const groups = model.groups?.filter(({ letter }) => pool.some(({ group }) => group === letter));
    return { ...model, serial, query: `${word} ${model.query}`, standing: 'train', groups, candidates };
  });
  return { format: 1, language: 'tr', nextSerial: size, cases };
}
