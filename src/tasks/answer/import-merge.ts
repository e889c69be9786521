import { type Case, caseId, casesById, contextKey, fieldText } from '../../cases/case.ts';
import { mergeFields } from '../../tables/fields.ts';
import { clip } from '../../text/phrases.ts';
import type { Tally } from '../common/table.ts';
import { type AnswerCase, type Check, isAnswer } from './case.ts';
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
    messages: undefined,
    reference: undefined,
    checks: [],
  };
}

/**
 * Gives an id to rows that have none but need one. They are the set's case with the same query and
 * fields; or the only case of that query, if no field contradicts it; or else a new case.
 */
export function identifyAnswers<Rows extends Pick<Case, 'id' | 'query' | 'fields' | 'messages'>>(
  incoming: Rows[],
  cases: Case[],
): Rows[] {
  const inputOf = (input: Pick<Case, 'query' | 'fields' | 'messages'>) => input.query + contextKey(input);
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
    if (only?.kind === 'answer' && !claimed.has(only) && agree(only, rows)) {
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

type Context = Pick<Case, 'fields' | 'messages'>;

export function agree(
  { fields: a = {}, messages }: Context,
  { fields: b = {}, messages: others }: Context,
): boolean {
  return (
    JSON.stringify(messages) === JSON.stringify(others) &&
    Object.keys(a).every((name) => !Object.hasOwn(b, name) || fieldText(a[name]) === fieldText(b[name]))
  );
}

/** Lays a file's row over a case. Its checks take the place of those of the same kind; other kinds stay. */
export function mergeAnswer(testCase: AnswerCase, rows: AnswerRows, tally: Tally): void {
  tally.listed++;
  const where = `line ${rows.line}: "${clip(caseId(testCase), 50)}"`;
  if (testCase.query !== rows.query) {
    tally.replaced.push(
      `${where} is the query "${clip(testCase.query, 50)}" in the set and "${clip(rows.query, 50)}" in the file`,
    );
    testCase.query = rows.query;
  }
  for (const key of ['messages', 'reference'] as const) {
    if (rows[key] === undefined) continue;
    if (testCase[key] !== undefined && JSON.stringify(testCase[key]) !== JSON.stringify(rows[key]))
      tally.replaced.push(`${where} has its ${key} otherwise in the file`);
    Object.assign(testCase, { [key]: rows[key] });
  }
  const fields = mergeFields(testCase.fields, rows.fields);
  if (fields !== testCase.fields && testCase.checks.length > 0) tally.updated++;
  testCase.fields = fields;

  const given = new Set(rows.checks.map(checkCell));
  // A list of right answers takes the place of a single one.
  const kindOf = (check: Check) => checkHeader(check).replace('one of', 'equals');
  const kinds = new Set(rows.checks.map(kindOf));
  const kept = testCase.checks.filter((check) => {
    const stays =
      given.has(checkCell(check)) ||
      !(kinds.has(kindOf(check)) || given.has(checkCell(oppositeCheck(check))));
    if (!stays)
      tally.replaced.push(`${where} has "${clip(checkCell(check), 50)}" in the set, but not in the file`);
    return stays;
  });
  const had = new Set(kept.map(checkCell));
  const added = rows.checks.filter((check) => !had.has(checkCell(check)));
  // A class that the file gives too is no longer known from a review alone.
  testCase.checks = [
    ...kept.map((check) =>
      given.has(checkCell(check)) && check.picked ? { ...check, picked: undefined } : check,
    ),
    ...added,
  ];
  tally.added += added.length;
}
