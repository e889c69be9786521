import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { resolve } from 'node:path';
import { diffWordsWithSpace, structuredPatch } from 'diff';
import { readBytes, readText } from '../files/read-text.ts';
import { createRedactor, shownUrl, withoutCredentials } from '../models/secrets.ts';
import { type Project, SETTINGS_FILE } from '../project/project.ts';
import { variantFilesAt } from '../project/revision.ts';
import { variantFiles } from '../project/variants.ts';
import type { VariantFiles } from '../sources/variant/files.ts';
import { changesUnseen, listOf, recordingsOf } from '../sources/variant/settings.ts';
import { digest } from '../text/digest.ts';
import type { TextFile } from '../text/liquid.ts';
import type { Sides } from '../verdict/pairs.ts';

const TEXTS = ['system', 'prompt', 'schema', 'parser', 'module', 'policies', 'examples'] as const;
const DIFF_MS = 1000;

export interface DiffLine {
  sign: '+' | '-' | ' ';
  /** The line in pieces. Every second one is a run of words that the other side lacks. */
  pieces: string[];
}

export interface Difference {
  settings: ({ name: string } & Partial<Sides<string>>)[];
  texts: { role: (typeof TEXTS)[number]; files: Partial<Sides<string>>; lines: DiffLine[] }[];
  /** One of them is code whose other files are not named, so they may differ beyond this. */
  partial: boolean;
}

/** How two variants differ in their settings and files. Headers, and the secrets in an address or option, are left out. */
export function difference(project: Project, names: Sides<string>): Difference {
  const [a, b] = [
    withModule(filesOf(project, names.baseline)),
    withModule(filesOf(project, names.candidate)),
  ];
  const [before, after] = [shownSettings(a), shownSettings(b)];
  const result: Difference = {
    settings: [...new Set([...before.keys(), ...after.keys()])].map((name) => ({
      name,
      baseline: before.get(name),
      candidate: after.get(name),
    })),
    texts: TEXTS.filter((role) => a[role] ?? b[role]).map((role) => ({
      role,
      files: { baseline: a[role] && before.get(role), candidate: b[role] && after.get(role) },
      lines: diffLines(a[role]?.text ?? '', b[role]?.text ?? ''),
    })),
    partial: [a, b].some(({ settings }) => changesUnseen(settings)),
  };
  return [a, b].reduce(
    (shown, { settings: { headers, command, url, baseUrl } }) =>
      createRedactor({ env: project.env, headers, command, url: url ?? baseUrl }).data(shown),
    result,
  );
}

/** The latest commit's short name, if the project's settings are in it. */
export function lastCommit({ dir }: Project): string | undefined {
  const git = (...args: string[]) => spawnSync('git', args, { cwd: dir, encoding: 'utf8' });
  if (git('cat-file', '-e', `HEAD:./${SETTINGS_FILE}`).status !== 0) return undefined;
  return git('rev-parse', '--short', 'HEAD').stdout.trim();
}

/** Reading a commit checks its files out, so it is done once for each. */
const committed = new Map<string, VariantFiles>();

function filesOf(project: Project, name: string): VariantFiles {
  if (!name.includes('@')) return variantFiles(project, name);
  const key = `${project.dir} ${name}`;
  const files = committed.get(key) ?? variantFilesAt(project, name);
  committed.set(key, files);
  return files;
}

function withModule(files: VariantFiles): VariantFiles & { module?: TextFile } {
  const { module: file } = files.settings;
  return {
    ...files,
    module: file === undefined ? undefined : { file, text: readText(resolve(files.dir, file)) },
  };
}

function shownSettings({ settings, dir, dependsOn }: VariantFiles): Map<string, string> {
  const { headers: _, baseUrl, url, options, ...rest } = settings;
  // These files are too large to show, so a digest tells whether they differ.
  const digestOf = (path: string) => hash('sha256', readBytes(resolve(dir, path)));
  const withDigest = (paths: string | string[] | undefined, digests = listOf(paths).map(digestOf)) =>
    paths && `${listOf(paths).join(', ')} (contents ${digest(digests).slice(0, 6)})`;
  const shown = {
    ...rest,
    examples: withDigest(rest.examples),
    decisions: withDigest(
      rest.decisions,
      recordingsOf(settings).map(({ path }) => digestOf(path)),
    ),
    dependsOn: withDigest(
      rest.dependsOn,
      dependsOn.map((file) => file.digest),
    ),
    options: options && withoutCredentials(options),
    baseUrl: baseUrl && shownUrl(baseUrl),
    url: url && shownUrl(url),
  };
  return new Map(
    Object.entries(shown)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]),
  );
}

function diffLines(before: string, after: string): DiffLine[] {
  const whole = (text: string, sign: string) =>
    (text ? text.trimEnd().split('\n') : []).map((line) => sign + line);
  const ended = (text: string) => text && `${text.trimEnd()}\n`;
  const options = { context: Number.MAX_SAFE_INTEGER, timeout: DIFF_MS };
  const patch = structuredPatch('', '', ended(before), ended(after), '', '', options);
  const signed = patch
    ? (patch.hunks[0]?.lines ?? whole(after, ' '))
    : [...whole(before, '-'), ...whole(after, '+')];
  const lines = signed.map(
    (line): DiffLine => ({ sign: line[0] as DiffLine['sign'], pieces: [line.slice(1)] }),
  );
  // A run of removed lines followed by as many added ones is a rewording, line for line.
  const signs = lines.map(({ sign }) => sign).join('');
  for (const { index, 1: removed = '', 2: added = '' } of signs.matchAll(/(-+)(\+*)/g)) {
    if (removed.length !== added.length) continue;
    for (let at = index; at < index + removed.length; at++) {
      markWords(lines[at] as DiffLine, lines[at + removed.length] as DiffLine);
    }
  }
  return lines;
}

function markWords(removed: DiffLine, added: DiffLine): void {
  const changes = diffWordsWithSpace(removed.pieces.join(''), added.pieces.join(''), { maxEditLength: 24 });
  if (!changes) return;
  const pieces = (own: 'added' | 'removed') =>
    changes.flatMap((change) =>
      change[own] ? ['', change.value] : change.added || change.removed ? [] : [change.value, ''],
    );
  removed.pieces = pieces('removed');
  added.pieces = pieces('added');
}
