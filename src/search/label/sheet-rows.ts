import { createHash } from 'node:crypto';
import { caseId, type Label } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { QUERY } from '../../tables/columns.ts';
import { cellOf, readTable } from '../../tables/read-table.ts';
import { labelReader, requiredCell } from '../../tables/values.ts';
import type { Cell } from '../../tables/write-table.ts';
import type { SelectCase } from '../case.ts';
import { openLetters } from '../groups.ts';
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
export function sheetRows(shown: SelectCase, asked: string[], blind: boolean): Cell[][] {
  const open = openLetters(shown);
  const names = (members: Member[]) => members.map(({ name }) => name).join('  |  ');
  return questionOf(shown, asked)
    .groups.filter((group) => group.asked)
    .map(({ letter, name, members, typical, leastTypical, label, decision }) => [
      caseId(shown),
      letter,
      name,
      members.length,
      names(typical),
      names(leastTypical),
      label && !open.includes(letter) ? { accept: 'yes', reject: 'no' }[label] : '',
      decision?.reason ?? '',
      versionOf(shown, letter, blind),
    ]);
}

/** Names a group's members and labels as the row showed them. It starts with a letter, so it stays text. */
export function versionOf(shown: SelectCase, letter: string, blind: boolean): string {
  const members = shown.candidates.filter(({ group }) => group === letter);
  const decided = shown.groups?.find((group) => group.letter === letter)?.decision?.at;
  const state = JSON.stringify([decided, members.map(({ id, label }) => [id, label])]);
  return `${blind ? 'blind' : 'v'}_${createHash('sha256').update(state).digest('hex').slice(0, 10)}`;
}

/** One answered row of a question sheet. */
export interface SheetRow {
  place: { file: string; line: number };
  case: string;
  letter: string;
  label: Label;
  reason: string;
  version: string;
}

const COLUMNS = {
  query: QUERY,
  group: { names: ['letter'] },
  label: { chosen: 'belongs' },
  reason: { optional: true },
  version: {},
};

export async function readSheet(
  path: string,
  encoding: string | undefined,
  blind: boolean,
): Promise<{ rows: SheetRow[]; blank: number }> {
  const table = await readTable(path, { columns: COLUMNS, encoding });
  const labelOf = labelReader(table);
  const rows = table.rows.flatMap((row): SheetRow[] => {
    const label = labelOf(row);
    if (!label) return [];
    const place = { file: table.file, line: row.line };
    const version = requiredCell(table, row, 'version').trim().toLowerCase();
    if (version.startsWith('blind') !== blind) {
      throw new InputError(
        blind
          ? 'this sheet was not written blind. Write one with `mihenk label --second --export FILE`.'
          : "this sheet holds a second person's answers. Read it with --second.",
        place,
      );
    }
    const letter = requiredCell(table, row, 'group').trim().toUpperCase();
    const reason = cellOf(table, row, 'reason').trim();
    return [{ place, case: requiredCell(table, row, 'query'), letter, label, reason, version }];
  });
  return { rows, blank: table.rows.length - rows.length };
}
