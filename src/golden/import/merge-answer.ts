import { clip } from '../../text/phrases.ts';
import { caseId } from '../cases.ts';
import type { AnswerCase, Case, Fields } from '../schema.ts';
import { checkHeader } from '../table/check-columns.ts';
import { mergeFields } from '../table/fields.ts';
import { type AnswerRows, describeCheck, negated } from './answer-rows.ts';
import type { Tally } from './tally.ts';

export function newAnswerCase({ query, id }: AnswerRows, serial: number): AnswerCase {
  return {
    kind: 'answer',
    serial,
    id,
    query,
    standing: 'train',
    split: undefined,
    fields: undefined,
    checks: [],
  };
}

/**
 * Gives an id to rows that have none but need one. They are the set's case with the same query and
 * fields; or the only case of that query, if no field contradicts it; or else a new case.
 */
export function identifyAnswers(incoming: AnswerRows[], cases: Case[]): AnswerRows[] {
  const inputOf = ({ query, fields = {} }: { query: string; fields?: Fields }) =>
    JSON.stringify([query, Object.entries(fields).map(String).sort()]);
  const byId = new Map(cases.map((found) => [caseId(found), found]));
  const byInput = new Map(
    cases.flatMap((found) => (found.kind === 'answer' ? [[inputOf(found), found]] : [])),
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

function agree(a: Fields = {}, b: Fields = {}): boolean {
  return Object.keys(a).every((name) => !Object.hasOwn(b, name) || String(a[name]) === String(b[name]));
}

/** Lays a file's row over a case. Its checks take the place of those of the same kind; other kinds stay. */
export function mergeAnswer(found: AnswerCase, rows: AnswerRows, tally: Tally): void {
  const where = `line ${rows.line}: "${clip(caseId(found), 50)}"`;
  if (found.query !== rows.query) {
    tally.replaced.push(
      `${where} is the query "${clip(found.query, 50)}" in the set and "${clip(rows.query, 50)}" in the file`,
    );
    found.query = rows.query;
  }
  const fields = mergeFields(found.fields, rows.fields);
  if (fields !== found.fields && found.checks.length > 0) tally.updated++;
  found.fields = fields;

  const given = new Set(rows.checks.map(describeCheck));
  const kinds = new Set(rows.checks.map((check) => checkHeader(check)));
  const kept = found.checks.filter((check) => {
    const stays =
      given.has(describeCheck(check)) ||
      !(kinds.has(checkHeader(check)) || given.has(describeCheck(negated(check))));
    if (!stays)
      tally.replaced.push(`${where} has "${clip(describeCheck(check), 50)}" in the set, but not in the file`);
    return stays;
  });
  const had = new Set(kept.map(describeCheck));
  const added = rows.checks.filter((check) => !had.has(describeCheck(check)));
  found.checks = [...kept, ...added];
  tally.added += added.length;
}
