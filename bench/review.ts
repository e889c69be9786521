// Plays the person in `review` from labels that are hidden from it, through the library.
// Usage: npx jiti bench/review.ts FOLDER items|classes|scorer|null   (docs/measurements.md describes the folder)
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import Papa from 'papaparse';
import { compare, importTable, type ReviewQuestion, review } from '../src/index.ts';
import { mean, sum, tally } from '../src/stats/descriptive.ts';
import { seededRandom, shuffled } from '../src/stats/random.ts';
import { signFlip } from '../src/stats/sign-flip.ts';
import { percent } from '../src/text/phrases.ts';

type Row = Record<string, string>;
const [folder = '.', part] = process.argv.slice(2);
const rowsOf = (file: string) =>
  Papa.parse<Row>(readFileSync(resolve(folder, file), 'utf8'), { header: true, skipEmptyLines: true }).data;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
const ordered = <T>(all: T[]) => all.flatMap((a) => all.flatMap((b) => (a === b ? [] : [[a, b] as const])));

/** Compares two recordings on these cases, and answers a review from `isGood` if there is one. */
async function trial(
  cases: Row[],
  sides: (Row[] | string)[],
  isGood?: (question: ReviewQuestion) => boolean,
  onlyAdopted = false,
) {
  const dir = mkdtempSync(join(tmpdir(), 'mihenk-bench-'));
  const put = (name: string, rows: Row[]) => {
    writeFileSync(join(dir, name), Papa.unparse(rows));
    return name;
  };
  const [a, b] = sides.map((side, at) =>
    typeof side === 'string' ? { decisions: [side], acceptFrom: 2 } : { decisions: [put(`${at}.csv`, side)] },
  );
  writeFileSync(join(dir, 'mihenk.yaml'), JSON.stringify({ variants: { a, b } }));
  await importTable({ dir, file: put('cases.csv', cases) });
  const names = { dir, baseline: 'a', candidate: 'b', by: 'bench' };
  const before = await compare(names);
  const asked: ReviewQuestion[] = [];
  if (isGood && (!onlyAdopted || before.verdict === 'adopt')) {
    for (let { questions } = await review(names); questions.length > 0; ) {
      asked.push(...questions);
      const answers = questions.map((question) => ({
        ...question,
        label: isGood(question) ? ('accept' as const) : ('reject' as const),
      }));
      ({ questions } = await review({ ...names, answers }));
    }
  }
  const after = asked.length > 0 ? await compare(names) : before;
  rmSync(dir, { recursive: true });
  return { before, after, labels: asked.length, cases: new Set(asked.map((each) => each.case)).size };
}

interface Outcome {
  full: string;
  found: string;
  used: number;
  differ: number;
}

function tell(title: string, all: Outcome[]): void {
  const same = all.filter(({ full, found }) => full === found).length;
  const shares = (key: 'used' | 'differ') =>
    `median ${percent(median(all.map((each) => each[key])), 1)}, mean ${percent(mean(all.map((each) => each[key])), 1)}`;
  console.log(
    `${title}: ${same} of ${all.length} verdicts equal; labels used ${shares('used')}; differing ${shares('differ')}`,
  );
  console.log(
    `  ${tally(all.map(({ full, found }) => `${full} → ${found}`))
      .map((each) => each.join(' × '))
      .join(', ')}`,
  );
}

