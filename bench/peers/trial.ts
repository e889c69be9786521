import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { type Usage, usageOf } from '../usage.ts';
import { CONCURRENCY, type Job, REPEATS, serve } from './job.ts';
import type { Place, Tool } from './tools.ts';

/** Where trials happen, and the PATH that gives every tool the same Node. */
export interface Bench {
  scratch: string;
  path: string;
}

export interface Trial extends Pick<Usage, 'cpu' | 'memory' | 'wall'> {
  /** Megabytes saved. */
  store?: number;
  /** Scoring the saved replies a second time. */
  again?: Trial;
}

export function megabytesIn(folder: string): number {
  return Number.parseInt(execFileSync('du', ['-sk', folder], { encoding: 'utf8' }), 10) / 1024;
}

/** Runs a tool with a home folder of its own, and none of the user's keys, proxies or settings. */
export async function start(bench: Bench, tool: Tool, args: string[], dir = bench.scratch): Promise<Usage> {
  const env = {
    PATH: bench.path,
    HOME: dir,
    TMPDIR: bench.scratch,
    LANG: 'C.UTF-8',
    DO_NOT_TRACK: '1',
    ...tool.env,
  };
  const usage = await usageOf([join(tool.home, tool.bin), ...args], dir, env);
  if (usage.status === 0) return usage;
  throw new Error(`${tool.name} exited with ${usage.status}:\n${(usage.stdout + usage.stderr).slice(-3000)}`);
}

/** Does the job in an empty folder, and fails unless the tool made exactly its calls and got its totals. */
export async function trial(
  bench: Bench,
  tool: Tool,
  job: Job,
  { delayMs = 0, again = false },
): Promise<Trial> {
  const server = await serve(job, delayMs);
  const dir = mkdtempSync(join(bench.scratch, `${tool.name}-`));
  const call = async (args: string[]) => (await start(bench, tool, args, dir)).stdout;
  const place: Place = { dir, job, baseUrl: server.baseUrl, call };
  const expect = (what: string, found: number, wanted: number) => {
    if (Math.round(found) !== wanted) throw new Error(`${tool.name}: ${found} ${what}, not ${wanted}.`);
  };
  const checked = async (args: string[]): Promise<Trial> => {
    const { cpu, memory, wall, stdout } = await start(bench, tool, args, dir);
    const { falseAccepts, misses } = await tool.totals(place, stdout);
    expect('calls', server.seen.calls, job.cases.length * REPEATS);
    expect('false accepts', falseAccepts, job.totals.falseAccepts);
    expect('misses', misses, job.totals.misses);
    if (delayMs > 0) expect('calls at once', server.seen.mostAtOnce, CONCURRENCY);
    return { cpu, memory, wall };
  };
  try {
    const first = { ...(await checked(tool.prepare(place))), store: megabytesIn(join(dir, tool.store)) };
    return again && tool.rescore ? { ...first, again: await checked(tool.rescore(place)) } : first;
  } finally {
    server.close();
  }
}
