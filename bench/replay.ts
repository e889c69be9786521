// Replays real recorded results through the product's own plan, loop and rule.
// Usage: npx jiti bench/replay.ts TABLE TRIALS FILE...
// A file has the columns variant, case and score, and a row for each run.

import type { Case } from '../src/cases/case.ts';
import { mean } from '../src/stats/descriptive.ts';
import { type Random, shuffled } from '../src/stats/random.ts';
import { bySide, type Sides } from '../src/verdict/pairs.ts';
import type { Verdict } from '../src/verdict/verdict.ts';
import { drawCases, type Recording, readRecording, trueMean } from './replay/recording.ts';
import { type Compare, replayed, withProductLoop } from './replay/replay.ts';
import { draws } from './verdict/draws.ts';
import { percent, printHeader, printRow } from './verdict/tables.ts';

type Figures = Record<string, number | boolean | undefined>;
type Trial = (compare: Compare, recording: Recording, cases: Case[], random: Random) => Promise<Figures>;

const [name = '', trials = '', ...files] = process.argv.slice(2);

const pick = <T>(items: T[], random: Random) => items[Math.floor(random() * items.length)];

/** The ordered pairs of variants, each with the candidate's true gain on the whole file, in points. */
function pairsOf(recording: Recording): (Sides<string> & { gain: number })[] {
  const means = [...recording.runs.keys()].map((variant) => ({
    variant,
    mean: trueMean(recording, variant, recording.cases),
  }));
  return means.flatMap((a) =>
    means.flatMap((b) =>
      a === b ? [] : { baseline: a.variant, candidate: b.variant, gain: 100 * (b.mean - a.mean) },
    ),
  );
}

const pairsByFile = new Map<Recording, ReturnType<typeof pairsOf>>();

/** Compares a pair whose true gain is from `least` to `most` points; undefined when the file has none. */
function withGain(least: number, most: number, ...[compare, recording, cases, random]: Parameters<Trial>) {
  if (!pairsByFile.has(recording)) pairsByFile.set(recording, pairsOf(recording));
  const pair = pick(
    pairsByFile.get(recording)?.filter(({ gain }) => least < gain && gain <= most) ?? [],
    random,
  );
  return (
    pair &&
    compare(
      bySide((side) => replayed(recording, pair[side], random)),
      cases,
    )
  );
}

const adopted = (verdict: Verdict | undefined) => verdict && verdict.verdict === 'adopt';

const wrong: Trial = async (...trial) => {
  const [compare, recording, cases, random] = trial;
  const variant = pick([...recording.runs.keys()], random) as string;
  const unchanged = await compare(
    bySide(() => replayed(recording, variant, random)),
    cases,
  );
  return {
    'Unchanged, adopted %': adopted(unchanged),
    'Unchanged, rejected %': unchanged.verdict === 'reject',
    'Up to 2 points worse, adopted %': adopted(await withGain(-2, 0, ...trial)),
    'Any worse, adopted %': adopted(await withGain(-100, 0, ...trial)),
  };
};

const gains: Trial = async (...trial) => {
  const [worse, better] = [await withGain(-6, -4, ...trial), await withGain(4, 6, ...trial)];
  const large = await withGain(10, 100, ...trial);
  return {
    '4–6 points worse, calls': worse?.calls,
    '4–6 better, calls': better?.calls,
    '4–6 better, adopted %': adopted(better),
    '5–10 better, adopted %': adopted(await withGain(5, 10, ...trial)),
    'Over 10 better, calls': large?.calls,
    'Over 10 better, adopted %': adopted(large),
  };
};

const gate: Trial = async (compare, recording, cases, random) => {
  const variant = pick([...recording.runs.keys()], random) as string;
  const against = (harm?: (score: number, testCase: Case) => number) =>
    compare(
      {
        baseline: replayed(recording, variant, random),
        candidate: replayed(recording, variant, random, { harm }),
      },
      cases,
      'no-harm',
    );
  const unchanged = await against();
  const { margin = 0, assertions = 1 } = unchanged.changes.score ?? {};

  // The same loss twice: spread over all replies, and in as few cases as it takes.
  const share = margin / assertions / trueMean(recording, variant, cases);
  let left = margin;
  const chances = new Map(
    shuffled(cases, random).map((testCase) => {
      const worth = recording.top * trueMean(recording, variant, [testCase]);
      const lost = Math.min(left, worth);
      left -= lost;
      return [testCase, worth && lost / worth];
    }),
  );
  return {
    'Unchanged, passed %': unchanged.noHarm,
    Calls: unchanged.calls,
    'Margin, points': (100 * margin) / assertions,
    'Spread harm, passed %': (await against((score) => (random() < share ? 0 : score))).noHarm,
    'Steady harm, passed %': (
      await against((score, testCase) => (random() < (chances.get(testCase) ?? 0) ? 0 : score))
    ).noHarm,
  };
};

/** Every pair once, each side as a recording of one run. */
async function single(compare: Compare, recording: Recording): Promise<string[]> {
  const random = draws(recording.name);
  const verdicts: Verdict[] = [];
  for (const pair of pairsOf(recording)) {
    verdicts.push(
      await compare(
        bySide((side) => replayed(recording, pair[side], random, { recorded: 1 })),
        recording.cases,
      ),
    );
  }
  const shown = verdicts.filter(({ changes }) => changes.score?.carriesOver);
  return [verdicts.length, shown.length, shown.filter(adopted).length].map(String);
}

async function table(compare: Compare, trial: Trial): Promise<void> {
  let headed = false;
  for (const recording of files.map(readRecording)) {
    for (const size of new Set([80, 200, 800].map((each) => Math.min(each, recording.cases.length)))) {
      const results: Figures[] = [];
      for (let at = 0; at < Number(trials); at++) {
        const random = draws(`${name} ${recording.name} ${size} ${at}`);
        results.push(await trial(compare, recording, drawCases(recording, size, random), random));
      }
      const columns = Object.keys(results[0] ?? {});
      if (!headed) printHeader(name, ['File', 'Cases', ...columns]);
      headed = true;
      const cells = columns.map((column) => {
        const values = results.flatMap((each) => each[column] ?? []).map(Number);
        return values.length === 0
          ? '–'
          : column.endsWith('%')
            ? percent(mean(values))
            : mean(values).toFixed(2);
      });
      printRow([recording.name, String(size), ...cells]);
    }
  }
}

const trial = new Map(Object.entries({ wrong, gains, gate })).get(name);
if (trial && files.length > 0) await withProductLoop((compare) => table(compare, trial));
else if (name === 'single') {
  printHeader(name, ['File', 'Comparisons', 'Gains shown', 'Of them adopted']);
  await withProductLoop(async (compare) => {
    for (const recording of files.map(readRecording))
      printRow([recording.name, ...(await single(compare, recording))]);
  });
} else {
  console.error('Usage: npx jiti bench/replay.ts wrong|gains|gate|single TRIALS FILE...');
  process.exitCode = 2;
}
