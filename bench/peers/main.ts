// Runs mihenk, promptfoo, evalite and Inspect AI on one job. docs/measurements.md says how to install them.
// Usage: npx jiti bench/peers/main.ts PEERS [--rows 410,slow] [--tools mihenk,promptfoo] [--runs N]
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { printRows, ROWS } from './rows.ts';
import { evalite, inspect, mihenk, promptfoo } from './tools.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rows: { type: 'string', default: Object.keys(ROWS).join() },
    tools: { type: 'string', default: 'mihenk,promptfoo,promptfoo-no-cache,evalite,inspect' },
    runs: { type: 'string' },
    scratch: { type: 'string' },
  },
});
if (!positionals[0]) throw new Error('Give the folder that holds the peers.');
const peers = resolve(positionals[0]);

if (values.scratch) await measure(values.scratch);
else installAndIsolate();

/** Installs the packed mihenk as a user would, then starts this script again with no network but loopback. */
function installAndIsolate(): void {
  const scratch = mkdtempSync(join(tmpdir(), 'mihenk-peers-'));
  try {
    const cwd = join(scratch, 'mihenk');
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'package.json'), '{}');
    const packed = execFileSync('npm', ['pack', '--silent', ROOT], { cwd, encoding: 'utf8' });
    const tarball = join(cwd, packed.trim().split('\n').at(-1) ?? '');
    execFileSync('npm', ['install', '--silent', '--no-audit', tarball], { cwd });
    rmSync(tarball);

    const isolated = ['--net', '--map-root-user', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
    const script = [join(ROOT, 'node_modules/.bin/jiti'), fileURLToPath(import.meta.url)];
    const args = [...isolated, ...script, ...process.argv.slice(2), '--scratch', scratch];
    const { status, error } = spawnSync('unshare', args, { stdio: 'inherit' });
    if (error) throw error;
    process.exitCode = status ?? 1;
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

async function measure(scratch: string): Promise<void> {
  // promptfoo calls its maker's server even with telemetry off.
  if (Object.keys(networkInterfaces()).join() !== 'lo')
    throw new Error('Peers run with no network but loopback.');
  const tools = [
    mihenk(join(scratch, 'mihenk')),
    promptfoo(join(peers, 'promptfoo'), true),
    promptfoo(join(peers, 'promptfoo'), false),
    evalite(join(peers, 'evalite')),
    inspect(join(peers, 'inspect')),
  ].filter(({ name }) => values.tools.split(',').includes(name));
  const bench = { scratch, path: `${join(peers, 'node22/bin')}:${process.env.PATH}` };
  await printRows(bench, tools, values.rows.split(','), values.runs ? Number(values.runs) : undefined);
}
