import { InputError } from '../../errors.ts';
import { clip } from '../../text/phrases.ts';
import { termKey } from '../../text/term.ts';
import { caseId } from '../cases.ts';
import type { Case, Standing } from '../schema.ts';
import { headerKey } from '../table/columns.ts';
import { isBlank } from '../table/numbers.ts';
import { cellOf, type Row } from '../table/read-table.ts';
import { clash } from '../table/values.ts';
import type { SetTable } from './columns.ts';

const WORDS: [Standing, RegExp][] = [
  ['train', /^(train|training|dev|val|valid|validation)$/],
  ['holdout', /^(holdout|heldout|test)$/],
  ['seen', /^(seen|burned)$/],
];

/** The standing that a case's rows ask for. One row is enough, and they must agree. */
export function standingOf(table: SetTable, rows: Row[]): Standing | undefined {
  const lines = new Map(rows.map(({ line, cells }) => [cells[table.at.split ?? -1] ?? '', line]));
  let said: { value: Standing; line: number } | undefined;
  for (const [text, line] of lines) {
    if (isBlank(text)) continue;
    const value = WORDS.find(([, words]) => words.test(headerKey(text)))?.[0];
    if (!value) {
      throw new InputError(`the split "${clip(text, 40)}" must be train, holdout or empty.`, {
        file: table.file,
        line,
      });
    }
    if (said && said.value !== value && rows[0]) {
      throw clash(table, `the split of "${clip(cellOf(table, rows[0], 'query'), 60)}"`, said, {
        value,
        line,
      });
    }
    said = { value, line };
  }
  return said?.value;
}

/** What the ledger knows, as term keys. */
export interface History {
  run: Set<string>;
  burned: Set<string>;
}

export interface Moves {
  /** Cases that the file puts in the holdout, but whose results may have been seen. */
  keptOut: string[];
  /** Holdout cases that the file would take out. */
  keptIn: string[];
}

/** Gives a case the standing that the file asks for, unless that would spoil the holdout. */
export function applyStanding(
  found: Case,
  wanted: Standing | undefined,
  history: History,
  moves: Moves,
): void {
  if (!wanted) return;
  const key = termKey(found.query);
  found.split = true;
  if (found.standing === 'seen' || history.burned.has(key)) {
    found.standing = 'seen';
    if (wanted === 'holdout') moves.keptOut.push(caseId(found));
  } else if (found.standing === 'holdout') {
    if (wanted !== 'holdout') moves.keptIn.push(caseId(found));
  } else if (wanted === 'holdout' && history.run.has(key)) {
    moves.keptOut.push(caseId(found));
  } else {
    found.standing = wanted;
  }
}
