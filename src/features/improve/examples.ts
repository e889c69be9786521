import type { Case } from '../../cases/case.ts';
import { isSelect } from '../../search/case.ts';
import { createNameWords } from '../../search/name-words.ts';
import type { Example } from '../../sources/variant/examples.ts';
import type { VariantFiles } from '../../sources/variant/files.ts';
import { sum, tally } from '../../stats/descriptive.ts';
import { inDrawnOrder } from '../../stats/random.ts';
import { type AnswerCase, isAnswer } from '../../tasks/answer/case.ts';
import { structureIn } from '../../tasks/answer/json-values.ts';
import { taskOf } from '../../tasks/index.ts';
import { count } from '../../text/phrases.ts';
import { EXAMPLE_ROOM, examplesText, type PromptEdit } from './edits.ts';
import type { IsAllowed } from './rules.ts';

const ITEMS_SHOWN = 8;

/** A case as an example. `passed` is a reply that the variant gave it and that was right. */
function exampleOf(
  testCase: Case,
  { parser, settings }: VariantFiles,
  passed: string | undefined,
): Example | undefined {
  const { query, fields, messages } = testCase;
  if (messages || settings.tools) return undefined;
  if (isSelect(testCase)) {
    if (parser || (settings.schema && settings.schema !== 'none')) return undefined;
    const some = (['accept', 'reject'] as const).flatMap((label) =>
      inDrawnOrder(
        testCase.candidates.filter((item) => item.label === label),
        ({ id }) => id,
      ).slice(0, ITEMS_SHOWN / 2),
    );
    const shown = inDrawnOrder(some, ({ id }) => `shown ${id}`);
    const accept = shown.flatMap(({ label }, at) => (label === 'accept' ? at + 1 : []));
    return {
      query,
      candidates: shown.map(({ id, name, price, fields: own }) => ({ id, name, price, fields: own })),
      reply: JSON.stringify({ accept }),
    };
  }
  // With a parser, only the variant's own replies are known to have the form that it reads.
  const reply = parser || !isAnswer(testCase) ? passed : (rightReply(testCase) ?? passed);
  return reply ? { query, fields, reply } : undefined;
}

function rightReply({ checks, reference }: AnswerCase): string | undefined {
  const { type, value } =
    checks.find((check) => check.label === 'accept' && ['equals', 'one-of', 'number'].includes(check.type)) ??
    {};
  return type === 'one-of' ? String([structureIn(value ?? '') ?? value].flat()[0]) : (value ?? reference);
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
  const groups = typicalFirst(cases);
  const [few, many] = groups.length > 1 ? [1, 2] : [3, 8];
  const rounds: { testCase: Case; example: Example }[][] = Array.from({ length: many }, () => []);
  for (const group of groups) {
    let taken = 0;
    for (const testCase of group) {
      if (taken >= Math.min(many, Math.max(1, Math.floor(group.length / (groups.length > 1 ? 4 : 8))))) break;
      const example = exampleOf(testCase, files, passed.get(testCase));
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
