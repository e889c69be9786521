import { type Case, caseId, casesById, type Fields } from '../../cases/case.ts';
import { mergeFields } from '../../tables/fields.ts';
import { clip } from '../../text/phrases.ts';
import type { Tally } from '../common/import.ts';
import { type AnswerCase, isAnswer } from './case.ts';
import { checkHeader } from './check-columns.ts';
import { type AnswerRows, checkCell, oppositeCheck } from './import-rows.ts';

export function newAnswerCase({ query, id }: AnswerRows, serial: number): AnswerCase {
  return {
    kind: 'answer',
    serial,
    id,
    query,
    standing: 'train',
    split: undefined,
    slices: undefined,
    cluster: undefined,
    fields: undefined,
    checks: [],
  };
}

/**
 * Gives an id to rows that have none but need one. They are the set's case with the same query and
 * fields; or the only case of that query, if no field contradicts it; or else a new case.
 */
export function identifyAnswers<Rows extends Pick<Case, 'id' | 'query' | 'fields'>>(
  incoming: Rows[],
  cases: Case[],
): Rows[] {
  const inputOf = ({ query, fields = {} }: { query: string; fields?: Fields }) =>
    JSON.stringify([query, Object.entries(fields).map(String).sort()]);
  const byId = casesById(cases);
  const byInput = new Map(
    cases.flatMap((testCase) => (isAnswer(testCase) ? [[inputOf(testCase), testCase]] : [])),
  );
  const taken = new Set([...byId.keys(), ...incoming.flatMap(({ id }) => id ?? [])]);
  const claimed = new Set(incoming.map((rows) => byId.get(rows.id ?? '') ?? byInput.get(inputOf(rows))));
  const copies = new Map<string, number>();

  return incoming.map((rows) => {
    if (rows.id !== undefined) return rows;
    const same = byInput.get(inputOf(rows));
    if (same) return { ...rows, id: same.id };
    const only = byId.get(rows.query);
    if (only?.kind === 'answer' && !claimed.has(only) && agree(only.fields, rows.fields)) {
      claimed.add(only);
      return rows;
    }
    let id = rows.query;
    while (taken.has(id)) {
      copies.set(rows.query, (copies.get(rows.query) ?? 1) + 1);
      id = `${clip(rows.query, 60)} #${copies.get(rows.query)}`;
    }
    taken.add(id);
    return id === rows.query ? rows : { ...rows, id };
  });
}

export function agree(a: Fields = {}, b: Fields = {}): boolean {
  return Object.keys(a).every((name) => !Object.hasOwn(b, name) || String(a[name]) === String(b[name]));
}

/** Lays a file's row over a case. Its checks take the place of those of the same kind; other kinds stay. */
export function mergeAnswer(testCase: AnswerCase, rows: AnswerRows, tally: Tally): void {
  const where = `line ${rows.line}: "${clip(caseId(testCase), 50)}"`;
  if (testCase.query !== rows.query) {
    tally.replaced.push(
      `${where} is the query "${clip(testCase.query, 50)}" in the set and "${clip(rows.query, 50)}" in the file`,
    );
    testCase.query = rows.query;
  }
  const fields = mergeFields(testCase.fields, rows.fields);
  if (fields !== testCase.fields && testCase.checks.length > 0) tally.updated++;
  testCase.fields = fields;

  const given = new Set(rows.checks.map(checkCell));
  const kinds = new Set(rows.checks.map((check) => checkHeader(check)));
  const kept = testCase.checks.filter((check) => {
    const stays =
      given.has(checkCell(check)) ||
      !(kinds.has(checkHeader(check)) || given.has(checkCell(oppositeCheck(check))));
    if (!stays)
      tally.replaced.push(`${where} has "${clip(checkCell(check), 50)}" in the set, but not in the file`);
    return stays;
  });
  const had = new Set(kept.map(checkCell));
  const added = rows.checks.filter((check) => !had.has(checkCell(check)));
  testCase.checks = [...kept, ...added];
  tally.added += added.length;
}
