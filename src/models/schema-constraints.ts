import { isObject } from '../text/dotted-path.ts';

const CONSTRAINT =
  /^(enum|const|format|pattern|multipleOf|uniqueItems|(exclusiveM|m)(in|ax)imum|(min|max)(Length|Items|Properties)|not|if|contains|prefixItems|patternProperties|propertyNames|dependentRequired)$/;
/** Their keys are the user's own names, and not keywords. */
const NAMED = ['properties', '$defs', 'definitions'];

/** The keywords, at any depth, by which a JSON Schema narrows its values beyond their shape. */
export function constraintsOf(schema: unknown): string[] {
  const found = new Set<string>();
  withoutConstraints(schema, (keyword) => !found.add(keyword));
  return [...found];
}

/** A copy of a JSON Schema without the constraints that `drops` picks. */
export function withoutConstraints<Schema>(schema: Schema, drops: (keyword: string) => boolean): Schema {
  if (Array.isArray(schema)) return schema.map((each) => withoutConstraints(each, drops)) as Schema;
  if (!isObject(schema)) return schema;
  const entries = Object.entries(schema).flatMap(([key, value]) => {
    if (CONSTRAINT.test(key)) return drops(key) ? [] : [[key, value]];
    if (!NAMED.includes(key) || !isObject(value)) return [[key, withoutConstraints(value, drops)]];
    return [
      [
        key,
        Object.fromEntries(
          Object.entries(value).map(([name, inner]) => [name, withoutConstraints(inner, drops)]),
        ),
      ],
    ];
  });
  return Object.fromEntries(entries);
}
