import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const SOURCE = fileURLToPath(new URL('../src', import.meta.url));
const LAYERS = [
  ['text', 'files'],
  ['stats'],
  ['golden', 'models'],
  ['variants'],
  ['score'],
  ['run'],
  ['verdict', 'sweep', 'diagnose'],
  ['project'],
  ['jobs', 'report'],
  ['cli', 'server', 'production'],
];
const PURE = ['stats', 'score', 'verdict', 'sweep', 'diagnose'];

const folderOf = (path) => path.split(/[\\/]/)[0];
const layerOf = (path) => LAYERS.findIndex((folders) => folders.includes(folderOf(path)));

const imports = readdirSync(SOURCE, { recursive: true })
  .filter((file) => file.endsWith('.ts') && !file.endsWith('.test.ts') && dirname(file) !== '.')
  .flatMap((file) =>
    [...readFileSync(join(SOURCE, file), 'utf8').matchAll(/(?:from |import\()'([^']+)'/g)].map(
      ([, name]) => ({
        file,
        target: name.startsWith('.') ? join(dirname(file), name) : name,
      }),
    ),
  );

test('imports run one way', () => {
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(({ file, target }) => layerOf(file) < 0 || layerOf(target) > layerOf(file))).toEqual(
    [],
  );
});

test('the pure folders import nothing that does input or output', () => {
  const impure = ({ target }) => target.startsWith('node:') || ['files', 'run'].includes(folderOf(target));
  expect(imports.filter(({ file }) => PURE.includes(folderOf(file))).filter(impure)).toEqual([]);
});
