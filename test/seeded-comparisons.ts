// Made-up comparisons, each a function of its seed. They use the public library alone, so any release can run them.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { seededRandom } from '../src/stats/random.ts';

export function drawsFrom(seed) {
  const random = seededRandom(seed);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  return { random, pick };
}

/**
 * Whether each side is right, by case and repeat. The candidate mends some cases and breaks others,
 * and some cases are right only now and then.
 */
export function drawResults({ random, pick }, size, repeats) {
  const right = pick(0.4, 0.6, 0.9);
  const mended = pick(0, 0, 0.2, 0.5, 0.9);
  const broken = pick(0, 0, 0, 0.05, 0.3);
  const flaky = pick(0, 0.1, 0.3);
  const hasWeakSlice = random() < 0.15;
  return Array.from({ length: size }, (_, at) => {
    const slice = at % 4 === 0 ? 'fourth' : 'rest';
    const before = random() < right;
    const after = hasWeakSlice ? slice === 'rest' : before ? random() >= broken : random() < mended;
    const isFlaky = random() < flaky;
    const runs = (usual) =>
      Array.from({ length: repeats }, () => (isFlaky && random() < 0.3 ? !usual : usual));
    return { input: `question ${at}`, slice, baseline: runs(before), candidate: runs(after) };
  });
}

function drawQuestion({ pick }) {
  return pick({}, {}, {}, { require: 'adopt' }, { require: 'no-harm' }, { require: 'not-worse' });
}

