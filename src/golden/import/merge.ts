import { InputError } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import { count, examples, grouped } from '../../text/phrases.ts';
import { caseId, holdoutCases } from '../cases.ts';
import { IMPORTED } from '../label/groups.ts';
import type { Case, GoldenSet } from '../schema.ts';
import type { AnswerRows } from './answer-rows.ts';
import { identifyAnswers, mergeAnswer, newAnswerCase } from './merge-answer.ts';
import { mergeSelect, newSelectCase } from './merge-select.ts';
import type { SelectRows } from './select-rows.ts';
import { applyStanding, type History, type Moves } from './standing.ts';
import type { Tally } from './tally.ts';

export interface Incoming {
  file: string;
  select: SelectRows[];
  answer: AnswerRows[];
}

export interface Merged extends Tally {
  newCases: number;
  keptOut: string[];
}

/** Merges a file's cases into the set. It throws rather than replace a label or open the holdout. */
export function mergeCases(set: GoldenSet, incoming: Incoming, history: History, overwrite: boolean): Merged {
  const place = { file: incoming.file };
  const tally: Tally = { listed: incoming.answer.length, added: 0, labelled: 0, updated: 0, replaced: [] };
  const moves: Moves = { keptOut: [], keptIn: [] };
  const stamp = { by: IMPORTED, at: new Date().toISOString() };
  const byId = new Map(set.cases.map((found) => [caseId(found), found]));
  const before = set.cases.length;
  const held = new Set(holdoutCases(set).map(questionOf));

  const caseFor = <Rows extends SelectRows | AnswerRows, Found extends Case>(
    rows: Rows,
    make: (rows: Rows, serial: number) => Found,
  ): Found => {
    const fresh = make(rows, set.nextSerial);
    const found = byId.get(caseId(rows)) ?? fresh;
    if (found.kind !== fresh.kind) {
      throw new InputError(
        `"${caseId(rows)}" is a case of the kind ${found.kind} in the set. Give this one a "case id".`,
        place,
      );
    }
    if (found === fresh) {
      // The same question under another id would show a holdout case's results.
      if (held.has(questionOf(fresh))) Object.assign(fresh, { standing: 'holdout', split: true });
      byId.set(caseId(fresh), fresh);
      set.cases.push(fresh);
      set.nextSerial++;
    }
    applyStanding(found, rows.standing, history, moves);
    return found as Found;
  };
  const inFileOrder = [...incoming.select, ...identifyAnswers(incoming.answer, set.cases)].sort(
    (a, b) => a.line - b.line,
  );
  for (const rows of inFileOrder) {
    if ('candidates' in rows) mergeSelect(caseFor(rows, newSelectCase), rows, stamp, tally);
    else mergeAnswer(caseFor(rows, newAnswerCase), rows, tally);
  }

  if (set.cases.length > LIMITS.cases) {
    throw new InputError(
      `the set would have over ${grouped(LIMITS.cases)} cases, which is the limit.`,
      place,
    );
  }
  if (moves.keptIn.length > 0) {
    throw new InputError(
      `its split would take ${examples(moves.keptIn)} out of the holdout, so nothing was imported. ` +
        'Add --ignore split to keep the holdout, or give a case up with `mihenk holdout burn QUERY`.',
      place,
    );
  }
  if (tally.replaced.length > 0 && !overwrite) {
    const shown = tally.replaced.slice(0, 5).map((text) => `\n  ${text}`);
    throw new InputError(
      `it would replace ${count(tally.replaced.length, 'label')}, so nothing was imported.${shown.join('')}\n` +
        "Add --overwrite to take the file's labels.",
      place,
    );
  }
  return { ...tally, newCases: set.cases.length - before, keptOut: moves.keptOut };
}

function questionOf(found: Case): string {
  return JSON.stringify([found.query, found.kind === 'answer' && found.fields]);
}
