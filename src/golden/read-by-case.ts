import { isUtf8 } from 'node:buffer';
import { compile } from 'zod';
import { LIMITS } from '../limits.ts';
import { type GoldenSet, goldenSchema } from './schema.ts';

const CASE_START = '\n{"';
const caseSchema = compile(goldenSchema.shape.cases.element);

/**
 * Reads a valid set in the layout that mihenk writes, a case at a time: the whole text and its
 * unchecked copy would double the memory that a set takes. Undefined for any other file.
 */
export function readByCase(bytes: Buffer): GoldenSet | undefined {
  let end = bytes.indexOf(CASE_START);
  const head = bytes.toString('utf8', 0, end).trimEnd();
  if (!head.endsWith(',"cases":[') || !isUtf8(bytes)) return undefined;
  try {
    const set = goldenSchema.parse(JSON.parse(`${head}]}`));
    while (end !== -1) {
      const start = end;
      end = bytes.indexOf(CASE_START, start + 1);
      const text = bytes.toString('utf8', start, end === -1 ? bytes.length : end).trimEnd();
      const after = end === -1 ? ']}' : ',';
      if (!text.endsWith(after) || set.cases.length === LIMITS.cases) return undefined;
      set.cases.push(caseSchema.parse(JSON.parse(text.slice(0, -after.length))));
    }
    return set;
  } catch {
    return undefined;
  }
}
