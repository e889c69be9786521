import { execFileSync } from 'node:child_process';
import { loadavg } from 'node:os';
import { basename } from 'node:path';
import { quantile } from '../../src/stats/descriptive.ts';
import { CONCURRENCY, makeJob, REPEATS } from './job.ts';
import type { Tool } from './tools.ts';
import { type Bench, megabytesIn, start, type Trial, trial } from './trial.ts';

interface Row {
  title: string;
  runs: number;
  /** The tools that take part, given all. */
  among?(tools: Tool[]): Tool[];
  /** Prepares the row, and gives what measures one tool once. */
  prepare(bench: Bench): (tool: Tool) => Promise<Trial>;
}

const SLOW_MS = 200;
const IDEAL_S = (Math.ceil((82 * REPEATS) / CONCURRENCY) * SLOW_MS) / 1000;

const job =
  (cases: number, how: Parameters<typeof trial>[3] = {}): Row['prepare'] =>
  (bench) => {
    const made = makeJob(cases);
    return (tool) => trial(bench, tool, made, how);
  };

const bareNode = { name: 'bare Node', home: '/usr/bin', bin: 'env' } as Tool;

export const ROWS: Record<string, Row> = {
  version: {
    title: '--version',
    runs: 9,
    among: (tools) => [...tools, bareNode],
    prepare: (bench) => (tool) => start(bench, tool, tool === bareNode ? ['node', '-e', ''] : ['--version']),
  },
  410: { title: '410 calls', runs: 3, prepare: job(82) },
  slow: {
    title: `410 calls at ${SLOW_MS} ms (ideal ${IDEAL_S} s)`,
    runs: 3,
    prepare: job(82, { delayMs: SLOW_MS }),
  },
  4100: { title: '4,100 calls', runs: 1, prepare: job(820, { again: true }) },
  20000: {
    title: '20,000 calls',
    runs: 1,
    among: (tools) => tools.filter(({ name }) => /^(mihenk|promptfoo)/.test(name)),
    prepare: job(4000),
  },
};

/** The tools take turns within each run, so that a busy moment touches all alike. */
export async function printRows(bench: Bench, tools: Tool[], names: string[], runs?: number): Promise<void> {
  console.log(`Node ${execFileSync('node', ['--version'], { env: { PATH: bench.path } })}`.trim());
  for (const home of new Set(tools.map((tool) => tool.home)))
    console.log(`${basename(home)}: ${megabytesIn(home).toFixed(0)} MB installed`);
  // One small job each first, so that nobody is timed while filling a compile cache.
  for (const tool of tools) await trial(bench, tool, makeJob(1), {});

  for (const name of names) {
    const row = ROWS[name];
    if (!row) throw new Error(`There is no row "${name}". The rows are ${Object.keys(ROWS).join(', ')}.`);
    const once = row.prepare(bench);
    const trials = new Map((row.among?.(tools) ?? tools).map((tool) => [tool, [] as Trial[]]));
    for (let run = 0; run < (runs ?? row.runs); run++) {
      for (const [tool, done] of trials) done.push(await once(tool));
    }
    const note = `medians of ${runs ?? row.runs}, load ${loadavg()[0]?.toFixed(1)}`;
    printTable(`${row.title}: ${note}`, trials, (done) => done);
    printTable('Scoring those replies again', trials, (done) => done.flatMap(({ again }) => again ?? []));
  }
}

function printTable(title: string, trials: Map<Tool, Trial[]>, pick: (done: Trial[]) => Trial[]): void {
  const rows = [...trials]
    .map(([{ name }, done]) => [name, pick(done)] as const)
    .filter(([, done]) => done.length > 0);
  const [, own] = rows[0] ?? [];
  if (!own) return;
  console.log(`\n${title}`);
  console.table(Object.fromEntries(rows.map(([name, done]) => [name, cellsOf(done, own)])));
}

const COLUMNS = { cpu: 'CPU s', memory: 'memory MB', wall: 'wall s', store: 'store MB' } as const;

/** Each median, with its ratio to the first tool's. */
function cellsOf(trials: Trial[], own: Trial[]): Record<string, string> {
  const cells = (Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]).flatMap((key) => {
    const [value, base] = [trials, own].map((some) =>
      quantile(
        some.flatMap((one) => one[key] ?? []),
        0.5,
      ),
    );
    if (value === undefined || base === undefined) return [];
    const ratio = trials === own ? '' : ` (${(value / base).toFixed(1)}×)`;
    return [[COLUMNS[key], `${Number(value.toPrecision(3))}${ratio}`]];
  });
  return Object.fromEntries(cells);
}
