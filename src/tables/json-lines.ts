import { isLosslessNumber } from 'lossless-json';
import { InputError, messageOf, type Place } from '../errors.ts';
import { formatExact, parseExact } from '../text/exact-json.ts';
import type { Grid, Row } from './grid.ts';

const MOST_KEYS = 1000;

/** One object a line, or one array of objects. The header is every key that any line has. */
export function parseJsonLines(text: string, file: string): Grid | undefined {
  const places = new Map<string, number>();
  const rows: Row[] = [];
  for (const { source, line } of /^\s*\[\s*\{/.test(text) ? itemsOf(text, file) : linesOf(text)) {
    const place = { file, line };
    const written: unknown[] = [];
    for (const [key, value] of Object.entries(parseObject(source, place))) {
      if (!places.has(key)) places.set(key, places.size);
      written[places.get(key) ?? 0] = value;
    }
    if (places.size > MOST_KEYS)
      throw new InputError(`the file has over ${MOST_KEYS} different keys.`, place);
    rows.push({ line, cells: Array.from(written, asText), values: written.map(asValue) });
  }
  return rows[0] && { header: { line: rows[0].line, cells: [...places.keys()] }, rows };
}

function linesOf(text: string): { source: string; line: number }[] {
  return text
    .split('\n')
    .flatMap((source, index) => (source.trim() === '' ? [] : { source, line: index + 1 }));
}

/** The text of each object in an array, because JSON.parse does not tell on which line one starts. */
function itemsOf(text: string, file: string): { source: string; line: number }[] {
  try {
    JSON.parse(text);
  } catch (error) {
    throw new InputError(`this is not valid JSON: ${messageOf(error)}`, { file });
  }
  const items = [];
  let [depth, line, start] = [0, 1, { index: 0, line: 1 }];
  for (const { 0: token, index } of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}\n]/g)) {
    if (token === '\n') line++;
    if (token === '{' && depth++ === 0) start = { index, line };
    if (token === '}' && --depth === 0)
      items.push({ source: text.slice(start.index, index + 1), line: start.line });
  }
  return items;
}

function parseObject(source: string, place: Place): object {
  let detail = '';
  try {
    const value = parseExact(source.trim());
    if (typeof value === 'object' && value !== null && !Array.isArray(value) && !isLosslessNumber(value))
      return value;
  } catch (error) {
    detail = ` ${messageOf(error)}`;
  }
  throw new InputError(`each line of a JSON Lines file must be one whole JSON object.${detail}`, place);
}

function asText(value: unknown): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'object' ? formatExact(value) : String(value);
}

/** A price of 3.10 is still a number. A whole number that is too long for one stays text. */
function asValue(value: unknown): unknown {
  if (!isLosslessNumber(value)) return value;
  return Math.abs(Number(value.value)) <= Number.MAX_SAFE_INTEGER ? Number(value.value) : value.value;
}