async function items(): Promise<void> {
  const labelled = readFileSync(resolve(folder, 'llmjudge/labels.qrels'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .map(([query = '', , id = '', grade]) => ({ query, id, label: Number(grade) >= 2 ? 'yes' : 'no' }));
  const good = new Set(labelled.flatMap(({ query, id, label }) => (label === 'yes' ? `${query} ${id}` : [])));
  const runs = readdirSync(resolve(folder, 'llmjudge/runs'));
  const groups = {
    'Two prompts on GPT-4o': ordered(
      runs.filter((name) => /^(willia|h2oloo-fewself|Olz-gpt4o|RMITIR-GPT4o)/.test(name)),
    ),
    'Any two set-ups': shuffled(ordered(runs), seededRandom(1)).slice(0, 200),
  };
  for (const [title, pairs] of Object.entries(groups)) {
    const outcomes: Outcome[] = [];
    for (const pair of pairs) {
      const sides = pair.map((name) => resolve(folder, 'llmjudge/runs', name));
      const full = await trial(labelled, sides);
      const { before, after, labels } = await trial(
        labelled.map(({ query, id }) => ({ query, id })),
        sides,
        ({ query, id }) => good.has(`${query} ${id}`),
      );
      outcomes.push({
        full: full.after.verdict,
        found: after.verdict,
        used: labels / labelled.length,
        differ: (before.unlabelledDifferences ?? 0) / labelled.length,
      });
    }
    tell(title, outcomes);
  }
}

async function classes(): Promise<void> {
  const rows = rowsOf('runs/banking77-single.csv');
  const outcomes: Outcome[] = [];
  for (const pair of ordered([...new Set(rows.map(({ variant }) => variant))])) {
    // The cases' names set the random order.
    for (let order = 0; order < 10; order++) {
      const sides = pair.map((name) =>
        rows
          .filter(({ variant }) => variant === name)
          .map((row) => ({ ...row, case: `${order}-${row.case}` }) as Row),
      );
      const [first = [], second = []] = sides;
      const outputs = sides.map((side) =>
        side.map(({ case: id = '', output = '' }) => ({ case: id, output })),
      );
      const inputs = first.map(({ case: id = '', input = '' }) => ({ id, input }));
      const expected = new Map(first.map((row) => [row.case, row.expected ?? '']));
      const full = await trial(
        inputs.map((row) => ({ ...row, expected: expected.get(row.id) ?? '' })),
        outputs,
      );
      const { after, cases } = await trial(
        inputs,
        outputs,
        (question) => question.output?.toLowerCase() === expected.get(question.case)?.toLowerCase(),
      );
      const differ = first.filter(
        (row) => second.find((other) => other.case === row.case)?.output !== row.output,
      ).length;
      outcomes.push({
        full: full.after.verdict,
        found: after.verdict,
        used: cases / first.length,
        differ: differ / first.length,
      });
    }
  }
  tell('Classes', outcomes);
}

/** The file has no reply texts, so each is made up to be unlike any other, and to pass a check where the scorer passed it. */
async function scorer(): Promise<void> {
  const rows = rowsOf('runs/nq301-judges.csv');
  const bySystem = new Map(
    tally(rows.map(({ system }) => system)).map(([name]) => [
      name,
      new Map(rows.filter(({ system }) => system === name).map((row) => [row.case, row])),
    ]),
  );
  for (const judge of ['judge_exact_match', 'judge_bem', 'judge_gpt4']) {
    const found: { kind: string; stands: boolean; cases: number; covered: boolean }[] = [];
    for (const [a, b] of ordered([...bySystem.values()])) {
      const both = [...a.keys()]
        .map((id) => [a.get(id), b.get(id)] as Row[])
        .filter((pair) => pair.every((row) => row?.[judge]));
      const gains = both.map(([x, y]) => Number(y?.human) - Number(x?.human));
      const kind = sum(gains) <= 0 ? 'false' : signFlip(gains).higher <= 0.025 ? 'true' : 'slight';
      for (let order = 0; order < 10; order++) {
        const text = (row?: Row) =>
          `${row?.[judge] === '1' ? 'PASS' : 'no'} by ${row?.system} on ${row?.case}, people ${row?.human}`;
        const cases = both.map((_, at) => ({ input: `question ${order * 1000 + at}`, contains: 'PASS' }));
        const sides = [0, 1].map((side) =>
          both.map((pair, at) => ({ input: cases[at]?.input ?? '', output: text(pair[side]) })),
        );
        const {
          before,
          after,
          cases: used,
        } = await trial(cases, sides, ({ output }) => output?.endsWith('1') === true, true);
        if (before.verdict !== 'adopt') break;
        const [low = 0, high = 0] = after.review?.scorer?.range ?? [];
        found.push({
          kind,
          stands: after.verdict === 'adopt',
          cases: used,
          covered: low - 1e-9 <= mean(gains) && mean(gains) <= high + 1e-9,
        });
      }
    }
    const kinds = tally(found.map(({ kind }) => kind)).map(
      ([kind, times]) =>
        `${times / 10} ${kind}, ${percent(found.filter((each) => each.kind === kind && each.stands).length / times, 1)} stand`,
    );
    console.log(
      `${judge}: ${kinds.join('; ')}; ${mean(found.map(({ cases }) => cases)).toFixed(0)} cases; the range holds the truth in ${percent(mean(found.map(({ covered }) => Number(covered))))}`,
    );
  }
}

/** Two variants of free text that are equally good. */
async function unchanged(): Promise<void> {
  for (const size of [60, 200]) {
    let adopted = 0;
    for (let seed = 0; seed < 300; seed++) {
      const random = seededRandom(seed);
      const cases = Array.from({ length: size }, (_, at) => ({ input: `question ${at}` }));
      const sides = [0, 1].map((side) =>
        cases.map(({ input }) => ({
          input,
          output: `reply ${side} to ${input} is ${Number(random() < 0.6)}`,
        })),
      );
      adopted += Number(
        (await trial(cases, sides, ({ output }) => output?.endsWith('1') === true)).after.verdict === 'adopt',
      );
    }
    console.log(`${size} cases: ${percent(adopted / 300, 1)} of 300 wrongly adopted`);
  }
}

const PARTS: Record<string, () => Promise<void>> = { items, classes, scorer, null: unchanged };
await PARTS[part ?? '']?.();
