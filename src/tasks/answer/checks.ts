import type { Label } from '../../cases/case.ts';
import { valueAt } from '../../text/dotted-path.ts';
import { formatExact, parseExact } from '../../text/exact-json.ts';
import { holdsText, plainText, sameText } from '../../text/fold.ts';
import { lastNumberIn } from '../../text/last-number.ts';
import { parseJson } from '../../text/parse-json.ts';
import { matchEach } from '../../text/pattern.ts';
import { clip, examples } from '../../text/phrases.ts';
import { jsonIn } from '../../text/reply-text.ts';
import { opposite, type Subject } from '../common/assertions.ts';
import { type Answer, type AnswerCase, type Check, checkKey, outputOf } from './case.ts';
import { isNothing, isRecord, leavesOf, sameJson, structureIn, valueUnder } from './json-values.ts';
import { callAssertions } from './tool-calls.ts';

/** A decision as checks read it. Its JSON is looked for once, if a check asks. */
export interface Reading extends Answer {
  json(): unknown;
  output(): string;
  /** What it said, and the arguments of its calls. */
  all: string;
}

/** One thing that a reply can get wrong. A check on JSON or on calls makes several. */
export interface Assertion extends Subject {
  label: Label;

  needsJson?: boolean;
  /** Whether its condition is true, or how far; undefined when the reply gives no way to tell. */
  holds(reading: Reading): boolean | number | undefined;
  /** What the reply had in its place, or the grader's reason. */
  remark?(reading: Reading): string | undefined;
}

export function readingOf(answer: Answer): Reading {
  let found: { value: unknown } | undefined;
  const { text, said } = answer;
  return {
    ...answer,
    text: said ?? text,
    output: () => outputOf(answer),
    all: said ? `${said}\n${text}` : text,
    json() {
      found ??= { value: jsonIn(answer.text, parseExact) };
      return found.value;
    },
  };
}

const known = new WeakMap<Check[], Assertion[]>();
/** Thousands of cases expect the same class. */
const shared = new Map<string, Assertion[]>();
const MOST_SHARED = 2000;

export function assertionsIn({
  checks,
  reference,
  good,
}: Pick<AnswerCase, 'checks' | 'reference' | 'good'>): Assertion[] {
  if (good)
    return [
      {
        id: 'must be good, as graded in a review',
        label: 'accept',
        holds: ({ output }) => good.get(output()),
      },
    ];
  let assertions = known.get(checks);
  if (assertions) return assertions;
  const key = JSON.stringify([checks, reference]);
  assertions = shared.get(key) ?? checks.flatMap((check) => assertionsOfCheck(check, reference));
  if (shared.size < MOST_SHARED) shared.set(key, assertions);
  known.set(checks, assertions);
  return assertions;
}

function assertionsOfCheck(check: Check, reference: string | undefined): Assertion[] {
  const { type, label, value, path = '', tolerance = 0 } = check;
  const one = (holds: Assertion['holds'], more?: Partial<Assertion>): Assertion[] => [
    { id: describeCheck(check), label, holds, remark: ({ text }) => `gave ${examples([text])}`, ...more },
  ];
  switch (type) {
    case 'equals': {
      const wanted = structureIn(value);
      if (wanted === undefined) return one(({ text }) => sameText(text, value));
      if (isRecord(wanted) && label === 'accept') return fieldByField(wanted);
      return one(({ json }) => sameJson(json(), wanted));
    }
    case 'one-of': {
      const list = [structureIn(value) ?? value].flat();
      return one(
        ({ text, json }) => list.some((each) => sameText(text, String(each))) || sameJson(json(), list),
      );
    }
    case 'contains':
      return one(({ all }) => holdsText(all, value));
    case 'pattern':
      return one(({ text, all }) => matches(value, text) || (all !== text && matches(value, all)));
    case 'number':
      return one(({ text }) => isNear(lastNumberIn(text), value, tolerance), {
        remark: ({ text }) => `gave ${lastNumberIn(text) ?? 'no number'}`,
      });
    case 'field':
      return [fieldAssertion(check, (json) => valueAt(json, path))];
    case 'tool-calls':
      return callAssertions(check);
    default: {
      const key = checkKey(check, reference);
      return one(({ grades }) => grades?.[key], { remark: ({ reasons }) => reasons?.[key] });
    }
  }
}

