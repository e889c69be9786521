import { termKey } from '../text/term.ts';

/** The kinds of i in a text, in order: i dotted, ı dotless, and I, which may be either. */
function dotsOf(text: string): string[] {
  return text.normalize('NFKC').replaceAll('İ', 'i').match(/[iıI]/g) ?? [];
}

/**
 * Maps each query to the first one that differs from it only in letter case, Unicode form or
 * spacing. Unlike `termKey`, it keeps "ılık" and "ilik" apart. Each of `known` maps to itself.
 */
export function firstSpellings(queries: Iterable<string>, known: string[] = []): Map<string, string> {
  const alike = new Map<string, string[]>();
  for (const query of new Set([...known, ...queries])) {
    const key = termKey(query);
    const spellings = alike.get(key) ?? [];
    alike.set(key, spellings);
    spellings.push(query);
  }
  const first = new Map<string, string>();
  for (const spellings of alike.values()) {
    for (const same of spellings.length === 1 ? [spellings] : splitByDots(spellings)) {
      for (const query of same) first.set(query, same[0] ?? query);
    }
  }
  for (const query of known) first.set(query, query);
  return first;
}

function splitByDots(spellings: string[]): string[][] {
  const unsure = (text: string) => dotsOf(text).filter((dot) => dot === 'I').length;
  const dotless = (dots: string[]) => dots.filter((dot) => dot === 'ı').length;
  const words: { dots: string[]; members: Set<string> }[] = [];
  // Sure spellings found the words. Where I fits two of them the text is Turkish, so it means ı.
  for (const text of spellings.toSorted((a, b) => unsure(a) - unsure(b))) {
    const dots = dotsOf(text);
    const [word] = words
      .filter((other) =>
        dots.every((dot, at) => dot === other.dots[at] || dot === 'I' || other.dots[at] === 'I'),
      )
      .sort((a, b) => dotless(b.dots) - dotless(a.dots));
    if (!word) words.push({ dots, members: new Set([text]) });
    else {
      word.members.add(text);
      word.dots = word.dots.map((dot, at) => (dot === 'I' ? (dots[at] ?? dot) : dot));
    }
  }
  return words.map(({ members }) => spellings.filter((text) => members.has(text)));
}
