import type { Case } from '../../cases/case.ts';
import type { Example } from '../../sources/variant/examples.ts';
import type { VariantFiles } from '../../sources/variant/files.ts';
import { sum, tally } from '../../stats/descriptive.ts';
import { inDrawnOrder } from '../../stats/random.ts';
import type { Improving, IsAllowed } from '../../tasks/common/improve.ts';
import { loadByKind, taskOf } from '../../tasks/index.ts';
import { createNameWords } from '../../text/name-words.ts';
import { count } from '../../text/phrases.ts';
import { EXAMPLE_ROOM, examplesText, type PromptEdit } from './edits.ts';

/** A case as an example. `passed` is a reply that the variant gave it and that was right. */
function exampleOf(
  testCase: Case,
  improving: Improving | undefined,
  { parser, settings }: VariantFiles,
  passed: string | undefined,
): Example | undefined {
  const { query, fields, messages } = testCase;
  if (messages || settings.tools) return undefined;
  const format = {
    hasParser: Boolean(parser),
    hasOwnSchema: Boolean(settings.schema) && settings.schema !== 'none',
    passed,
  };
  const shown = improving ? improving.example(testCase, format) : passed && { reply: passed };
  return shown ? { query, fields, ...shown } : undefined;
}

/** Each class's cases, the most typical first: the one that shares most words with the rest, and fewest with other classes. */
function typicalFirst(cases: Case[]): Case[][] {
  const wordsIn = createNameWords();
  const classOf = (testCase: Case) => taskOf(testCase).stratum?.(testCase);
  const overall = new Map(tally(cases.flatMap(({ query }) => wordsIn(query))));
  return tally(cases.map(classOf)).map(([name]) => {
    const own = cases.filter((testCase) => classOf(testCase) === name);
    if (name === undefined) return own;
    const within = new Map(tally(own.flatMap(({ query }) => wordsIn(query))));
    const typicality = ({ query }: Case) =>
      sum(wordsIn(query).map((word) => ((within.get(word) ?? 1) - 1) ** 2 / (overall.get(word) ?? 1))) /
      Math.sqrt(wordsIn(query).length + 1);
    return own
      .map((testCase) => ({ testCase, score: typicality(testCase) }))
      .sort((a, b) => b.score - a.score)
      .map(({ testCase }) => testCase);
  });
}

/** A smaller and a larger set of examples from these cases, with the cases that they use. */
export async function examplesFrom(
  cases: Case[],
  files: VariantFiles,
  isAllowed: IsAllowed,
  passed = new Map<Case, string>(),
): Promise<{ edits: PromptEdit[]; used: Set<Case> }> {
  const improving = await loadByKind((task) => task.improve?.());
  const groups = typicalFirst(cases);
  const [few, many] = groups.length > 1 ? [1, 2] : [3, 8];
  const rounds: { testCase: Case; example: Example }[][] = Array.from({ length: many }, () => []);
  for (const group of groups) {
    let taken = 0;
    for (const testCase of group) {
      if (taken >= Math.min(many, Math.max(1, Math.floor(group.length / (groups.length > 1 ? 4 : 8))))) break;
      const example = exampleOf(testCase, improving.get(testCase.kind), files, passed.get(testCase));
      if (example && (await isAllowed(examplesText([example])))) rounds[taken++]?.push({ testCase, example });
    }
  }
  const sets = [few, many]
    .map((size) =>
      rounds.slice(0, size).flatMap((round) => inDrawnOrder(round, ({ example }) => example.query)),
    )
    .filter(
      (set, at, all) =>
        set.length > (all[at - 1]?.length ?? 0) &&
        examplesText(set.map(({ example }) => example)).length <= EXAMPLE_ROOM,
    );
  return {
    edits: sets.map((set) => ({
      kind: 'add-examples',
      name: `Add ${count(set.length, 'example')}`,
      examples: set.map(({ example }) => example),
    })),
    used: new Set(sets.flat().map(({ testCase }) => testCase)),
  };
}
