/**
 * Pieces that tokenizers rarely join: up to three characters of a script without spaces, eight letters
 * of another, three digits, or a run of punctuation that no letter follows.
 */
const PIECE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]{1,3}|[\p{L}\p{M}]{1,8}|\p{N}{1,3}|[^\s\p{L}\p{M}\p{N}]+[\p{L}\p{M}]{0,8}/gu;

// No context window is smaller. A lower count means that the server counts something else.
const SMALLEST_WINDOW = 250;

/** Whether the server counted so few tokens that it cannot have read the whole prompt. */
export function wasCut(prompt: string, reportedTokens: number): boolean {
  if (reportedTokens < SMALLEST_WINDOW || Buffer.byteLength(prompt) < 6 * reportedTokens) return false;
  return reportedTokens < 0.7 * (prompt.match(PIECE)?.length ?? 0);
}
