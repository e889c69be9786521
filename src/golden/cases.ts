import { InputError } from '../errors.ts';
import { examples } from '../text/phrases.ts';
import { termKey } from '../text/term.ts';
import type { Candidate, Case, Check, GoldenSet } from './schema.ts';

/** What names a case in the store, the ledger and every report. */
export function caseId(found: Pick<Case, 'id' | 'query'>): string {
  return found.id ?? found.query;
}

/** The things in a case that can carry a label. */
export function itemsOf(found: Case): readonly (Candidate | Check)[] {
  return found.kind === 'select' ? found.candidates : found.checks;
}

export function countAssertions(found: Case): { accept: number; reject: number; unlabelled: number } {
  const counts = { accept: 0, reject: 0, unlabelled: 0 };
  for (const item of itemsOf(found)) counts[item.label ?? 'unlabelled']++;
  return counts;
}

/** A case with nothing to get wrong is skipped: it costs no call and earns no pass. */
export function hasAssertions(found: Case): boolean {
  return itemsOf(found).some((item) => item.label !== undefined);
}

/** The train and seen cases: the only ones whose results may be shown. */
export function openCases(set: GoldenSet): Case[] {
  return set.cases.filter((found) => found.standing !== 'holdout');
}

export function holdoutCases(set: GoldenSet): Case[] {
  return set.cases.filter((found) => found.standing === 'holdout');
}

/** The cases that a typed query or id names: exact matches, or else those that differ only in spelling. */
export function findCases(set: GoldenSet, typed: string): Case[] {
  const named = (same: (text: string) => boolean) =>
    set.cases.filter((found) => same(caseId(found)) || same(found.query));
  const key = termKey(typed);
  const exact = named((text) => text === typed);
  const matches = exact.length > 0 ? exact : named((text) => termKey(text) === key);
  if (matches.length > 0) return matches;
  const near = named((text) => termKey(text).includes(key.slice(0, 4))).map(caseId);
  throw new InputError(`No case is called "${typed}".${near.length ? ` Near it: ${examples(near)}.` : ''}`);
}

/** Like `findCases`, for anything that shows results: it refuses a holdout case. */
export function findOpenCases(set: GoldenSet, typed: string): Case[] {
  const matches = findCases(set, typed).filter((found) => found.standing !== 'holdout');
  if (matches.length > 0) return matches;
  throw new InputError(
    `"${typed}" is a holdout case, so its results are never shown. ` +
      `To give it up for good: mihenk holdout burn "${typed}"`,
  );
}
