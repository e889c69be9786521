import type { JsonObject } from '../models/model.ts';
import { seededRandom, shuffled } from '../stats/random.ts';
import { invalid, type Unusable } from '../tasks/common/decision.ts';
import type { ShownItem, TemplateInput } from '../tasks/common/items.ts';
import type { Part, PartContext } from '../tasks/common/task.ts';
import { parseJson } from '../text/parse-json.ts';
import { clip } from '../text/phrases.ts';
import { jsonIn, lastListIn } from '../text/reply-text.ts';
import type { Item, SelectCase, Selection } from './case.ts';

/** A case's items, or one chunk of them. */
export interface SelectPart extends Part {
  input: TemplateInput;
  /** Where each shown item stands in its case. */
  positions: number[];
}

const ACCEPT_SCHEMA: JsonObject = {
  type: 'object',
  properties: { accept: { type: 'array', items: { type: 'integer' } } },
  required: ['accept'],
  additionalProperties: false,
};

const LINE_BREAK = /[\n\v\f\r\u0085\u2028\u2029]+/g;

export function selectParts({ query, candidates }: SelectCase, context: PartContext): SelectPart[] {
  const { hint, shuffleSeed, inPrompt } = context;
  // In a prompt, a line break inside a name would pass for the start of another item.
  const asText = (text: string) => (inPrompt ? text.replace(LINE_BREAK, ' ') : text);
  const listed = candidates.map((_, position) => position);
  const order = shuffleSeed === undefined ? listed : shuffled(listed, seededRandom(shuffleSeed));
  const size = context.chunkSize ?? order.length;
  const parts: SelectPart[] = [];
  for (let start = 0; start < order.length; start += size) {
    const positions = order.slice(start, start + size);
    const input = {
      query: asText(query),
      // Made anew when asked for: a language model reads only the prompt, and a large set has many.
      get candidates() {
        return positions.map((at, index) => show(candidates[at] as Item, index + 1, asText));
      },
      policy: hint,
    };
    const expectedTokens = 10 + 2 * positions.length;
    parts.push({ input, positions, schema: ACCEPT_SCHEMA, expectedTokens });
  }
  return parts;
}

/** Built field by field, so that a label or group can never slip through. */
function show({ id, name, price, fields }: Item, n: number, asText: (text: string) => string) {
  const text = asText(name ?? id);
  const shown: ShownItem = price === undefined ? { n, id, name: text } : { n, id, name: text, price };
  for (const column in fields) {
    const value = fields[column];
    if (!Object.hasOwn(shown, column)) shown[column] = typeof value === 'string' ? asText(value) : value;
  }
  return shown;
}

/** Reads a reply that names items by their numbers in the prompt. */
export function readNumbers(text: string, { positions }: SelectPart): Selection | Unusable {
  const list = listIn(
    parseJson(text) ?? (/["']accept["']/.test(text) ? lastListIn(text, 'accept') : jsonIn(text)),
  );
  if (!list) return invalid('the reply holds no {"accept": [...]}');
  return choose(list, (n) =>
    typeof n === 'number' || (typeof n === 'string' && /^\d+$/.test(n))
      ? positions[Number(n) - 1]
      : undefined,
  );
}

export function readIds(given: unknown, { input, positions }: SelectPart): Selection | Unusable {
  const ids = listIn(given);
  if (!ids) return invalid('the parser returned no list of ids');
  const known = new Map(input.candidates.map(({ id }, index) => [id, positions[index]]));
  return choose(ids, (id) => (typeof id === 'object' ? undefined : known.get(String(id))));
}

function listIn(value: unknown): unknown[] | undefined {
  const list = Array.isArray(value) ? value : (value as { accept?: unknown } | null | undefined)?.accept;
  return Array.isArray(list) ? list : undefined;
}

function choose(named: unknown[], positionOf: (name: unknown) => number | undefined): Selection | Unusable {
  const positions: number[] = [];
  for (const name of named) {
    const position = positionOf(name);
    if (position === undefined) {
      return invalid(`the reply names ${clip(String(JSON.stringify(name)), 60)}, which is no candidate`);
    }
    positions.push(position);
  }
  return selection(positions);
}

export function selection(positions: number[]): Selection {
  const rising = positions.every(
    (position, index) => index === 0 || position > (positions[index - 1] as number),
  );
  return { kind: 'select', accept: rising ? positions : [...new Set(positions)].sort((a, b) => a - b) };
}
