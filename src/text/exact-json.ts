import { LosslessNumber, parse, stringify } from 'lossless-json';

/** A number with many digits, an exponent or a last zero, which JavaScript might read or write otherwise. */
const UNUSUAL_NUMBER = /(?:^|[:,[])\s*-?(?:[\d.]{16}|\d+\.\d*0\b|[\d.]+[eE]|0\.0{6})/;

/** Like `JSON.parse`, but a number that would not come back as written keeps its text, as a `LosslessNumber`. */
export function parseExact(text: string): unknown {
  const plain = JSON.parse(text);
  if (!UNUSUAL_NUMBER.test(text)) return plain;
  return parse(text, undefined, {
    parseNumber: (written) =>
      String(Number(written)) === written ? Number(written) : new LosslessNumber(written),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

export function formatExact(value: unknown): string {
  return stringify(value) ?? '';
}

/** Like `JSON.parse`, but a whole number that would be rounded becomes the text of its digits, which can be stored. */
export function parseKeepingDigits(text: string): unknown {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return parse(text, undefined, (written) =>
    /^-?\d+$/.test(written) && !Number.isSafeInteger(Number(written)) ? written : Number(written),
  );
}
