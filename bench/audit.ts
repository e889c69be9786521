// Flips 3% of LLMJudge's labels, and counts how many of the audit's top findings are flipped ones.
// Usage: npx jiti bench/audit.ts <llmjudge folder> [python with cleanlab]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Label } from '../src/cases/case.ts';
import { audit } from '../src/features/audit/audit.ts';
import { readJudgments } from '../src/search/judgments.ts';
import { mean } from '../src/stats/descriptive.ts';
import { seededRandom, shuffled } from '../src/stats/random.ts';
import { opposite } from '../src/tasks/common/assertions.ts';

const FLIPPED = 0.03;
/** The audit's penalties were chosen on other draws than these. */
const SEEDS = Array.from({ length: 20 }, (_, index) => 101 + index);
const PEER = fileURLToPath(new URL('audit-cleanlab.py', import.meta.url));

const [data, python] = process.argv.slice(2);
if (!data) throw new Error('Usage: npx jiti bench/audit.ts <llmjudge folder> [python with cleanlab]');

const keyOf = (query: string, id: string) => `${query} ${id}`;
const read = (path: string) => readJudgments(path, { acceptFrom: 2 });
const pairs = await read(join(data, 'labels.qrels'));
const keys = pairs.map(({ query, id }) => keyOf(query, id));
const queries = [...new Set(pairs.map(({ query }) => query))];
const files = readdirSync(join(data, 'runs'))
  .sort()
  .map((name) => resolve(data, 'runs', name));
const accepted = new Map<string, Set<string>>();
for (const file of files) {
  const accepts = (await read(file)).filter(({ label }) => label === 'accept');
  accepted.set(file, new Set(accepts.map(({ query, id }) => keyOf(query, id))));
}

/** The pairs in the order of the real audit's findings, with each run as a recorded variant. */
async function byAudit(labels: Label[], runs: string[]): Promise<string[]> {
  const dir = mkdtempSync(join(tmpdir(), 'mihenk-'));
  const cases = queries.map((query, serial) => ({
    kind: 'select',
    serial,
    query,
    standing: 'train',
    candidates: pairs.flatMap((pair, index) =>
      pair.query === query ? { id: pair.id, label: labels[index] } : [],
    ),
  }));
  const variants = Object.fromEntries(
    runs.map((decisions, index) => [`run${index}`, { decisions, acceptFrom: 2 }]),
  );
  writeFileSync(join(dir, 'golden.json'), JSON.stringify({ format: 1, nextSerial: cases.length, cases }));
  writeFileSync(join(dir, 'mihenk.yaml'), JSON.stringify({ variants }));
  const { findings, unread } = await audit({ dir });
  rmSync(dir, { recursive: true });
  if (unread.length > 0) throw new Error(unread.join('\n'));
  return findings.flatMap(({ products }) => products.map((product) => keyOf(product.case, product.id)));
}

function byCleanlab(labels: Label[], runs: string[], seed: number): [string, string[]][] {
  if (!python) return [];
  const input = JSON.stringify({
    labels: labels.map((label) => Number(label === 'accept')),
    votes: keys.map((key) => runs.map((run) => Number(accepted.get(run)?.has(key)))),
    cases: pairs.map(({ query }) => query),
  });
  const output = execFileSync(python, ['-W', 'ignore', PEER], { input, encoding: 'utf8' });
  // Ties are broken at random.
  const order = shuffled([...keys.keys()], seededRandom(-seed));
  return Object.entries<number[]>(JSON.parse(output)).map(([name, quality]) => [
    name,
    order
      .toSorted((a, b) => (quality[a] as number) - (quality[b] as number))
      .map((index) => keys[index] as string),
  ]);
}

const flips = Math.round(FLIPPED * pairs.length);
const tops = [25, 50, flips];

for (const size of [files.length, 5]) {
  const shares = new Map<string, number[][]>();
  for (const seed of SEEDS) {
    const random = seededRandom(seed);
    const flipped = new Set(shuffled(keys, random).slice(0, flips));
    const runs = shuffled(files, random).slice(0, size);
    const labels = pairs.map(({ query, id, label }) =>
      flipped.has(keyOf(query, id)) ? opposite(label as Label) : (label as Label),
    );
    for (const [name, ranking] of [
      ['mihenk audit', await byAudit(labels, runs)] as const,
      ...byCleanlab(labels, runs, seed),
    ]) {
      const found = tops.map((top) => ranking.slice(0, top).filter((key) => flipped.has(key)).length / top);
      shares.set(name, [...(shares.get(name) ?? []), found]);
    }
  }
  console.log(
    `\n${size} runs, ${flips} of ${pairs.length} labels flipped, ${SEEDS.length} seeds. Chance: ${FLIPPED * 100}%.`,
  );
  console.log(
    "Percent flipped among the top findings; in brackets, the audit's lead and its standard error.",
  );
  const own = shares.get('mihenk audit') ?? [];
  const cell = (bySeed: number[][], column: number) => {
    const values = bySeed.map((row) => 100 * (row[column] as number));
    const leads = values.map((value, seed) => 100 * (own[seed]?.[column] as number) - value);
    const error = Math.sqrt(mean(leads.map((lead) => (lead - mean(leads)) ** 2)) / (leads.length - 1));
    return (
      mean(values).toFixed(1) + (bySeed === own ? '' : ` (${mean(leads).toFixed(1)} ± ${error.toFixed(1)})`)
    );
  };
  const row = (bySeed: number[][]) =>
    Object.fromEntries(tops.map((top, column) => [`top ${top}`, cell(bySeed, column)]));
  console.table(Object.fromEntries([...shares].map(([name, bySeed]) => [name, row(bySeed)])));
}
