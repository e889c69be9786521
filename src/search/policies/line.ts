import type { Label } from '../../cases/case.ts';
import type { SelectCase } from '../case.ts';
import { labelOfGroup, membersByLetter } from '../groups.ts';

type Sides = Record<Label, string[]>;

const MOST_WORDS = 5;
const EMPTY_WORDS = ['and', 'for', 'the', 'with', 'you', 'all', 'ile', 'için'];

/**
 * The decision of the cases that share a term, as one line that names groups. Where the labels do
 * not follow groups, as after an import, it names the words that tell accepted from rejected products.
 */
export function policyLine(cases: SelectCase[]): string | undefined {
  const { accept, reject } = cases.some(followsGroups) ? groupNames(cases) : tellingWords(cases);
  const sentence = (verb: string, names: string[]) =>
    names.length === 0 ? [] : [`${verb} ${names.map(quoted).join(', ')}.`];
  return [...sentence('Accept', accept), ...sentence('Reject', reject)].join(' ') || undefined;
}

function followsGroups(testCase: SelectCase): boolean {
  if (!testCase.groups) return false;
  if (testCase.groups.some(({ decision }) => decision)) return true;
  const members = membersByLetter(testCase);
  const agreeing = new Set(
    testCase.groups.flatMap((group) =>
      labelOfGroup(group, members.get(group.letter) ?? []) ? group.letter : [],
    ),
  );
  const labelled = testCase.candidates.filter(({ label }) => label);
  return labelled.filter(({ group = '' }) => agreeing.has(group)).length > 0.8 * labelled.length;
}

function quoted(name: string): string {
  return `"${name.replace(/["“”]/g, "'").replace(/\s+/g, ' ').trim()}"`;
}

function groupNames(cases: SelectCase[]): Sides {
  const decided = cases.flatMap((testCase) => {
    const members = membersByLetter(testCase);
    return (testCase.groups ?? []).flatMap((group) => {
      const own = members.get(group.letter) ?? [];
      const label = labelOfGroup(group, own);
      // Products can keep labels of their own. A prompt is never told the opposite of what most are scored on.
      const opposed = own.filter((one) => one.label && one.label !== label).length;
      return label && 2 * opposed < own.length ? [{ ...group, label }] : [];
    });
  });
  const welcome = new Set(decided.filter(({ label }) => label === 'accept').map(({ facet }) => facet));
  const names = { accept: new Set<string>(), reject: new Set<string>() };
  for (const { name, facet, label } of decided) {
    // A facet that is rejected in every kind is named once.
    for (const phrase of facet && !welcome.has(facet) ? [facet] : phrasesOf(name)) names[label].add(phrase);
  }
  return {
    accept: [...names.accept].filter((name) => !names.reject.has(name)),
    reject: [...names.reject].filter((name) => !names.accept.has(name)),
  };
}

/** "multipack: çilekli, muzlu" stands for "çilekli multipack" and "muzlu multipack". */
function phrasesOf(name: string): string[] {
  const [, facet = '', kinds = name] = /^(.+?): (.+)$/.exec(name) ?? [];
  return kinds.split(', ').map((kind) => `${kind} ${facet}`.trim());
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
  const barred = new Set([...EMPTY_WORDS, ...other.flat()]);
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
    // Among many products, a word that only one has is an accident of its name.
    if (best.count < (own.length > MOST_WORDS ? 2 : 1)) break;
    chosen.push(best.word);
    left = left.filter((words) => !words.includes(best.word));
  }
  return chosen;
}
