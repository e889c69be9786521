import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import type { Case, GoldenSet } from '../cases/case.ts';
import { withClustersAndSlices } from '../core/clusters.ts';
import { InputError } from '../errors.ts';
import { readText, shownPath } from '../files/read-text.ts';
import { LIMITS } from '../limits.ts';
import type { Surroundings } from '../models/settings.ts';
import { readGolden } from '../set/file.ts';
import { builtinModels, inSet } from '../tasks/index.ts';
import { termKey } from '../text/term.ts';
import { queriesBurned } from './ledger.ts';
import { parseSettings } from './parse-settings.ts';
import { type ProjectSettings, projectSettings } from './settings.ts';

export const SETTINGS_FILE = 'mihenk.yaml';

/** Every job takes these. */
export interface ProjectOptions {
  /** The project's folder, or one inside it. Default: the current folder. */
  dir?: string;
}

export interface Project extends Surroundings {
  settings: ProjectSettings;
  setPath: string;
  ledgerPath: string;
  storePath: string;
}

/** Finds mihenk.yaml in the folder or above it. Without one, the folder is a project with default settings. */
export function openProject({ dir: start = '.' }: ProjectOptions = {}): Project {
  if (!existsSync(start)) throw new InputError('no such folder.', { file: start });
  const dir = findRoot(resolve(start)) ?? resolve(start);
  const optional = (name: string) =>
    existsSync(join(dir, name)) ? readText(join(dir, name), { maxBytes: LIMITS.settingsBytes }) : '';
  const settings = parseSettings(optional(SETTINGS_FILE), shownPath(join(dir, SETTINGS_FILE)));
  return projectAt(dir, settings, { ...parseEnv(optional('.env')), ...process.env });
}

/** Default settings, whatever files the folder has, for a comparison that brings all that it needs. */
export function blankProject(): Project {
  return projectAt(resolve(), projectSettings.parse({}), process.env);
}

function projectAt(dir: string, settings: ProjectSettings, env: Project['env']): Project {
  return {
    dir,
    env,
    builtins: builtinModels(),
    settings,
    setPath: resolve(dir, settings.set),
    ledgerPath: join(dir, 'ledger.jsonl'),
    storePath: join(dir, '.mihenk', 'replies.db'),
  };
}

function findRoot(dir: string): string | undefined {
  if (existsSync(join(dir, SETTINGS_FILE))) return dir;
  return dirname(dir) === dir ? undefined : findRoot(dirname(dir));
}

/** The project's set. A case that the ledger shows as burned is seen, even if the file was reverted. */
export function readSet(project: Project, read = readGolden): GoldenSet {
  const set = read(project.setPath);
  const burned = queriesBurned(project.ledgerPath);
  const seenIfBurned = (testCase: Case): Case =>
    testCase.standing === 'holdout' && burned.has(termKey(testCase.query))
      ? { ...testCase, standing: 'seen' }
      : testCase;
  const cases = burned.size > 0 ? set.cases.map(seenIfBurned) : set.cases;
  return { ...set, cases: inSet(cases), language: project.settings.language ?? set.language };
}

/** Undefined where the folder has no set, as when a comparison is given its own cases. */
export function readSetIfAny(project: Project): GoldenSet | undefined {
  return existsSync(project.setPath) ? readSet(project) : undefined;
}

/** The set as a verdict sees it, with its clusters and slices. */
export function setForVerdict({ settings }: Project, set: GoldenSet): GoldenSet {
  return withClustersAndSlices(set, settings.facets);
}
