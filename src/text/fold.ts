const PLAIN: Record<string, string> = {};
for (const [plain, marks] of [
  ["'", '‘’‚‛ʼ'],
  ['"', '“”„‟'],
  ['-', '‐‑‒–−'],
] as const)
  for (const mark of marks) PLAIN[mark] = plain;

/** Without the differences that only a typesetter sees. A power or fraction stays one: 2⁵ is not 25. */
export function plainText(text: string): string {
  if (/^[ -~\n]*$/.test(text)) return text;
  return text
    .replace(/[^\p{No}\p{Lm}]+/gu, (run) => run.normalize('NFKC'))
    .replace(/[\u00ad\u200b\u2060\ufeff]/g, '')
    .replace(/[‘’‚‛ʼ“”„‟‐‑‒–−]/g, (mark) => PLAIN[mark] as string)
    .replace(/İ|i\u0307/g, 'i');
}

/** Plain, evenly spaced and in lower case, but for I, which may be the capital of i or of ı. */
function folded(text: string): string {
  return plainText(text)
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[^I]+/g, (run) => run.toLowerCase())
    .replaceAll('ς', 'σ');
}

/** The same for texts that `sameText` may take as equal, and for few others. */
export function looseKey(text: string): string {
  return folded(text).replace(/[Iı]/g, 'i');
}

/** The one rule by which checks compare text: "HAYIR" is "hayır" and "LIPTON" is "lipton", but "kır" is not "kir". */
export function sameText(a: string, b: string): boolean {
  return a === b || (looseKey(a) === looseKey(b) && holdsText(a, b));
}

export function holdsText(text: string, part: string): boolean {
  const [whole, sought] = [folded(text), folded(part)];
  const [loose, looseSought] = [whole, sought].map((each) => each.replace(/[Iı]/g, 'i')) as [string, string];
  for (let at = loose.indexOf(looseSought); at >= 0; at = loose.indexOf(looseSought, at + 1)) {
    if (
      sought
        .split('')
        .every((own, index) => own === 'I' || whole[at + index] === 'I' || own === whole[at + index])
    )
      return true;
  }
  return false;
}
