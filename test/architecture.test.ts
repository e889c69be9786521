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
  'scorers',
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

const sources = readdirSync(SOURCE, { recursive: true })
  .map((file) => file.replaceAll(sep, '/'))
  .filter((file) => file.endsWith('.ts') && !file.endsWith('.test.ts'))
  .map((file) => ({ file, text: readFileSync(`${SOURCE}/${file}`, 'utf8') }));

function importsIn({ file, text }) {
  return [...text.matchAll(/(type )?(?:\{[^}]*\} )?(?:from |import\(\s*|import )'([^']+)'/g)].map(
    ([, type, name]) => ({
      file,
      target: name.startsWith('.') ? posix.join(posix.dirname(file), name) : name,
      typeOnly: type !== undefined,
    }),
  );
}

const everyImport = sources.filter(({ file }) => file.includes('/')).flatMap(importsIn);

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

/** Besides product search itself: the registry of tasks, and the files that offer its commands. */
const MAY_IMPORT_SEARCH = /^(search\/|cli\/|(tasks\/index|index|production|server\/api)\.ts$)/;
function strayImportersOfSearch(some) {
  return some
    .flatMap(importsIn)
    .filter(({ file, target }) => folderOf(target) === 'search' && !MAY_IMPORT_SEARCH.test(file))
    .map(({ file }) => file);
}

test('only the registry and the commands import product search', () => {
  expect(strayImportersOfSearch(sources)).toEqual([]);
  const planted = [
    { file: 'features/merge/sets.ts', text: "import { isSelect } from '../../search/case.ts';" },
    { file: 'set/import.ts', text: "import type { Item } from '../search/case.ts';" },
    { file: 'server/app.ts', text: "await import('../search/task.ts');" },
    { file: 'limits.ts', text: "export * from './search/groups.ts';" },
  ];
  expect(strayImportersOfSearch(planted)).toEqual(planted.map(({ file }) => file));
});

/** The two values of the `--kind` option, where it is declared. */
const KIND_OPTION = /'select'(, | \| )'answer'/g;

function namersOfSelect(some) {
  return some
    .filter(({ file }) => folderOf(file) !== 'search')
    .filter(({ text }) => /['"]select['"]/.test(text.replace(KIND_OPTION, '')))
    .map(({ file }) => file);
}

test('nothing outside product search asks whether a case is of its kind', () => {
  expect(namersOfSelect(sources)).toEqual([]);
  const planted = [
    { file: 'features/split/split.ts', text: "cases.some(({ kind }) => kind === 'select')" },
    { file: 'set/totals.ts', text: "switch (kind) { case 'select': }" },
  ];
  expect(namersOfSelect(planted)).toEqual(planted.map(({ file }) => file));
});
