import type { JsonObject } from '../../models/model.ts';
import { tally } from '../../stats/descriptive.ts';
import { looseKey, sameText } from '../../text/fold.ts';
import type { AnswerCase } from './case.ts';
import { structureIn } from './json-values.ts';

/** The classes of a set, each under its first spelling. */
export interface Classes {
  /** In alphabetical order. */
  names: string[];
  /** The class that a text is, if any. */
  named(text: string): string | undefined;
}

const MOST_CLASSES = 1000;
const LONGEST_CLASS = 100;

/** The one plain text that a case expects. */
export function expectedText({ checks }: Pick<AnswerCase, 'checks'>): string | undefined {
  const value = checks.find(({ type, label }) => type === 'equals' && label === 'accept')?.value;
  return value === undefined || value.length > LONGEST_CLASS || structureIn(value) !== undefined
    ? undefined
    : value;
}

export function classesFrom(texts: Iterable<string>): Classes {
  const byKey = new Map<string, string[]>();
  const known = new Map<string, string | undefined>();
  const named = (text: string) => {
    if (text.length > 2 * LONGEST_CLASS) return undefined;
    if (!known.has(text))
      known.set(
        text,
        byKey.get(looseKey(text))?.find((name) => sameText(name, text)),
      );
    return known.get(text);
  };
  for (const text of new Set(texts)) {
    const alike = byKey.get(looseKey(text)) ?? [];
    if (!alike.some((name) => sameText(name, text))) byKey.set(looseKey(text), [...alike, text]);
  }
  return { names: [...byKey.values()].flat().sort(), named };
}

/** The expected texts are classes when there are several, and most cases share theirs with another. */
export function classesOf(cases: AnswerCase[]): Classes | undefined {
  const texts = cases.flatMap((testCase) => expectedText(testCase) ?? []);
  if (new Set(texts).size > 4 * MOST_CLASSES) return undefined;
  const classes = classesFrom(texts);
  const alone = tally(texts.map(classes.named)).filter(([, times]) => times === 1).length;
  const { length } = classes.names;
  return length > 1 && length <= MOST_CLASSES && 2 * alone < texts.length ? classes : undefined;
}

/** A case's own class. */
export function expectedClass(testCase: AnswerCase): string | undefined {
  const text = testCase.classes && expectedText(testCase);
  return text === undefined ? undefined : testCase.classes?.named(text);
}

export function withClass(testCase: AnswerCase, name: string): AnswerCase {
  const checks = testCase.checks.map((check) =>
    check.type === 'equals' && check.label === 'accept' ? { ...check, value: name } : check,
  );
  return { ...testCase, checks };
}

const schemas = new WeakMap<string[], JsonObject>();

/** Providers take only an object as structured output. */
export function classSchema(names: string[]): JsonObject {
  const schema = schemas.get(names) ?? {
    type: 'object',
    properties: { class: { type: 'string', enum: names } },
    required: ['class'],
    additionalProperties: false,
  };
  schemas.set(names, schema);
  return schema;
}
