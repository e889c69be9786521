import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { findCases, holdoutCases } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { readText } from '../../files/read-text.ts';
import { appendLedger, readLedger } from '../../project/ledger.ts';
import { openProject, type ProjectOptions, readSet } from '../../project/project.ts';
import { updateGolden } from '../../set/update.ts';
import { hasAssertions } from '../../tasks/index.ts';
import { termKey } from '../../text/term.ts';
import { readHoldout } from './looks.ts';

export interface HoldoutStatus {
  /** Labelled holdout cases. */
  cases: number;
  /** Holdout cases that still wait for a label. */
  unlabelledCases: number;
  /** The labelled ones that have looks left. */
  usableCases: number;
  looksLeft: number;
  spent: boolean;
  looks: { at: string; command: 'confirm' | 'gap'; variants: string[] }[];
  burned: { at: string; query: string; reason?: string }[];
  /** Lines of prompts that the guard passes. */
  waived: { at: string; text: string; reason: string }[];
}

/**
 * How much of the holdout is left. It shows no result.
 *
 * @example
 * const { looksLeft } = holdoutStatus();
 */
export function holdoutStatus(options: ProjectOptions = {}): HoldoutStatus {
  const project = openProject(options);
  const set = readSet(project);
  const { cases, usable, looksLeft, looks } = readHoldout(project, set);
  return {
    cases: cases.length,
    unlabelledCases: holdoutCases(set).filter((testCase) => !hasAssertions(testCase)).length,
    usableCases: usable.length,
    looksLeft,
    spent: cases.length > 0 && usable.length === 0,
    looks: looks.map(({ at, command, variants }) => ({
      at,
      command,
      variants: variants.map(({ name }) => name),
    })),
    burned: readLedger(project.ledgerPath, 'burn').map(({ at, query, reason }) => ({ at, query, reason })),
    waived: readLedger(project.ledgerPath, 'waive').map(({ at, text, reason }) => ({ at, text, reason })),
  };
}

export interface BurnOptions extends ProjectOptions {
  query: string;
  reason?: string;
}

export interface Burned {
  query: string;
  /** The labelled cases that remain held out. */
  holdoutCases: number;
  /** The project's first variant, to look at the case with. */
  variant?: string;
}

/**
 * Gives up a holdout case for good. It becomes *seen*: measured with the train cases, but given no policy.
 *
 * @example
 * await burnHoldout({ query: 'maden suyu', reason: 'shoppers complain about it' });
 */
export async function burnHoldout(options: BurnOptions): Promise<Burned> {
  const project = openProject(options);
  const matches = findCases(readSet(project), options.query);
  const held = matches.find(({ standing }) => standing === 'holdout');
  if (!held) {
    throw new InputError(
      `"${options.query}" is a ${matches[0]?.standing} case, so its results are open already.`,
    );
  }
  const { query } = held;
  // The ledger first: from that line on, the case counts as seen even if the set cannot be written.
  appendLedger(project.ledgerPath, { type: 'burn', query, reason: options.reason });
  await updateGolden(project.setPath, (set) => {
    for (const testCase of holdoutCases(set))
      if (termKey(testCase.query) === termKey(query)) testCase.standing = 'seen';
  });
  const [variant] = Object.keys(project.settings.variants);
  return { query, holdoutCases: readHoldout(project, readSet(project)).cases.length, variant };
}

export interface WaiveOptions extends ProjectOptions {
  /** As the guard names it, such as `prompts/a.md:3`. */
  line: string;
  reason: string;
}

/**
 * Lets one line of a prompt pass the holdout guard, for as long as it reads the same, and notes that in the ledger.
 *
 * @example
 * waiveLine({ line: 'prompts/baseline.md:3', reason: '"monitor" is a verb here' });
 */
export function waiveLine({ line, reason, ...options }: WaiveOptions): { text: string } {
  const project = openProject(options);
  const [, file, number] = /^(.+):(\d+)$/.exec(line) ?? [];
  if (file === undefined)
    throw new InputError(`Name a file and a line, such as prompts/a.md:3, not "${line}".`);
  if (!reason?.trim()) throw new InputError('Say why, with --reason. It goes into the ledger.');
  const path =
    existsSync(file) && resolve(file).startsWith(project.dir) ? resolve(file) : resolve(project.dir, file);
  const text = readText(path).split('\n')[Number(number) - 1]?.trim();
  if (!text) throw new InputError('there is nothing on this line.', { file, line: Number(number) });
  appendLedger(project.ledgerPath, { type: 'waive', text, reason });
  return { text };
}
