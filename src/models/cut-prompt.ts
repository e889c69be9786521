const LETTER = '[\\p{L}\\p{M}]';

/** Pieces that tokenizers rarely join, so that a text has about this many tokens at the least. */
const PIECES = [
  '[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}]{1,3}',
  '[\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}]{1,6}',
  `${LETTER}{1,20}(?!${LETTER})`, // a word
  `${LETTER}{8}`, // part of a run too long to be one
  '\\p{N}{1,3}',
  `[^\\s\\p{L}\\p{M}\\p{N}]+${LETTER}{0,8}`, // punctuation, which may join the letters after it
].join('|');

// No context window is under this many tokens, so a lower count cannot come from a cut prompt.
const SMALLEST_WINDOW = 250;

/** Whether the server counted so few tokens that it cannot have read the whole prompt. */
export function wasCut(prompt: string, reportedTokens: number): boolean {
  if (reportedTokens < SMALLEST_WINDOW || Buffer.byteLength(prompt) < 6 * reportedTokens) return false;
  return reportedTokens < 0.8 * (prompt.match(new RegExp(PIECES, 'gu'))?.length ?? 0);
}
