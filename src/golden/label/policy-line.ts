import type { Label, SelectCase } from '../schema.ts';
import { labelOfGroup, membersByLetter } from './groups.ts';

type Sides = Record<Label, string[]>;

const MOST_WORDS = 5;

/**
 * The decision of the cases that share a term, as one line that names groups. Where no group is
 * decided, as after an import, it names the words that tell accepted from rejected products.
 */
export function policyLine(cases: SelectCase[]): string | undefined {
  const named = groupNames(cases);
  const { accept, reject } = named.accept.length + named.reject.length > 0 ? named : tellingWords(cases);
  const sentence = (verb: string, names: string[]) =>
    names.length === 0 ? [] : [`${verb} ${names.map(quoted).join(', ')}.`];
  return [...sentence('Accept', accept), ...sentence('Reject', reject)].join(' ') || undefined;
}

function quoted(name: string): string {
  return `"${name.replace(/["“”]/g, "'").replace(/\s+/g, ' ').trim()}"`;
}

function groupNames(cases: SelectCase[]): Sides {
  const decided = cases.flatMap((found) => {
    const members = membersByLetter(found);
    return (found.groups ?? []).flatMap((group) => {
      const label = labelOfGroup(group, members.get(group.letter) ?? []);
      return label && members.has(group.letter) ? [{ ...group, label }] : [];
    });
  });
  const welcome = new Set(decided.filter(({ label }) => label === 'accept').map(({ facet }) => facet));
  const names = { accept: new Set<string>(), reject: new Set<string>() };
  // A facet that is rejected in every kind is named once.
  for (const { name, facet, label } of decided) names[label].add(facet && !welcome.has(facet) ? facet : name);
  return {
    accept: [...names.accept].filter((name) => !names.reject.has(name)),
    reject: [...names.reject].filter((name) => !names.accept.has(name)),
  };
}

function tellingWords(cases: SelectCase[]): Sides {
  const names = { accept: [] as string[][], reject: [] as string[][] };
  for (const { name, label } of cases.flatMap(({ candidates }) => candidates)) {
    if (!name || !label) continue;
    const words = name
      .normalize('NFC')
      .replaceAll('İ', 'i')
      .toLowerCase()
      .match(/[\p{L}\p{M}]{3,}/gu);
    names[label].push([...new Set(words)]);
  }
  return { accept: cover(names.accept, names.reject), reject: cover(names.reject, names.accept) };
}

/** A few words that between them are in most of `own` and in none of `other`. */
function cover(own: string[][], other: string[][]): string[] {
  const barred = new Set(other.flat());
  let left = own.map((words) => words.filter((word) => !barred.has(word)));
  const chosen: string[] = [];
  while (chosen.length < MOST_WORDS) {
    const counts = new Map<string, number>();
    let best = { word: '', count: 0 };
    for (const words of left) {
      for (const word of words) {
        const count = (counts.get(word) ?? 0) + 1;
        counts.set(word, count);
        // On a tie the later word wins, since names start with the brand.
        if (count >= best.count) best = { word, count };
      }
    }
    if (best.count === 0) break;
    chosen.push(best.word);
    left = left.filter((words) => !words.includes(best.word));
  }
  return chosen;
}
