/** What a spreadsheet would run as a formula, or turn into a number or date that reads differently. */
const ALTERED = [
  /[=+\-@＝＋－＠]/,
  /(0\d+|\d{12,}|\d+([.,]\d+)?e[+-]?\d+|\d+[.,]\d*0|\d+([-/:]\d+){1,2}|\d+\.\d+\.\d+)$/,
  /(\d+[- ]?)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]?[- ]?\d+$/,
];
const GUARDED = new RegExp(`^'*(${ALTERED.map(({ source }) => source).join('|')})`, 'i');

/** Outer spaces and control characters do not survive a spreadsheet, so such text goes as JSON after this mark. */
const JSON_MARK = '\u2060';
const FRAGILE = /^[\s\u2060]|\s$|(?![\n\t])[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}\ufffd]|_x[\da-f]{4}_/iu;
const ESCAPED = /[\p{Cc}\p{Noncharacter_Code_Point}\ufffd_]/gu;

/** Text as a cell that a spreadsheet leaves alone. A workbook's cells are typed, so they need no apostrophe. */
export function guardCell(text: string, typed: boolean): string {
  if (FRAGILE.test(text)) return asJsonCell(text);
  return (!typed || text.startsWith("'")) && GUARDED.test(text) ? `'${text}` : text;
}

export function asJsonCell(text: string): string {
  return JSON_MARK + JSON.stringify(text).replace(ESCAPED, asEscape);
}

function asEscape(character: string): string {
  return character.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** A cell's text: trimmed, and with `guardCell` undone. */
export function unguardCell(cell: string): string {
  const text = cell.trim();
  if (text[0] === "'") return GUARDED.test(text) ? text.slice(1) : text;
  if (text[0] !== JSON_MARK || text[1] !== '"') return text;
  try {
    return JSON.parse(text.slice(1));
  } catch {
    // Someone edited the cell, so it means what it shows.
    return text.slice(1);
  }
}
