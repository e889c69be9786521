import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import spawn from 'cross-spawn';
import { afterAll } from 'vitest';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Unpacks what `npm pack` makes beside its declared dependencies and nothing else. Gives the command's file. */
export function packedBin() {
  const dir = mkdtempSync(join(tmpdir(), 'mihenk-packed-'));
  afterAll(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  const packing = spawn.sync('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', dir], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  execFileSync('tar', ['-xzf', packing.stdout.trim()], { cwd: dir });
  const home = join(dir, 'node_modules', 'mihenk');
  mkdirSync(dirname(home));
  renameSync(join(dir, 'package'), home);
  const { dependencies, bin } = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8'));
  for (const name of Object.keys(dependencies)) {
    const link = join(dir, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), link, 'junction');
  }
  return join(home, bin.mihenk);
}
