import { createHash } from 'node:crypto';
import { caseId } from '../cases.ts';
import type { SelectCase } from '../schema.ts';
import type { Cell } from '../table/write-table.ts';
import { openLetters } from './groups.ts';
import { type Member, questionOf } from './question.ts';

export const SHEET_HEAD = [
  'query',
  'group',
  'kind',
  'products',
  'typical',
  'least typical',
  'belongs (yes/no)',
  'reason',
  'version',
];

/** One row for each asked group. An answer that stands is filled in. */
export function sheetRows(posed: SelectCase, asked: string[], blind: boolean): Cell[][] {
  const open = openLetters(posed);
  const names = (members: Member[]) => members.map(({ name }) => name).join('  |  ');
  return questionOf(posed, asked)
    .groups.filter((group) => group.asked)
    .map(({ letter, name, members, typical, leastTypical, label, decision }) => [
      caseId(posed),
      letter,
      name,
      members.length,
      names(typical),
      names(leastTypical),
      label && !open.includes(letter) ? { accept: 'yes', reject: 'no' }[label] : '',
      decision?.reason ?? '',
      versionOf(posed, letter, blind),
    ]);
}

/** Names a group's members and labels as the row showed them. It starts with a letter, so it stays text. */
export function versionOf(posed: SelectCase, letter: string, blind: boolean): string {
  const members = posed.candidates.filter(({ group }) => group === letter);
  const decided = posed.groups?.find((group) => group.letter === letter)?.decision?.at;
  const state = JSON.stringify([decided, members.map(({ id, label }) => [id, label])]);
  return `${blind ? 'blind' : 'v'}_${createHash('sha256').update(state).digest('hex').slice(0, 10)}`;
}
