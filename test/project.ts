import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const BIN = fileURLToPath(new URL('../dist/mihenk.js', import.meta.url));

/** A folder with these files, removed after the test, in which the built command can be run. */
export function makeProject(files = {}, bin = BIN) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'mihenk-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));

  /** Text and bytes are written as they are, anything else as JSON (which is also YAML). */
  const write = (name, content) => {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    const raw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(dir, name), raw ? content : JSON.stringify(content, null, 1));
  };
  for (const [name, content] of Object.entries(files)) write(name, content);

  const start = (args, env = {}) => {
    const child = spawn(process.execPath, [bin, ...args], { cwd: dir, env: { ...process.env, ...env } });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    const done = new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })));
    return { child, output, done };
  };
  const run = (...args) => start(args).done;
  const read = (name) => readFileSync(join(dir, name), 'utf8');
  return { dir, write, read, start, run, json: withJson(run) };
}

/** Makes a function that runs a command with --json, and expects exit code 0. */
export function withJson(run) {
  return async (...args) => {
    const { code, stdout, stderr } = await run(...args, '--json');
    if (code !== 0) throw new Error(`mihenk ${args.join(' ')} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  };
}

/** `size` cases called "term 0", "term 1", ...; the first `good` of each one's candidates should be accepted. */
export function makeSet(size, { candidates = 4, good = 2, standing = (_serial) => 'train' } = {}) {
  const cases = Array.from({ length: size }, (_, serial) => ({
    kind: 'select',
    serial,
    query: `term ${serial}`,
    standing: standing(serial),
    candidates: Array.from({ length: candidates }, (_, index) => ({
      id: `p${serial}-${index + 1}`,
      name: `product ${serial}-${index + 1}`,
      price: 10 + index,
      label: index < good ? 'accept' : 'reject',
    })),
  }));
  return { format: 1, nextSerial: size, cases };
}

/** Runs git in a project, as someone. */
export function git({ dir }, ...args) {
  const identity = ['-c', 'user.name=t', '-c', 'user.email=t@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd: dir, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** Makes the project a git repository, if it is none, and commits everything. */
export function commit(project) {
  for (const args of [
    ['init', '-q', '-b', 'main'],
    ['add', '.'],
    ['commit', '-qm', 'Work'],
  ])
    git(project, ...args);
}
