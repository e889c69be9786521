import { type Case, type GoldenSet, holdoutCases, openCases } from '../cases/case.ts';
import { describePlace, InputError, type Place } from '../errors.ts';
import type { Subject } from '../tasks/common/assertions.ts';
import { HINTS, itemsOf } from '../tasks/index.ts';
import { clip, clipLine, count, shellWord } from '../text/phrases.ts';
import { termKey, wordsOf } from '../text/term.ts';
import { type GuardedText, ownText } from './guard-text.ts';
import type { FindPhrase, Mention } from './guard-words.ts';

export type { GuardedText };

export interface Guarded {
  set: GoldenSet;
  texts: GuardedText[];
  hintFiles: { file: string; text: string }[];
  /** Lines, without their indent, that someone has allowed. */
  waived?: string[];
}

interface Leak {
  place: Place;
  query: string;
  problem: string;
  remedy: string;
  /** Words may match by chance. */
  isWording?: boolean;
}

const MOST_SHOWN = 10;

/** Refuses a hint for a holdout term, and a holdout term or holdout-only item in a prompt's own text. */
export async function guardHoldout({ set, texts, hintFiles, waived }: Guarded): Promise<void> {
  const holdout = holdoutCases(set);
  if (holdout.length === 0) return;
  const open = openCases(set);
  const leaks = hintFiles.flatMap((file) => hintLeaks(file, holdout));
  for (const { file, find } of await searchable(texts, set.language, waived)) {
    leaks.push(...termLeaks(file, find, holdout, open), ...itemLeaks(file, find, holdout, open));
  }
  const [first, ...others] = leaks;
  if (!first) return;
  const lines = [
    `${first.problem}, so the holdout would no longer be a fair test.`,
    `Either ${first.remedy}, or give the case up for good: mihenk holdout burn ${shellWord(first.query)}`,
    ...(first.isWording
      ? [
          `If the line has nothing to do with that case: mihenk holdout waive ${shellWord(describePlace(first.place))} --reason WHY`,
        ]
      : []),
    ...others.slice(0, MOST_SHOWN).map(({ place, problem }) => `Also ${describePlace(place)}: ${problem}.`),
    ...(others.length > MOST_SHOWN ? [`And ${count(others.length - MOST_SHOWN, 'more leak')}.`] : []),
  ];
  throw new InputError(lines.join('\n'), first.place);
}

/** The cases whose term or items these texts name. The guard passes on any holdout drawn from the rest. */
export async function casesNamed(set: GoldenSet, texts: GuardedText[]): Promise<Set<Case>> {
  const files = await searchable(texts, set.language);
  const named = (phrase: string) => files.some(({ find }) => find(phrase).length > 0);
  const namesItem = (testCase: Case) => itemsOf(testCase).some((item) => namesOf(item).some(named));
  return new Set(
    files.length === 0
      ? []
      : set.cases.filter((testCase) => excerptsOf(testCase.query).some(named) || namesItem(testCase)),
  );
}

async function searchable(texts: GuardedText[], language: string | undefined, waived: string[] = []) {
  const unwaived = async (guarded: GuardedText) => {
    const written = guarded.text.split('\n');
    return (await ownText(guarded))
      .split('\n')
      .map((line, at) => (waived.includes(written[at]?.trim() ?? '') ? '.' : line))
      .join('\n');
  };
  const { phraseFinder } = await import('./guard-words.ts');
  const index = await phraseFinder(language);
  const distinct = new Map(texts.map((text) => [`${text.file}\n${text.text}`, text]));
  return Promise.all(
    [...distinct.values()].map(async (text) => ({ file: text.file, find: index(await unwaived(text)) })),
  );
}

function hintLeaks({ file, text }: Guarded['hintFiles'][number], holdout: Case[]): Leak[] {
  const held = new Map(holdout.map(({ query }) => [termKey(query), query]));
  const lines = new Map<string, number>();
  for (const [index, line] of text.split('\n').entries()) {
    for (const [, key = ''] of line.matchAll(/("(?:\\.|[^"\\])*")(\s*:)?/g)) {
      if (!lines.has(key)) lines.set(key, index + 1);
    }
  }
  return HINTS.read({ text, file }).queries.flatMap((term) => {
    const query = held.get(termKey(term));
    if (query === undefined) return [];
    return {
      place: { file, line: lines.get(JSON.stringify(term)) ?? 1 },
      query,
      problem: `there is a policy for the holdout term "${query}"`,
      remedy: 'remove it with `mihenk policies`',
    };
  });
}

function termLeaks(file: string, find: FindPhrase, holdout: Case[], open: Case[]): Leak[] {
  const named = holdout.map(({ query }) => ({ query, mentions: find(query) }));
  if (named.every(({ mentions }) => mentions.length === 0)) return [];
  // A rule about "çikolatalı süt" is not about "süt".
  const longer = open.flatMap(({ query }) => find(query));
  const isCovered = ({ from, to }: Mention) =>
    longer.some((other) => other.from <= from && to <= other.to && other.to - other.from > to - from);
  return named.flatMap(({ query, mentions }) => {
    const mention = mentions.find((one) => !isCovered(one));
    return mention ? textLeak(file, mention, query, `the holdout term "${clip(query, 80)}"`) : [];
  });
}

function itemLeaks(file: string, find: FindPhrase, holdout: Case[], open: Case[]): Leak[] {
  const spaced = (text: string) => ` ${wordsOf(text).join(' ')} `;
  let openNames: string | undefined;
  const isInTheOpen = (phrase: string) => {
    openNames ??= open
      .flatMap((testCase) => [
        testCase.query,
        ...itemsOf(testCase).flatMap(({ id, name }) => [id, name ?? '']),
      ])
      .map(spaced)
      .join('\n');
    return openNames.includes(spaced(phrase));
  };
  return holdout.flatMap((testCase) => {
    for (const item of itemsOf(testCase)) {
      for (const phrase of namesOf(item)) {
        const [mention] = find(phrase);
        if (!mention || isInTheOpen(phrase)) continue;
        const what = `"${clip(item.name ?? item.id, 80)}", a product found only in the holdout`;
        return textLeak(file, mention, testCase.query, what);
      }
    }
    return [];
  });
}

function textLeak(file: string, { line, written }: Mention, query: string, what: string): Leak {
  const problem = `"${clipLine(written, 80)}" names ${what}`;
  return {
    place: { file, line },
    query,
    problem,
    remedy: 'reword this line as a general rule',
    isWording: true,
  };
}

/** What a prompt might call an item: its name, its name up to the size, or an id that is no ordinary word. */
function namesOf({ id, name = '' }: Subject): string[] {
  const bare = /^\S+\s+\D+?(?=[\s,(]+%?\d)/.exec(name)?.[0];
  return [
    ...(/\p{L}{3}/u.test(name) ? [name] : []),
    ...(bare && /\s.*\p{L}{3}/u.test(bare) ? [bare] : []),
    ...(id.length >= 6 && /\d/.test(id) ? [id] : []),
  ];
}

/** The query and, if it is long, runs of eight of its words: quoting part of a case names it too. */
function excerptsOf(query: string): string[] {
  const words = query.split(/\s+/);
  const runs = Array.from({ length: Math.max(0, words.length - 7) }, (_, at) =>
    words.slice(at, at + 8).join(' '),
  );
  return [query, ...runs];
}
