import { type Case, caseId, type Label } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { shownPath } from '../files/read-text.ts';
import type { Recording, RecordingOptions } from '../tasks/common/recording.ts';
import { digest } from '../text/digest.ts';
import { count, examples } from '../text/phrases.ts';
import { isSelect } from './case.ts';
import { type JudgmentOptions, readJudgments } from './judgments.ts';
import { restsOnReview } from './review.ts';

/** A file of decisions is one repeat. */
export async function readRecordings(
  path: string,
  options: RecordingOptions & JudgmentOptions & { missing?: 'reject' },
): Promise<Recording[]> {
  if (options.pick !== undefined)
    throw new InputError('a file of decisions on products holds one variant. Choose a rater with "column".', {
      file: shownPath(path),
    });
  const { variant, cases: all } = options;
  const judgments = await readJudgments(path, { ...options, queries: all.map(({ query }) => query) });
  const byQuery = new Map<string, Map<string, Label | undefined>>();
  for (const { query, id, label } of judgments) {
    byQuery.set(query, (byQuery.get(query) ?? new Map()).set(id, label));
  }

  const decided = (testCase: Case) => {
    if (!isSelect(testCase)) {
      throw new InputError(`"${variant}" holds recorded decisions, which cannot answer "${testCase.query}".`);
    }
    const labels = byQuery.get(caseId(testCase)) ?? byQuery.get(testCase.query);
    return testCase.candidates.map(({ id, label }) => ({ id, label, decision: labels?.get(id) }));
  };
  // With "missing: reject", a file about other queries or products would pass for one that rejects everything.
  if (!all.filter(isSelect).some((testCase) => decided(testCase).some(({ decision }) => decision))) {
    const pairs = all
      .filter(isSelect)
      .slice(0, 2)
      .map(({ query, candidates }) => `${query} / ${candidates[0]?.id}`);
    throw new InputError(
      `none of its decisions (${
        examples(
          judgments.map(({ query, id }) => `${query} / ${id}`),
          2,
        ) || 'it has none'
      }) ` + `is on a query and id of the set${pairs.length > 0 ? `, such as ${examples(pairs)}` : ''}.`,
      { file: shownPath(path) },
    );
  }
  return [
    {
      digest: digest(judgments.map(({ query, id, label }) => [query, id, label])),
      check(cases) {
        const lacking = cases.flatMap((testCase) => {
          const isAllDue = isSelect(testCase) && restsOnReview(testCase);
          return decided(testCase).flatMap(({ id, label, decision }) =>
            (label || isAllDue) && !decision ? `${testCase.query} / ${id}` : [],
          );
        });
        if (lacking.length === 0 || options.missing === 'reject') return;
        throw new InputError(
          `no decision for ${count(lacking.length, 'labelled pair')}: ${examples(lacking)}. ` +
            `If the file lists only what was accepted, give "${variant}" the setting "missing: reject".`,
          { file: shownPath(path) },
        );
      },
      decide: (testCase) => ({
        kind: 'select',
        accept: decided(testCase).flatMap(({ decision }, position) =>
          decision === 'accept' ? position : [],
        ),
      }),
    },
  ];
}
