import { type Case, caseId, type GoldenSet, holdoutCases, openCases } from '../../cases/case.ts';
import { labelsDigest } from '../../core/evidence.ts';
import { InputError } from '../../errors.ts';
import { withLock } from '../../files/lock.ts';
import { appendLedger, queriesRun, readLedger } from '../../project/ledger.ts';
import type { EntryOf } from '../../project/ledger-entries.ts';
import type { Project } from '../../project/project.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import { hasAssertions } from '../../tasks/index.ts';
import { digest } from '../../text/digest.ts';
import { termKey } from '../../text/term.ts';

/** More looks than this would let a prompt be tuned to the holdout through their answers. */
export const LOOKS = 5;

export type Look = EntryOf<'look'>;

export interface Holdout {
  /** The labelled holdout cases that have never been run in the open. */
  cases: Case[];
  /** Those that have looks left. Each case has its own five, so new cases restore a spent holdout. */
  usable: Case[];
  looksLeft: number;
  looks: readonly Look[];
}

/** Holdout cases that have been run in the open, as when a merge brings a split from one branch and a run from another. */
export function exposedCases({ ledgerPath }: Project, set: GoldenSet): Case[] {
  const run = queriesRun(ledgerPath);
  for (const { query } of openCases(set)) run.delete(termKey(query));
  return holdoutCases(set).filter(({ query }) => run.has(termKey(query)));
}

export function readHoldout(project: Project, set: GoldenSet): Holdout {
  const looks = readLedger(project.ledgerPath, 'look');
  const taken = new Map<string, number>();
  for (const { cases, spends } of looks) {
    for (const id of cases) taken.set(id, (taken.get(id) ?? 0) + (spends ? LOOKS : 1));
  }
  const left = (testCase: Case) => LOOKS - (taken.get(caseId(testCase)) ?? 0);
  const exposed = new Set(exposedCases(project, set));
  const cases = holdoutCases(set).filter((testCase) => hasAssertions(testCase) && !exposed.has(testCase));
  const usable = cases.filter((testCase) => left(testCase) > 0);
  const looksLeft = usable.reduce(
    (least, testCase) => Math.min(least, left(testCase)),
    // A look at one case would show its result.
    usable.length > 1 ? LOOKS : 0,
  );
  return { cases, usable, looksLeft, looks };
}

/** The same for the same requests, labels and terms. */
export function lookId(
  command: Look['command'],
  variants: Variant[],
  cases: Case[],
  terms: unknown[] = [],
): string {
  const requests = variants.map((variant) => [
    variant.fingerprint,
    cases.map((testCase) => variant.calls(testCase, 0).map(({ request }) => request)),
  ]);
  return digest([command, requests, labelsDigest(cases), ...terms]);
}

/** An earlier look that would give the same answer, having seen every case that a new one could. */
export function replayable(
  holdout: Holdout,
  command: Look['command'],
  variants: Variant[],
  terms?: unknown[],
): Look | undefined {
  // Code that can change unseen may no longer be what an earlier look saw.
  if (variants.some(({ changesUnseen }) => changesUnseen)) return undefined;
  return holdout.looks.findLast((look) => {
    const seen = new Set(look.cases);
    const cases = holdout.cases.filter((testCase) => seen.has(caseId(testCase)));
    return (
      look.command === command &&
      holdout.usable.every((testCase) => seen.has(caseId(testCase))) &&
      look.id === lookId(command, variants, cases, terms)
    );
  });
}

export function requireLook({ cases, usable }: Holdout): void {
  if (cases.length === 0) {
    throw new InputError(
      'There is no holdout case that is labelled and has never been run. Label those that it has, or set some aside with `mihenk split`.',
    );
  }
  if (usable.length === 1) {
    throw new InputError(
      'One holdout case is left, and a look would show its result. Add cases and run `mihenk split`.',
    );
  }
  if (usable.length === 0) {
    throw new InputError(
      'The holdout is spent: more looks would tune the prompt to it. ' +
        'Only new cases restore it: add terms, label them and run `mihenk split`.',
    );
  }
}

/**
 * Records a look, if its cases still have one to give. Other commands may have looked since this one began,
 * so the budget is read again under a lock, and a result that is over it is never shown.
 */
export function spendLook(
  project: Project,
  set: GoldenSet,
  cases: Case[],
  entry: (holdout: Holdout) => Omit<Look, 'format' | 'at' | 'order' | 'type' | 'cases' | 'labels'>,
): Promise<void> {
  return withLock(project.ledgerPath, () => {
    const holdout = readHoldout(project, set);
    const usable = new Set(holdout.usable.map(caseId));
    if (!cases.every((testCase) => usable.has(caseId(testCase)))) {
      throw new InputError(
        'Another command has just used up these holdout cases, so this look shows nothing.',
      );
    }
    appendLedger(project.ledgerPath, {
      type: 'look',
      ...entry(holdout),
      cases: cases.map(caseId),
      labels: labelsDigest(cases),
    });
  });
}
