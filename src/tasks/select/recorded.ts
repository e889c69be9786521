import { type Case, caseId, type Label } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';
import { digest } from '../../text/digest.ts';
import { count, examples } from '../../text/phrases.ts';
import { isSelect, type Selection } from './case.ts';
import { type JudgmentOptions, readJudgments } from './judgments.ts';

/** One file of recorded decisions: one repeat. */
export interface Recording {
  digest: string;
  /** Fails unless the file decides every labelled item of these cases. */
  check(cases: Case[]): void;
  decide(testCase: Case): Selection;
}

interface RecordingOptions extends JudgmentOptions {
  variant: string;
  missing?: 'reject';
}

export async function readRecording(path: string, options: RecordingOptions): Promise<Recording> {
  const { variant, acceptFrom, encoding, queries } = options;
  const judgments = await readJudgments(path, { acceptFrom, encoding, queries });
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
  return {
    digest: digest(judgments.map(({ query, id, label }) => [query, id, label])),
    check(cases) {
      const lacking = cases.flatMap((testCase) =>
        decided(testCase).flatMap(({ id, label, decision }) =>
          label && !decision ? `${testCase.query} / ${id}` : [],
        ),
      );
      if (lacking.length === 0 || options.missing === 'reject') return;
      throw new InputError(
        `no decision for ${count(lacking.length, 'labelled pair')}: ${examples(lacking)}. ` +
          `If the file lists only what was accepted, give "${variant}" the setting "missing: reject".`,
        { file: shownPath(path) },
      );
    },
    decide: (testCase) => ({
      kind: 'select',
      accept: decided(testCase).flatMap(({ decision }, position) => (decision === 'accept' ? position : [])),
    }),
  };
}
