import { valueAt } from '../../text/dotted-path.ts';
import { formatExact, parseExact } from '../../text/exact-json.ts';
import { matchEach } from '../../text/pattern.ts';
import { jsonIn } from '../../text/reply-text.ts';
import { termKey } from '../../text/term.ts';
import type { Check } from './case.ts';

/** Names the result of a function or rubric check in a decision's `grades`. */
export function checkKey({ type, value }: Check): string {
  return `${type}:${value}`;
}

/** Whether a check's condition is true of an answer; undefined when the answer gives no way to tell. */
export function holds(check: Check, text: string, grades?: Record<string, boolean>): boolean | undefined {
  switch (check.type) {
    case 'equals':
      return termKey(text) === termKey(check.value);
    case 'contains':
      return termKey(text).includes(termKey(check.value));
    case 'pattern':
      return matchEach(check.value, [text.trim()])[0];
    case 'field': {
      // JavaScript would round a longer number, and take its neighbours for it.
      const parse = /\d{16}/.test(check.value) ? parseExact : undefined;
      const json = jsonIn(text, parse);
      return json === undefined ? undefined : sameValue(valueAt(json, check.path ?? ''), check.value, parse);
    }
    default:
      return grades?.[checkKey(check)];
  }
}

function sameValue(found: unknown, wanted: string, parse?: typeof parseExact): boolean {
  if (typeof found === 'string') return termKey(found) === termKey(wanted);
  const expected = jsonIn(wanted, parse) ?? jsonIn(wanted.toLowerCase());
  return found !== undefined && formatExact(found) === formatExact(expected);
}

/** A check in words, for lists of errors. */
export function describeCheck({ type, label, value, path }: Check): string {
  const verb = {
    equals: 'equal',
    contains: 'contain',
    pattern: 'match',
    field: `have ${path} =`,
    function: 'pass',
    rubric: 'meet',
  }[type];
  return `must ${label === 'reject' ? 'not ' : ''}${verb} "${value}"`;
}
