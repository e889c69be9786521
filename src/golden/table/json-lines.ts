import { InputError, messageOf, type Place } from '../../errors.ts';
import type { Grid, Row } from './grid.ts';

const MOST_KEYS = 1000;

/** One object a line. The header is every key that any line has. */
export function parseJsonLines(text: string, file: string): Grid | undefined {
  const places = new Map<string, number>();
  const rows: Row[] = [];
  for (const [index, source] of text.split('\n').entries()) {
    if (source.trim() === '') continue;
    const place = { file, line: index + 1 };
    const values: unknown[] = [];
    for (const [key, value] of Object.entries(parseObject(source, place))) {
      if (Number.isInteger(value) && !Number.isSafeInteger(value)) {
        throw new InputError(
          `the number in "${key}" is too long to be read exactly. Put it in quotes.`,
          place,
        );
      }
      if (!places.has(key)) places.set(key, places.size);
      values[places.get(key) ?? 0] = value;
    }
    if (places.size > MOST_KEYS)
      throw new InputError(`the file has over ${MOST_KEYS} different keys.`, place);
    rows.push({ line: place.line, cells: Array.from(values, asText), values });
  }
  return rows[0] && { header: { line: rows[0].line, cells: [...places.keys()] }, rows };
}

function parseObject(source: string, place: Place): object {
  let detail = '';
  try {
    const value = JSON.parse(source.trim());
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value;
  } catch (error) {
    detail = ` ${messageOf(error)}`;
  }
  throw new InputError(`each line of a JSON Lines file must be one whole JSON object.${detail}`, place);
}

function asText(value: unknown): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}
