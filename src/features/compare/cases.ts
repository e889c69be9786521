import { resolve } from 'node:path';
import { type Case, GOLDEN_FORMAT, type GoldenSet, holdoutCases, openCases } from '../../cases/case.ts';
import { asText, canBeExpected, fromInline, type InlineCase, queriesIn } from '../../cases/inline.ts';
import { nearDuplicates } from '../../cases/near-duplicates.ts';
import { InputError } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';
import { type Project, setForVerdict } from '../../project/project.ts';
import type { AnswerCase } from '../../tasks/answer/case.ts';
import { hasAssertions, inSet } from '../../tasks/index.ts';
import { count, flagsOf } from '../../text/phrases.ts';
import type { AnyCompareOptions, TableOfCases } from './options.ts';

type Given = InlineCase<unknown>[] | string;

/** Whether the option gives the cases themselves, and does not merely name some of the set's. */
export function givesCases(cases: AnyCompareOptions['cases']): cases is Given {
  return typeof cases === 'string' || (Array.isArray(cases) && typeof cases[0] !== 'string');
}

/** A set that lives for one comparison. Whatever the project around it holds out is held out here too. */
export async function setOf(
  given: Given,
  { dir = '.', columns, encoding, sheet, ignore, kind, scorers }: AnyCompareOptions,
  project: Project,
  projectSet: GoldenSet | undefined,
): Promise<{ set: GoldenSet; warnings: string[] }> {
  const path = typeof given === 'string' ? resolve(dir, given) : undefined;
  const { set, warnings } =
    typeof given === 'string'
      ? await (await import('../../set/read-cases.ts')).readCases(resolve(dir, given), {
          columns,
          encoding,
          sheet,
          ignore,
          kind,
        })
      : { set: inlineSet(given), warnings: [] };
  if (Object.keys(scorers ?? {}).length === 0 && !set.cases.some(hasAssertions)) throw nothingToJudgeBy(path);

  const held = likeHeldOut(set.cases, projectSet);
  const cases = set.cases.map(
    (testCase): Case => (held.has(testCase) ? { ...testCase, standing: 'holdout' } : testCase),
  );
  const guarded = {
    ...set,
    cases: inSet(cases),
    language: project.settings.language ?? projectSet?.language,
  };
  const left = holdoutCases(guarded).length;
  if (openCases(guarded).length === 0)
    throw new InputError('All of these cases are held out, so their results are never shown.');
  const leftOut = `${count(left, 'case is', 'cases are')} held out, and left out of this comparison.`;
  return { set: setForVerdict(project, guarded), warnings: left > 0 ? [...warnings, leftOut] : warnings };
}

/** The cases whose input is that of a holdout case of the project, or nearly so. */
function likeHeldOut(cases: Case[], projectSet: GoldenSet | undefined): Set<Case> {
  const held = holdoutCases(projectSet ?? { cases: [] }).map(({ query }) => ({ query, of: undefined }));
  if (held.length === 0) return new Set();
  const given = cases.flatMap((testCase) => queriesIn(testCase).map((query) => ({ query, of: testCase })));
  const groups = nearDuplicates([...held, ...given], ({ query }) => query);
  return new Set(
    groups
      .filter((group) => group.some(({ of }) => !of))
      .flatMap((group) => group.flatMap(({ of }) => of ?? [])),
  );
}

/** An expected value is checked as a table's `expected` column is. */
function inlineSet(given: InlineCase<unknown>[]): GoldenSet {
  const cases = fromInline('answer', given).map((testCase) => {
    const expected = testCase.given?.expected;
    const checks: AnswerCase['checks'] = canBeExpected(expected)
      ? [{ type: 'equals', label: 'accept', value: asText(expected) }]
      : [];
    return { ...testCase, checks };
  });
  return { format: GOLDEN_FORMAT, nextSerial: cases.length, cases };
}

function nothingToJudgeBy(path: string | undefined): InputError {
  if (path === undefined)
    return new InputError(
      'No case has a text or JSON value as "expected", and there are no "scorers", so nothing can be judged.',
    );
  return new InputError(
    'no row has a right answer, so nothing can be judged. If a column holds them, add --column expected=HEADER. ' +
      'To judge the replies yourself, run `mihenk init`, `mihenk import` and `mihenk review`.',
    { file: shownPath(path) },
  );
}

/** These options as the command takes them. */
export function tableFlags({ columns = {}, encoding, sheet, ignore = [], kind }: TableOfCases): string[] {
  return [
    ...Object.entries(columns).flatMap(([name, header]) => flagsOf({ '--column': `${name}=${header}` })),
    ...ignore.flatMap((header) => flagsOf({ '--ignore': header })),
    ...flagsOf({ '--encoding': encoding, '--sheet': sheet, '--kind': kind }),
  ];
}