function matches(pattern: string, text: string): boolean | undefined {
  const plain = plainText(text.trim());
  // Marks that the plain text no longer has. In a set of characters a plain hyphen would make a range.
  const source = pattern.replace(/[^ -~]+/g, (run) =>
    plainText(run).replace(/[-.()[\]{}?*+|^$\\]/g, (mark) => `\\x${mark.charCodeAt(0).toString(16)}`),
  );
  // To a pattern, I is the capital of i alone.
  return matchEach(source, source.includes('ı') ? [plain, plain.replaceAll('I', 'ı')] : [plain]).includes(
    true,
  );
}

function isNear(found: string | undefined, wanted: string, tolerance: number): boolean {
  if (found === undefined) return false;
  if (tolerance === 0) return sameJson(parseJson(found, parseExact), parseJson(wanted, parseExact));
  return Math.abs(Number(found) - Number(wanted)) <= tolerance * (1 + 1e-9);
}

function onField(slice: string, read: (json: unknown) => unknown) {
  return (id: string, label: Label, holds: (found: unknown) => boolean): Assertion => ({
    id,
    label,
    slice,
    needsJson: true,
    holds: ({ json }) => (json() === undefined ? undefined : holds(read(json()))),
    remark: ({ json }) => `gave ${clip(formatExact(read(json())) || 'nothing', 60)}`,
  });
}

/** A cell has no type, so 3 and "3" both meet it. */
function fieldAssertion(check: Check, read: (json: unknown) => unknown): Assertion {
  const { label, value, path = '' } = check;
  const assertion = onField(path, read);
  if (value === 'null')
    return assertion(
      `must ${label === 'accept' ? 'not ' : ''}give ${path}`,
      opposite(label),
      (found) => !isNothing(found),
    );
  const wanted = parseJson(value, parseExact) ?? parseJson(value.toLowerCase());
  return assertion(describeCheck(check), label, (found) =>
    typeof found === 'string' ? sameText(found, value) : !isNothing(found) && sameJson(found, wanted),
  );
}

/** A wrong value is both a missed one and an invented one, so that guessing never looks as good as giving none. */
function fieldByField(wanted: Record<string, unknown>): Assertion[] {
  const leaves = leavesOf(wanted);
  const fields = leaves.flatMap(({ keys, value }) => {
    const name = keys.join('.');
    const assertion = onField(name, (json) => valueUnder(json, keys));
    const invented = assertion(
      `must not invent ${name}`,
      'reject',
      (found) => !isNothing(found) && !sameJson(found, value),
    );
    return isNothing(value)
      ? [invented]
      : [
          assertion(`must have ${name} = ${formatExact(value)}`, 'accept', (found) => sameJson(found, value)),
          invented,
        ];
  });
  const isListed = (keys: string[]) => leaves.some((leaf) => leaf.keys.every((key, at) => keys[at] === key));
  const others = (json: unknown) =>
    leavesOf(json).flatMap(({ keys, value }) =>
      isNothing(value) || isListed(keys) ? [] : keys.join('.') || 'no object',
    );
  return [
    ...fields,
    {
      id: 'must have no other field',
      label: 'reject',
      needsJson: true,
      holds: ({ json }) => (json() === undefined ? undefined : others(json()).length > 0),
      remark: ({ json }) => examples(others(json())),
    },
  ];
}

/** A check in words, for lists of errors. */
export function describeCheck({ type, label, value, path, tolerance }: Check): string {
  const verb = {
    equals: 'equal',
    'one-of': 'be one of',
    contains: 'contain',
    pattern: 'match',
    field: `have ${path} =`,
    number: 'end on',
    schema: 'fit the schema',
    'tool-calls': 'call',
    function: 'pass',
    rubric: 'meet',
  }[type];
  const shown = ['one-of', 'number', 'schema'].includes(type) ? clip(value, 200) : `"${value}"`;
  return `must ${label === 'reject' ? 'not ' : ''}${verb} ${shown}${tolerance ? ` ± ${tolerance}` : ''}`;
}
