import { findCases, holdoutCases } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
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
