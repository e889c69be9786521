import {
  type Case,
  caseId,
  casesById,
  contextKey,
  type GoldenSet,
  holdoutCases,
  type Standing,
} from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { IncomingCase, Tally } from '../tasks/common/table.ts';
import { count, examples, grouped } from '../text/phrases.ts';
import { termKey } from '../text/term.ts';

export interface Incoming {
  file: string;
  /** Its cases in the order of its lines, matched up with those that the set has. */
  cases(inSet: Case[]): IncomingCase[];
}

export interface Merged extends Tally {
  newCases: number;
  keptOut: string[];
}

/** Merges a file's cases into the set. It throws rather than replace a label or open the holdout. */
export function mergeCases(set: GoldenSet, incoming: Incoming, history: History, overwrite: boolean): Merged {
  const place = { file: incoming.file };
  const tally: Tally = { listed: 0, added: 0, labelled: 0, updated: 0, replaced: [] };
  const moves: Moves = { keptOut: [], keptIn: [] };
  const byId = casesById(set.cases);
  const before = set.cases.length;
  const held = new Set(holdoutCases(set).map(questionOf));

  for (const rows of incoming.cases(set.cases)) {
    const fresh = rows.blank(set.nextSerial);
    const testCase = byId.get(caseId(rows)) ?? fresh;
    if (testCase.kind !== fresh.kind) {
      throw new InputError(
        `"${caseId(rows)}" is a case of the kind ${testCase.kind} in the set. Give this one a "case id".`,
        place,
      );
    }
    if (testCase === fresh) {
      // The same question under another id would show a holdout case's results.
      if (held.has(questionOf(fresh))) Object.assign(fresh, { standing: 'holdout', split: true });
      byId.set(caseId(fresh), fresh);
      set.cases.push(fresh);
      set.nextSerial++;
    }
    applyStanding(testCase, rows.standing, history, moves);
    const { slices = testCase.slices, cluster = testCase.cluster } = rows;
    if (
      testCase !== fresh &&
      (cluster !== testCase.cluster || slices?.join('\n') !== testCase.slices?.join('\n'))
    )
      tally.updated++;
    Object.assign(testCase, { slices, cluster });
    rows.layOver(testCase, tally);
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

function questionOf(testCase: Case): string {
  return testCase.query + contextKey(testCase);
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
function applyStanding(testCase: Case, wanted: Standing | undefined, history: History, moves: Moves): void {
  if (!wanted) return;
  const key = termKey(testCase.query);
  testCase.split = true;
  if (testCase.standing === 'seen' || history.burned.has(key)) {
    testCase.standing = 'seen';
    if (wanted === 'holdout') moves.keptOut.push(caseId(testCase));
  } else if (testCase.standing === 'holdout') {
    if (wanted !== 'holdout') moves.keptIn.push(caseId(testCase));
  } else if (wanted === 'holdout' && history.run.has(key)) {
    moves.keptOut.push(caseId(testCase));
  } else {
    testCase.standing = wanted;
  }
}
