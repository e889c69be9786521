import { readLedger } from '../../project/ledger.ts';
import { openProject, type ProjectOptions, readSet } from '../../project/project.ts';
import { readHoldout } from './looks.ts';

export interface HoldoutStatus {
  /** Labelled holdout cases. */
  cases: number;
  /** Those that have looks left. */
  usableCases: number;
  looksLeft: number;
  spent: boolean;
  looks: { at: string; command: 'confirm' | 'gap'; variants: string[] }[];
  burned: { at: string; query: string; reason?: string }[];
}

/** How much of the holdout is left. It shows no result. */
export function holdoutStatus(options: ProjectOptions = {}): HoldoutStatus {
  const project = openProject(options);
  const { cases, usable, looksLeft, looks } = readHoldout(project, readSet(project));
  return {
    cases: cases.length,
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
