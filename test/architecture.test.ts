import { readdirSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const SOURCE = fileURLToPath(new URL('../src', import.meta.url));
/** A folder may import only those before it. */
const ORDER = [
  'text',
  'files',
  'stats',
  'verdict',
  'cases',
  'tables',
  'models',
  'calls',
  'tasks',
  'core',
  'sources',
  'set',
  'project',
  'report',
  'features',
  'server',
  'cli',
  'production',
];
const PURE = ['stats', 'verdict', 'core'];

const folderOf = (path) => path.split('/')[0];
const layerOf = (path) => ORDER.indexOf(folderOf(path));

const everyImport = readdirSync(SOURCE, { recursive: true })
  .map((file) => file.replaceAll(sep, '/'))
  .filter((file) => file.endsWith('.ts') && !file.endsWith('.test.ts') && file.includes('/'))
  .flatMap((file) =>
    [
      ...readFileSync(`${SOURCE}/${file}`, 'utf8').matchAll(
        /(type )?(?:\{[^}]*\} )?(?:from |import\(|import )'([^']+)'/g,
      ),
    ].map(([, type, name]) => ({
      file,
      target: name.startsWith('.') ? posix.join(posix.dirname(file), name) : name,
      typeOnly: type !== undefined,
    })),
  );

/** Product search has a part at each layer, so it stands outside their order. */
const imports = everyImport.filter(({ file, target }) => ![file, target].map(folderOf).includes('search'));

test('imports run one way', () => {
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(({ file, target }) => layerOf(file) < 0 || layerOf(target) > layerOf(file))).toEqual(
    [],
  );
});

/** The folders, at any depth, that lead back to themselves through their neighbours. */
function foldersInCycles(some) {
  const edges = new Map();
  for (const { file, target } of some) {
    const [from, to] = [file, target].map((path) => path.split('/').slice(0, -1));
    const parting = from.findIndex((name, depth) => name !== to[depth]);
    if (parting < 0 || parting >= to.length) continue;
    const [a, b] = [from, to].map((folders) => folders.slice(0, parting + 1).join('/'));
    edges.set(a, (edges.get(a) ?? new Set()).add(b));
  }
  return [...edges.keys()].filter((start) => {
    const reached = new Set(edges.get(start));
    for (const folder of reached) for (const next of edges.get(folder) ?? []) reached.add(next);
    return reached.has(start);
  });
}

test('no folders import each other, even by way of a third', () => {
  expect(foldersInCycles(imports)).toEqual([]);
  const backwards = { file: 'tasks/common/task.ts', target: 'tasks/answer/case.ts' };
  expect(foldersInCycles([...imports, backwards])).toContain('tasks/answer');
});

test('the calls and the verdict reach no task, and no task reaches another', () => {
  const reached = new Set(imports.map(({ file }) => file).filter((file) => /^(calls|verdict)\//.test(file)));
  for (const from of reached) for (const { file, target } of imports) if (file === from) reached.add(target);
  expect([...reached]).toContain('models/model.ts');
  expect([...reached].filter((file) => file.startsWith('tasks/'))).toEqual([]);

  const taskOf = (path) => /^tasks\/(?!common\/)(\w+)\//.exec(path)?.[1];
  expect(
    imports.filter(({ file, target }) => taskOf(file) && taskOf(target) && taskOf(file) !== taskOf(target)),
  ).toEqual([]);
});

test('the verdict imports nothing but statistics', () => {
  const outside = ({ file, target }) => folderOf(file) === 'verdict' && !/^(verdict|stats)\//.test(target);
  expect(imports.filter(outside)).toEqual([]);
});

test('the pure folders import nothing that does input or output', () => {
  const impure = ({ target, typeOnly }) =>
    (target.startsWith('node:') && target !== 'node:util') ||
    (!typeOnly && /^(files|tables|models|calls\/store)\//.test(target));
  expect(imports.filter(({ file }) => PURE.includes(folderOf(file))).filter(impure)).toEqual([]);
});
