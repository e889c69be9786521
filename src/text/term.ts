/**
 * The form in which two spellings of a term are the same: letter case, Unicode form and spacing
 * fold away. I, ı, İ and i fold together, because "ISPANAK" may be Turkish and "LIPTON" English.
 */
export function termKey(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/ı|i\u0307/g, 'i')
    .replace(/\s+/g, ' ')
    .trim();
}

/** The folded words of a text. */
export function wordsOf(text: string): string[] {
  return termKey(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}
