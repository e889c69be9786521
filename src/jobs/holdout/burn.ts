import { InputError } from '../../errors.ts';
import { findCases, holdoutCases } from '../../golden/cases.ts';
import { updateGolden } from '../../golden/update.ts';
import { appendLedger } from '../../project/ledger.ts';
import { openProject, type ProjectOptions, readSet } from '../../project/project.ts';
import { termKey } from '../../text/term.ts';
import { readHoldout } from './looks.ts';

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

/** Gives up a holdout case for good. It becomes *seen*: measured with the train cases, but given no policy. */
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
    for (const found of holdoutCases(set))
      if (termKey(found.query) === termKey(query)) found.standing = 'seen';
  });
  const [variant] = Object.keys(project.settings.variants);
  return { query, holdoutCases: readHoldout(project, readSet(project)).cases.length, variant };
}
