// Times import, a second import and export on made-up sets of 54 candidates a case.
// Usage: npx jiti bench/import.ts [csv|xlsx|jsonl]   (after npm run build)
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../dist/mihenk.js', import.meta.url));
const REPORT = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;
const format = process.argv[2] ?? 'csv';

function table(cases: number): string {
  const rows = Array.from({ length: cases * 54 }, (_, n) => {
    const [term, price] = [Math.floor(n / 54), ((n * 7919) % 90_000) / 100];
    const name = `"Marka ${n % 311} Süzme Yoğurt ${term}, ${n % 900} g"`;
    return `terim ${term},p${n},${name},${price},${n % 5 ? 'reject' : 'accept'},Marka ${n % 311}`;
  });
  return ['query,id,name,price,label,brand', ...rows].join('\n');
}

for (const cases of [82, 820, 5000]) {
  const dir = mkdtempSync(join(tmpdir(), 'mihenk-bench-'));
  const measure = (what: string, ...args: string[]) => {
    const { stderr, status } = spawnSync(process.execPath, ['--import', REPORT, BIN, ...args], {
      cwd: dir,
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(stderr);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
    const seconds = ((userCPUTime + systemCPUTime) / 1e6).toFixed(2);
    console.log(`${cases} cases, ${what}: ${seconds} s of CPU, ${Math.round(maxRSS / 1024)} MB`);
  };
  writeFileSync(join(dir, 'in.csv'), table(cases));
  measure('import csv', 'import', 'in.csv');
  measure(`export ${format}`, 'export', `out.${format}`);
  measure(`import ${format} again`, 'import', `out.${format}`);
  rmSync(dir, { recursive: true });
}