async function inFolder(files, work) {
  const dir = mkdtempSync(join(tmpdir(), 'mihenk-seeded-'));
  try {
    for (const [name, content] of Object.entries(files)) {
      writeFileSync(join(dir, name), typeof content === 'string' ? content : JSON.stringify(content));
    }
    return await work(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

function fromRows(library, draws) {
  const { random, pick } = draws;
  const results = drawResults(draws, pick(8, 30, 100, 300), pick(1, 1, 3));
  const holes = pick(0, 0, 0.02, 0.15);
  const top = pick(1, 1, 5);
  const clusters = pick(0, 0, 0, 12);
  const rowsOf = (side, cost) =>
    results.flatMap((result, at) =>
      result[side].map((isRight) => ({
        case: at,
        score: random() < holes ? null : Number(isRight) * top,
        slice: result.slice,
        cluster: clusters ? String(at % clusters) : undefined,
        cost,
      })),
    );
  return library.compareResults({
    baseline: rowsOf('baseline', 2),
    candidate: rowsOf('candidate', pick(1, 2)),
    ...(random() < 0.15 ? { for: 'cost' } : drawQuestion(draws)),
    lowerIsBetter: random() < 0.1,
  });
}

function fromFunctions(library, draws) {
  const { pick } = draws;
  const repeats = pick(undefined, undefined, 3);
  const results = drawResults(draws, pick(8, 30, 100), repeats ?? 1);
  const top = pick(1, 1, 5);
  const answering = (side) => {
    const runs = new Map(results.map((result) => [result.input, result[side].values()]));
    return (input) => Number(runs.get(input).next().value) * top;
  };
  return library.compareFunctions({
    cases: results.map(({ input, slice }) => ({ input, slice, expected: top })),
    baseline: answering('baseline'),
    candidate: answering('candidate'),
    score: top === 1 ? undefined : (output) => output,
    repeats,
    ...drawQuestion(draws),
  });
}

/** More repeats than any of these comparisons asks for, with the fresh ones on a target. */
const LIVE_REPEATS = 40;

/** A variant's seed is sent as 1000 × repeat + the case's serial, which tells its module the repeat. */
export const replaying = (replies) => `const replies = ${JSON.stringify(replies)};
export default ({ query, policy, settings }) => {
  const reply = replies[query][Math.floor(settings.seed / 1000) % ${LIVE_REPEATS}];
  return policy ? reply.withPolicy : reply;
};`;

function liveProject(cases, replies, settings = {}) {
  const variant = (side) => ({ module: `${side}.mjs`, version: 1, seed: 0, ...settings });
  return {
    'golden.json': { format: 1, nextSerial: cases.length, cases },
    'mihenk.yaml': { variants: { baseline: variant('baseline'), candidate: variant('candidate') } },
    'baseline.mjs': replaying(replies('baseline')),
    'candidate.mjs': replaying(replies('candidate')),
  };
}

function fromAnswers(library, draws) {
  const { random, pick } = draws;
  const results = drawResults(draws, pick(40, 100, 100, 420), LIVE_REPEATS);
  const cases = results.map(({ input, slice }, serial) => ({
    kind: 'answer',
    serial,
    query: input,
    standing: 'train',
    slices: [slice],
    checks: [{ type: 'contains', label: 'accept', value: 'yes' }],
  }));
  const replies = (side) =>
    Object.fromEntries(
      results.map((result) => [
        result.input,
        result[side].map((isRight) => ({ text: isRight ? 'yes' : 'no' })),
      ]),
    );
  const question = { ...drawQuestion(draws), repeats: pick(undefined, undefined, 1, 2) };
  const targets = random() < 0.1 ? ['question 1', 'question 2', 'question 3'] : undefined;
  return inFolder(liveProject(cases, replies), (dir) =>
    library.compare({ dir, baseline: 'baseline', candidate: 'candidate', targets, ...question }),
  );
}

/** Two kinds of error, some products with no label, and policies that mend most errors. */
function fromSearches(library, draws) {
  const { random, pick } = draws;
  const size = pick(60, 100);
  const [keeps, refuses, extras] = [0, 1, 2].map(() => drawResults(draws, size, LIVE_REPEATS));
  const hasUnlabelled = random() < 0.25;
  const hasPolicies = random() < 0.4;
  const policiesFail = random() < 0.3;
  const cases = keeps.map(({ input }, serial) => ({
    kind: 'select',
    serial,
    query: input,
    standing: 'train',
    candidates: [
      { id: 'good', label: 'accept' },
      { id: 'bad', label: 'reject' },
      { id: 'extra', label: hasUnlabelled ? undefined : 'accept' },
    ],
  }));
  const replies = (side) =>
    Object.fromEntries(
      keeps.map(({ input }, at) => [
        input,
        keeps[at][side].map((kept, repeat) => ({
          accept: [
            kept && 'good',
            !refuses[at][side][repeat] && 'bad',
            extras[at][side][repeat] && 'extra',
          ].filter(Boolean),
          withPolicy: {
            accept: policiesFail && side === 'candidate' && at % 3 === 0 ? [] : ['good', 'extra'],
          },
        })),
      ]),
    );
  const files = {
    ...liveProject(cases, replies, hasPolicies ? { policies: 'policies.json' } : {}),
    'policies.json': {
      format: 1,
      policies: Object.fromEntries(keeps.map(({ input }) => [input, 'Take it.'])),
    },
  };
  const question = { ...drawQuestion(draws), exchangeRate: pick(undefined, undefined, 3) };
  return inFolder(files, (dir) =>
    library.compare({ dir, baseline: 'baseline', candidate: 'candidate', ...question }),
  );
}

export const ROUTES = {
  rows: { count: 200, run: fromRows },
  functions: { count: 60, run: fromFunctions },
  answers: { count: 40, run: fromAnswers },
  searches: { count: 40, run: fromSearches },
};

/** One line on each comparison of a route: its answer, the repeats that it took, and each measure's change. */
export async function seededVerdicts(library, route) {
  const lines = [];
  for (let seed = 0; seed < ROUTES[route].count; seed++) {
    const result = await ROUTES[route].run(library, drawsFrom(seed));
    const changes = Object.values(result.changes).map(({ difference, ceiling, margin }) =>
      [difference, ceiling, margin].map((figure) => Number(figure.toFixed(3))).join('/'),
    );
    const { verdict, reason, gate = '-', candidate } = result;
    lines.push(
      [seed, verdict, reason, gate, `${candidate.cases}x${candidate.repeats}`, ...changes].join(' '),
    );
  }
  return lines;
}
