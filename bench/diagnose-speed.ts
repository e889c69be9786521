// Times `audit` and `explain` on the grocery example, and on copies of its cases up to 5,000.
// Usage: npm run build && npx jiti bench/diagnose-speed.ts [sizes...]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatGolden, readGolden } from '../src/golden/file.ts';
import type { SelectCase } from '../src/golden/schema.ts';

const BIN = fileURLToPath(new URL('../dist/mihenk.js', import.meta.url));
const REPORT_USAGE = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;
const COMMANDS = [
  ['audit'],
  ['explain', 'baseline'],
  ['explain', 'multipack', '--against', 'baseline'],
  ['history'],
];

/** A made-up word for a number, so that no two copies share a query or a product's name. */
function wordFor(n: number): string {
  return [...String(n).padStart(4, '0')]
    .map((digit) => ['ba', 'ce', 'di', 'fo', 'gu', 'ha', 'ke', 'li', 'mo', 'nu'][Number(digit)])
    .join('');
}

function grow(path: string, size: number): void {
  const set = readGolden(path);
  const labelled = set.cases.filter(
    (found): found is SelectCase => found.kind === 'select' && !found.skipped,
  );
  const cases = Array.from({ length: size }, (_, serial): SelectCase => {
    const found = labelled[serial % labelled.length] as SelectCase;
    const candidates = found.candidates.map((one) => ({ ...one, name: `${one.name} ${wordFor(serial)}` }));
    return { ...found, serial, standing: 'train', query: `${found.query} ${wordFor(serial)}`, candidates };
  });
  writeFileSync(path, formatGolden({ ...set, nextSerial: size, cases }));
}

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [0, 820, 5000];
for (const size of sizes) {
  const dir = mkdtempSync(join(tmpdir(), 'mihenk-'));
  const mihenk = (...args: string[]) => {
    const started = performance.now();
    const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_USAGE, BIN, ...args], {
      cwd: dir,
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(stderr);
    const usage: NodeJS.ResourceUsage = JSON.parse(stderr.trim().split('\n').at(-1) ?? '');
    const cpu = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
    return `${((performance.now() - started) / 1000).toFixed(2)} s, ${cpu.toFixed(2)} s of CPU, ${Math.round(usage.maxRSS / 1024)} MB`;
  };
  mihenk('init', '--example', 'grocery');
  if (size > 0) grow(join(dir, 'golden.json'), size);
  mihenk('policies');
  mihenk('run', 'baseline');
  mihenk('compare', 'baseline', 'multipack');
  console.log(size > 0 ? `${size} cases` : 'the example');
  for (const command of COMMANDS) console.log(`  ${command.join(' ').padEnd(40)}${mihenk(...command)}`);
  rmSync(dir, { recursive: true });
}
