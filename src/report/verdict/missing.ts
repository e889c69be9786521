import { clip, grouped } from '../../text/phrases.ts';
import type { Block } from '../document.ts';
import type { MissingCase } from './cases.ts';

/** A table that a page can still draw at once. JUnit lists them all. */
const MOST_LISTED = 1000;

/** The cases that are in no figure, with the reason for each. */
export function describeMissing(missing: MissingCase[], most = MOST_LISTED): Block[] {
  if (missing.length === 0) return [];
  const shown = missing.slice(0, most);
  const counted =
    shown.length < missing.length
      ? `${grouped(shown.length)} of ${grouped(missing.length)}`
      : grouped(shown.length);
  const rows = shown.map(({ id, why }) => [clip(id, 80), why]);
  return [{ type: 'table', align: 'll', head: [`left out of the figures (${counted})`, 'why'], rows }];
}
