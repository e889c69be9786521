// How well offline groups agree with labels that they never saw, and how long grouping takes.
// Usage: npx jiti bench/grouping.ts [ESCI judgments.csv]
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Label } from '../src/cases/case.ts';
import { importTable } from '../src/features/import/import-table.ts';
import { openProject, readSet } from '../src/project/project.ts';
import { type SelectCase, selectCases } from '../src/search/case.ts';
import { matchFacets } from '../src/search/facets.ts';
import { group } from '../src/search/group/group.ts';
import { groupCase } from '../src/search/group/group-case.ts';
import { learnLexicon } from '../src/search/group/lexicon.ts';
import { questionOf } from '../src/search/label/question.ts';
import { formatGolden } from '../src/set/file.ts';
import { mean, sum } from '../src/stats/descriptive.ts';
import { seededRandom, shuffled } from '../src/stats/random.ts';
import type { Facets } from '../src/tasks/common/task.ts';

const TARGET = 0.95;
const SHUFFLES = 200;

/** The true labels of each group's members, from the most typical to the least, and of those in no group. */
interface Grouped {
  groups: Label[][];
  ungrouped: Label[];
}

function bare(testCase: SelectCase, withFields = true): SelectCase {
  const candidates = testCase.candidates.map(({ id, name, fields }) => ({
    id,
    name,
    ...(withFields && { fields }),
  }));
  return { ...testCase, groups: undefined, candidates };
}

function groupBlind(cases: SelectCase[], facets: Facets, withFields = true): Grouped[] {
  const copies = cases.map((testCase) => bare(testCase, withFields));
  const lexicon = learnLexicon(copies.flatMap(({ candidates }) => candidates));
  const facetsOf = matchFacets(facets, copies);
  return copies.map((copy, index) => {
    groupCase(copy, { lexicon, facetsOf });
    const { groups, ungrouped } = questionOf(copy);
    const truth = (members: { n: number }[]) =>
      members.flatMap(({ n }) => cases[index]?.candidates[n - 1]?.label ?? []);
    return { groups: groups.map(({ members }) => truth(members)), ungrouped: truth(ungrouped) };
  });
}

function majority(labels: Label[]): Label {
  return labels.filter((label) => label === 'accept').length * 2 > labels.length ? 'accept' : 'reject';
}

function right(labels: Label[]): number {
  const answer = majority(labels);
  return labels.filter((label) => label === answer).length;
}

function rightAtRandom(groups: Label[][], seed: number): number {
  const pool = shuffled(groups.flat(), seededRandom(seed));
  return sum(groups.map(({ length }) => right(pool.splice(0, length))));
}

function report(name: string, cases: Grouped[]): void {
  const groups = cases.flatMap((found) => found.groups);
  const total = groups.flat().length + cases.flatMap(({ ungrouped }) => ungrouped).length;
  const share = (count: number) => `${((100 * count) / total).toFixed(1)}%`;
  const perCase = (count: number) => (count / cases.length).toFixed(1);
  // A product in no group gets no label, and so counts as not right.
  const correct = sum(groups.map(right));
  const seeds = Array.from({ length: SHUFFLES }, (_, seed) => seed);
  const random = mean(seeds.map((seed) => sum(cases.map((found) => rightAtRandom(found.groups, seed)))));
  console.log(
    `${name}: ${cases.length} cases, ${perCase(groups.length)} groups and ${perCase(total)} labelled products a case\n` +
      `  right ${share(correct)}, random groups ${share(random)}, gain ${share(correct - random).slice(0, -1)} points`,
  );

  // The person reads each group from its least typical end, `depth` members deep, and corrects what is wrong.
  const review = (depth: number) => {
    const read = groups.flatMap((labels) => labels.slice(-depth).map((label) => label !== majority(labels)));
    return { read: read.length, fixed: read.filter(Boolean).length };
  };
  console.log(`  after correcting the two least typical of each group: ${share(correct + review(2).fixed)}`);
  if (correct >= TARGET * total) return;
  let depth = 1;
  while (correct + review(depth).fixed < TARGET * total && depth < total) depth++;
  const { read, fixed } = review(depth);
  console.log(
    `  ${share(correct + fixed)} takes one answer and ${perCase(fixed)} corrections a case, reading ${perCase(read)} products (${depth} deep)`,
  );
}

async function time(name: string, models: SelectCase[], dir: string, size: number): Promise<void> {
  // Each copy gets words of its own, so that nothing is gained from names that repeat.
  const cases = Array.from({ length: size }, (_, serial): SelectCase => {
    const model = bare(models[serial % models.length] as SelectCase);
    const candidates = Array.from({ length: 54 }, (_, index) => {
      const { name, fields } = model.candidates[index % model.candidates.length] ?? {};
      return { id: `${serial}-${index}`, name: `${name} ${serial}-${index}`, fields };
    });
    return { ...model, serial, id: `case ${serial}`, candidates };
  });
  writeFileSync(join(dir, 'golden.json'), formatGolden({ format: 1, nextSerial: size, cases }));
  const start = process.cpuUsage();
  await group({ dir });
  const { user, system } = process.cpuUsage(start);
  console.log(`${name}: ${size} cases of 54 in ${((user + system) / 1e6).toFixed(1)} s of CPU`);
}

const dir = mkdtempSync(join(tmpdir(), 'mihenk-bench-'));
try {
  const grocery = openProject({ dir: join(import.meta.dirname, '../examples/grocery') });
  const pools = new Map([['grocery', selectCases(readSet(grocery))]]);
  report('grocery', groupBlind(pools.get('grocery') ?? [], grocery.settings.facets));
  report('grocery, no facets given', groupBlind(pools.get('grocery') ?? [], {}));

  const [file] = process.argv.slice(2);
  if (file) {
    await importTable({ dir, file, acceptFrom: 100 });
    const esci = selectCases(readSet(openProject({ dir })));
    const half = (parity: number) => esci.filter((_, index) => index % 2 === parity);
    report('ESCI, the half that the weights were tuned on', groupBlind(half(0), {}));
    report('ESCI, the other half', groupBlind(half(1), {}));
    report('ESCI, the other half, names only', groupBlind(half(1), {}, false));
    pools.set('ESCI', esci);
  }
  for (const [name, models] of pools) {
    for (const size of [82, 820, 5000]) await time(`${name} names`, models, dir, size);
  }
} finally {
  rmSync(dir, { recursive: true });
}
