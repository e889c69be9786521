// Makes 2,000 calls through failures, kills, a full disk and rival commands, and checks that nothing is lost.
// Usage: npx jiti bench/faults.ts [a folder on a small file system, which it fills up]   (after npm run build)
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { selectOne } from '../src/calls/store/database.ts';
import { withStore } from '../src/calls/store/store.ts';
import { seededRandom } from '../src/stats/random.ts';
import { faultyServer } from './faults/server.ts';

const BIN = fileURLToPath(new URL('../dist/mihenk.js', import.meta.url));
const [CASES, REPEATS, KILLS] = [500, 4, 20];
const SMALL_DISK_BYTES = 64e6;

const cases = Array.from({ length: CASES }, (_, serial) => ({
  kind: 'select',
  serial,
  query: `term ${serial}`,
  standing: 'train',
  candidates: Array.from({ length: 20 }, (_, at) => ({
    id: `p${at}`,
    price: 10 + at,
    label: at < 10 ? 'accept' : 'reject',
  })),
}));

async function openTrial(failing: number, parent: string) {
  const { seen, baseUrl, close } = await faultyServer(failing);
  const dir = mkdtempSync(join(parent, 'mihenk-faults-'));
  const a = { model: 'compatible:test', baseUrl, prompt: 'a.md', seed: 0, timeout: 1 };
  writeFileSync(join(dir, 'mihenk.yaml'), JSON.stringify({ variants: { a } }));
  writeFileSync(join(dir, 'golden.json'), JSON.stringify({ format: 1, nextSerial: CASES, cases }));
  writeFileSync(
    join(dir, 'a.md'),
    '{{ query }}\n{% for c in candidates %}{{ c.n }}. {{ c.name }}\n{% endfor %}',
  );
  const exits: (number | string)[] = [];

  const start = (before = '') => {
    const words = [process.execPath, BIN, 'run', 'a', '--repeats', String(REPEATS), '--json'];
    const child = spawn('sh', ['-c', `${before} exec "$@"`, 'sh', ...words], {
      cwd: dir,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const done = Promise.all([text(child.stdout), once(child, 'close')]).then(([output, [code, signal]]) => {
      exits.push(code ?? signal);
      return output;
    });
    return { child, done };
  };

  /** Reads a copy, so that the next command meets the store just as the last one left it. */
  const noteStored = () => {
    if (!existsSync(join(dir, '.mihenk'))) return;
    const copy = mkdtempSync(join(tmpdir(), 'mihenk-copy-'));
    cpSync(join(dir, '.mihenk'), copy, { recursive: true });
    const sql = "SELECT json_group_array(reply ->> 'text' ->> 'seed') FROM replies";
    const seeds = withStore(join(copy, 'replies.db'), ({ database }) => selectOne<string>(database, sql));
    for (const seed of JSON.parse(seeds)) seen.stored.add(seed);
    rmSync(copy, { recursive: true });
  };
  return { dir, seen, exits, start, noteStored, close };
}

let clean: string | undefined;

/** After `trouble`, the same command is run until it ends. The first trial sets the totals to match. */
async function trial(
  name: string,
  trouble: (trial: Awaited<ReturnType<typeof openTrial>>) => Promise<unknown>,
  { failing = 0, parent = tmpdir() } = {},
) {
  const opened = await openTrial(failing, parent);
  const { dir, seen, exits, start, noteStored, close } = opened;
  await trouble(opened);
  let output = '';
  for (let tries = 0; output === '' && tries < 5; tries++) {
    noteStored();
    output = await start().done;
  }
  close();
  rmSync(dir, { recursive: true });

  // These three describe the last command, not the replies.
  const {
    calls: _calls,
    spent: _spent,
    latency: _latency,
    retried: _retried,
    ...totals
  } = JSON.parse(output);
  clean ??= JSON.stringify(totals);
  const same = JSON.stringify(totals) === clean;
  if (!same || seen.boughtTwice > 0) process.exitCode = 1;
  const ends = [...new Set(exits)].map((exit) => `${exits.filter((each) => each === exit).length} × ${exit}`);
  console.log(
    `${name}: totals ${same ? 'equal' : 'DIFFER'} (${totals.falseAccepts} false accepts, ${totals.misses} misses), ` +
      `${seen.requests} requests, ${seen.answered} answered, ${seen.boughtTwice} stored and asked again; ` +
      `exits ${ends.join(', ')}${failing > 0 ? `; faults ${JSON.stringify(seen.faults)}` : ''}`,
  );
}

await trial('clean', async () => {});

await trial(
  `20% failing, ${KILLS} kills`,
  async ({ start, seen, noteStored }) => {
    const random = seededRandom(2);
    for (let kill = 0; kill < KILLS; kill++) {
      const { child, done } = start();
      // One kill in four falls in the start-up, the others after up to 200 more requests.
      const due = kill % 4 === 0 ? 0 : seen.requests + 1 + 200 * random();
      while (seen.requests < due && child.exitCode === null) await sleep(1);
      await sleep((due === 0 ? 800 : 10) * random());
      child.kill('SIGKILL');
      await done;
      noteStored();
    }
  },
  { failing: 0.2 },
);

await trial('two commands at once', ({ start }) => Promise.all([start().done, start().done]));

await trial('file size limit, three times', async ({ start, noteStored }) => {
  for (let tries = 0; tries < 3; tries++) await start('ulimit -f 1000;').done.then(noteStored);
});

const parent = process.argv[2];
if (parent) {
  await trial(
    'full disk, three times',
    async ({ dir, start, noteStored }) => {
      const { bavail, bsize } = statfsSync(dir);
      if (bavail * bsize > SMALL_DISK_BYTES) throw new Error(`${parent} has too much room to be filled up.`);
      writeFileSync(join(dir, 'ballast'), Buffer.alloc(bavail * bsize - 500_000));
      for (let tries = 0; tries < 3; tries++) await start().done.then(noteStored);
      rmSync(join(dir, 'ballast'));
    },
    { parent },
  );
}
