// Checks the verdict's claims about exchange rates on recorded relevance judges.
// Usage: npx jiti bench/exchange-rates.ts FOLDER [SPLITS]
// FOLDER holds labels.qrels and runs/*.txt, in which a grade of 2 or more is an accept.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Repeat, scorePairs } from '../src/core/pairs.ts';
import type { SelectCase } from '../src/search/case.ts';
import { readJudgments } from '../src/search/judgments.ts';
import { readRecordings } from '../src/search/recorded.ts';
import { sum } from '../src/stats/descriptive.ts';
import { shuffled } from '../src/stats/random.ts';
import { percent } from '../src/text/phrases.ts';
import { exchangeRates } from '../src/verdict/exchange-rates.ts';
import { judge } from '../src/verdict/judge.ts';
import { costScale } from '../src/verdict/measure.ts';
import { clustersOn, meanDifference, type Pair, swapped } from '../src/verdict/pairs.ts';
import { planFor } from './verdict/comparison.ts';
import { draws } from './verdict/draws.ts';

const [folder, splits = '20'] = process.argv.slice(2);
if (!folder) {
  console.error('Usage: npx jiti bench/exchange-rates.ts FOLDER [SPLITS]');
  process.exit(2);
}

const cases = new Map<string, SelectCase>();
for (const { query, id, label } of await readJudgments(join(folder, 'labels.qrels'), { acceptFrom: 2 })) {
  if (!cases.has(query))
    cases.set(query, { kind: 'select', serial: cases.size, query, standing: 'train', candidates: [] });
  cases.get(query)?.candidates.push({ id, label });
}
const recordings = await Promise.all(
  readdirSync(join(folder, 'runs')).map((variant) =>
    readRecordings(join(folder, 'runs', variant), { variant, acceptFrom: 2, cases: [...cases.values()] }),
  ),
);
const repeats = recordings
  .flat()
  .map(({ decide }) => [...cases.values()].map((each) => [{ decision: decide(each), replies: [] }]));
const plan = planFor(cases.size, { repeats: 1, fixed: true, recorded: { baseline: 1, candidate: 1 } });

function pairsOf(a: Repeat[][], b: Repeat[][]): Pair[] {
  const pairs = [...cases.keys()].map((id, at) => ({
    id,
    identical: false,
    aged: false,
    baseline: a[at] ?? [],
    candidate: b[at] ?? [],
  }));
  return scorePairs(pairs, cases);
}
const comparisons = repeats.flatMap((a, index) => repeats.slice(index + 1).map((b) => pairsOf(a, b)));

/** The candidate's errors less the baseline's at a rate; null counts false accepts alone. */
function differenceAt(rate: number | null, pairs: Pair[]): number {
  return sum(
    clustersOn(pairs, rate === null ? { falseAccepts: 1 } : costScale(rate, pairs)).map(meanDifference),
  );
}

const claims = { made: 0, held: 0, heldInside: 0, reversed: 0 };
for (let split = 0; split < Number(splits); split++) {
  const first = new Set(
    shuffled([...cases.keys()], draws(`half ${split}`)).slice(0, Math.ceil(cases.size / 2)),
  );
  for (const pairs of comparisons) {
    const [seen, unseen] = [true, false].map((half) => pairs.filter(({ id }) => first.has(id) === half)) as [
      Pair[],
      Pair[],
    ];
    const [made, there] = [exchangeRates(plan, seen), exchangeRates(plan, unseen)];
    for (const [side, other, sign] of [
      ['candidate', 'baseline', -1],
      ['baseline', 'candidate', 1],
    ] as const) {
      const range = made[side];
      if (!range) continue;
      const [low, high] = [Math.max(0.01, range[0]), range[1] ?? 100];
      const holdsAt = (rate: number | null) => Math.sign(differenceAt(rate, unseen)) === sign;
      claims.made++;
      // The difference is linear in the rate, so a claim that holds at both ends holds throughout.
      if (range.every(holdsAt)) claims.held++;
      if (holdsAt(Math.sqrt(low * high))) claims.heldInside++;
      const against = there[other];
      if (against && against[0] <= high && low <= (against[1] ?? 100)) claims.reversed++;
    }
  }
}
const share = (count: number) => `${count} (${percent(count / claims.made, 1)})`;
console.log(
  `${comparisons.length} pairs, ${splits} splits, ${claims.made} claims made on one half. On the other half:`,
);
console.log(`  the side named is better at the middle of its range: ${share(claims.heldInside)}`);
console.log(`  and at every rate of it: ${share(claims.held)}`);
console.log(`  the other side is shown better at some rate of it: ${share(claims.reversed)}`);

for (const exchangeRate of [1 / 3, 1, 3]) {
  const verdicts = comparisons.flatMap((pairs) =>
    [pairs, pairs.map(swapped)].map((main) => judge({ ...plan, exchangeRate }, { main })),
  );
  const shown = verdicts.filter(({ cost }) => cost?.carriesOver);
  const adopted = shown.filter(({ verdict }) => verdict === 'adopt').length;
  console.log(
    `At a rate of ${exchangeRate.toFixed(2)}, on all queries: ${shown.length} gains shown, ${adopted} adopted`,
  );
}
