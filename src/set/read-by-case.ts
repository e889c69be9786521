import { isUtf8 } from 'node:buffer';
import type { GoldenSet } from '../cases/case.ts';
import { LIMITS } from '../limits.ts';
import { goldenSchemas } from './schema.ts';

const CASE_START = '\n{"';
const SPACE = [...Buffer.from(' \t\r\n')];

/** A set, with the bytes that each case was read from where they are known. */
export interface Reading {
  set: GoldenSet;
  texts: Buffer[];
}

/**
 * Reads a valid set in the layout that mihenk writes, a case at a time: the whole text and its
 * unchecked copy would double the memory that a set takes. Undefined for any other file.
 * A case whose bytes are as in the `earlier` reading is taken from it.
 */
export function readByCase(bytes: Buffer, earlier?: Reading): Reading | undefined {
  let end = bytes.indexOf(CASE_START);
  const head = before(bytes.subarray(0, Math.max(end, 0)), ',"cases":[');
  if (!head || !isUtf8(bytes)) return undefined;
  try {
    const set = goldenSchemas().set.parse(JSON.parse(`${head},"cases":[]}`));
    const texts: Buffer[] = [];
    while (end !== -1) {
      const start = end + 1;
      end = bytes.indexOf(CASE_START, start);
      const text = end === -1 ? before(bytes.subarray(start), ']}') : before(bytes.subarray(start, end), ',');
      if (!text || texts.length === LIMITS.cases) return undefined;
      const known = earlier?.texts[texts.length]?.equals(text) && earlier.set.cases[texts.length];
      set.cases.push(known || goldenSchemas().case.parse(JSON.parse(text.toString())));
      texts.push(text);
    }
    return { set, texts };
  } catch {
    return undefined;
  }
}

/** The bytes before an ending, without the space around it; undefined if they end otherwise. */
function before(bytes: Buffer, ending: string): Buffer | undefined {
  const whole = trimmed(bytes);
  const ends = whole.subarray(-ending.length).toString() === ending;
  return ends ? trimmed(whole.subarray(0, -ending.length)) : undefined;
}

function trimmed(bytes: Buffer): Buffer {
  return bytes.subarray(0, bytes.findLastIndex((byte) => !SPACE.includes(byte)) + 1);
}
