import { execFile } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import * as library from '../dist/index.js';
import * as production from '../dist/production.js';
import { parseSettings } from '../src/project/parse-settings.ts';
import { BIN, makeProject } from './project.ts';
import { warmProject } from './warm-command.ts';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
]
  .filter((page) => page.endsWith('.md'))
  .map((page) => {
    const text = readFileSync(join(ROOT, page), 'utf8');
    const blocks = [...text.matchAll(/^```(\w+)\n(.*?)^```$/gms)].map(([, language, code]) => ({
      language,
      code,
    }));
    return { page, text, blocks };
  });
const runnable = ({ language }) => language === 'sh' || language === 'js';

test.for(PAGES.filter(({ blocks }) => blocks.some(runnable)))(
  'the commands and programs of $page run',
  async ({ blocks }) => {
    const { dir, write } = makeProject();
    mkdirSync(join(dir, 'node_modules/.bin'), { recursive: true });
    write('node_modules/.gitignore', '*');
    chmodSync(BIN, 0o755);
    symlinkSync(BIN, join(dir, 'node_modules/.bin/mihenk'));
    symlinkSync(ROOT, join(dir, 'node_modules/mihenk'));
    const script = blocks
      .filter(runnable)
      .map(({ language, code }) =>
        language === 'sh' ? code : `node --input-type=module <<'PROGRAM'\n${code}PROGRAM\n`,
      );
    const env = {
      ...process.env,
      PATH: `${join(dir, 'node_modules/.bin')}:${process.env.PATH}`,
      GIT_AUTHOR_NAME: 'test',
      GIT_AUTHOR_EMAIL: 'test@example.com',
      npm_config_offline: 'true',
      GIT_COMMITTER_NAME: 'test',
      GIT_COMMITTER_EMAIL: 'test@example.com',
    };
    const { stdout } = await promisify(execFile)('bash', ['-eo', 'pipefail', '-c', script.join('')], {
      cwd: dir,
      env,
    });
    expect(stdout).not.toBe('');
  },
);

test.for(PAGES)('the links and settings of $page are sound', ({ page, text, blocks }) => {
  const links = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, link]) => link);
  expect(links.filter((link) => !existsSync(join(ROOT, dirname(page), link)))).toEqual([]);
  for (const { language, code } of blocks) {
    if (language === 'yaml' && /^(variants|source|grader|limits):/m.test(code)) parseSettings(code, page);
  }
});

test('the README shows what the demo prints', async () => {
  const { run } = makeProject();
  await run('init', '--example', 'tickets');
  const { demo } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).scripts;
  const { stdout } = await run(...demo.split('examples/tickets ')[1].split(' '));
  for (const line of PAGES[0].blocks.find(({ language }) => language === 'text').code.split('\n'))
    expect(stdout).toContain(line);
});

test('the library has every function that its page lists', () => {
  const table = /\| Task +\|.*?\n\n/s.exec(readFileSync(join(ROOT, 'docs/reference/library.md'), 'utf8'))[0];
  const names = [...table.matchAll(/`(\w+)`/g)].map(([, name]) => name);
  expect(names.filter((name) => !Object.keys(library).includes(name))).toEqual([]);
});

test("every command's help has an example", async () => {
  const { run } = warmProject();
  const visit = async (...path) => {
    const { stdout } = await run(...path, '--help');
    if (path.length > 0) expect(stdout, path.join(' ')).toContain(`Examples:\n  mihenk ${path.join(' ')}`);
    const listed = stdout
      .split('Examples:')[0]
      .replace(/Arguments:.*?\n\n/s, '')
      .matchAll(/^ {2}([a-z]+)(?= {2}| \[options\])/gm);
    for (const [, name] of listed) await visit(...path, name);
  };
  await visit();
});

test('the library exports only what its page names, each with an example', () => {
  const page = readFileSync(join(ROOT, 'docs/reference/library.md'), 'utf8');
  const types = readdirSync(join(ROOT, 'dist/types'), { recursive: true })
    .filter((file) => /^(features|search|production|errors).*\.d\.ts$/.test(file))
    .map((file) => readFileSync(join(ROOT, 'dist/types', file), 'utf8'))
    .join('\n');
  for (const name of Object.keys({ ...library, ...production })) {
    expect(page).toMatch(new RegExp(`\`${name}\\b`));
    expect(types).toMatch(
      new RegExp(`@example\\n[^/]*\\b${name}\\b.*?\\*/\\nexport declare \\w+ ${name}\\b`, 's'),
    );
  }
});
