import { InputError } from '../../errors.ts';
import { caseId, hasAssertions, holdoutCases, openCases } from '../../golden/cases.ts';
import type { Case, GoldenSet } from '../../golden/schema.ts';
import { queriesRun, readLedger } from '../../project/ledger.ts';
import type { EntryOf } from '../../project/ledger-entries.ts';
import type { Project } from '../../project/project.ts';
import { digest } from '../../text/digest.ts';
import { termKey } from '../../text/term.ts';
import { changesUnseen } from '../../variants/variant.ts';
import { labelsDigest } from '../compare/record.ts';
import type { Sampler } from '../sampler.ts';

/** More looks than this would let a prompt be tuned to the holdout through their answers. */
export const LOOKS = 5;

export type Look = EntryOf<'look'>;

export interface Holdout {
  /** The labelled holdout cases that have never been run in the open. */
  cases: Case[];
  /** Those that have looks left. Each case has its own five, so new cases restore a spent holdout. */
  usable: Case[];
  looksLeft: number;
  looks: Look[];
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
  const left = (found: Case) => LOOKS - (taken.get(caseId(found)) ?? 0);
  const exposed = new Set(exposedCases(project, set));
  const cases = holdoutCases(set).filter((found) => hasAssertions(found) && !exposed.has(found));
  const usable = cases.filter((found) => left(found) > 0);
  const looksLeft = usable.reduce(
    (least, found) => Math.min(least, left(found)),
    usable.length > 0 ? LOOKS : 0,
  );
  return { cases, usable, looksLeft, looks };
}

/** The same for the same requests and labels. */
export function lookId(command: Look['command'], samplers: Sampler[], cases: Case[]): string {
  const requests = samplers.map(({ variant, parts }) => [
    variant.fingerprint,
    cases.map((found) => parts(found, 0).map((part) => part.digest)),
  ]);
  return digest([command, requests, labelsDigest(cases)]);
}

/** An earlier look that would give the same answer, having seen every case that a new one could. */
export function replayable(
  holdout: Holdout,
  command: Look['command'],
  samplers: Sampler[],
): Look | undefined {
  // Code that can change unseen may no longer be what an earlier look saw.
  if (samplers.some(({ variant }) => changesUnseen(variant))) return undefined;
  return holdout.looks.findLast((look) => {
    const seen = new Set(look.cases);
    const cases = holdout.cases.filter((found) => seen.has(caseId(found)));
    return (
      look.command === command &&
      holdout.usable.every((found) => seen.has(caseId(found))) &&
      look.id === lookId(command, samplers, cases)
    );
  });
}

export function requireLook({ cases, usable }: Holdout): void {
  if (cases.length === 0) {
    throw new InputError(
      'There is no holdout case that is labelled and has never been run. Set some aside with `mihenk split`.',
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
