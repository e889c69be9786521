import { resolve } from 'node:path';
import { InputError } from '../errors.ts';
import { shownPath } from '../files/read-text.ts';
import { caseId } from '../golden/cases.ts';
import type { Case, Label } from '../golden/schema.ts';
import { readJudgments } from '../golden/table/judgments.ts';
import { digest } from '../text/digest.ts';
import { count, examples } from '../text/phrases.ts';
import type { Decision } from './decision.ts';
import type { VariantFiles } from './files.ts';
import { listOf } from './settings.ts';

/** One file of recorded decisions: one repeat. */
export interface Recording {
  digest: string;
  /** Fails unless the file decides every labelled pair of these cases. */
  decide(cases: Case[]): Decision[];
}

/** `queries` are the set's own spellings, which the files' are matched to. */
export function readRecordings(
  { name, dir, settings }: VariantFiles,
  queries: string[],
): Promise<Recording[]> {
  const read = async (path: string): Promise<Recording> => {
    const file = shownPath(path);
    const { acceptFrom, encoding } = settings;
    const judgments = await readJudgments(path, { acceptFrom, encoding, queries });
    const byQuery = new Map<string, Map<string, Label | undefined>>();
    for (const { query, id, label } of judgments) {
      byQuery.set(query, (byQuery.get(query) ?? new Map()).set(id, label));
    }

    const decide = (cases: Case[]): Decision[] => {
      const lacking: string[] = [];
      const decisions = cases.map((found): Decision => {
        if (found.kind !== 'select') {
          throw new InputError(`"${name}" holds recorded decisions, which cannot answer "${found.query}".`);
        }
        const labels = byQuery.get(caseId(found)) ?? byQuery.get(found.query);
        const accept: number[] = [];
        for (const [position, { id, label }] of found.candidates.entries()) {
          const decided = labels?.get(id);
          if (decided === 'accept') accept.push(position);
          if (label && !decided) lacking.push(`${found.query} / ${id}`);
        }
        return { kind: 'select', accept };
      });
      if (lacking.length === 0 || settings.missing === 'reject') return decisions;
      throw new InputError(
        `no decision for ${count(lacking.length, 'labelled pair')}: ${examples(lacking)}. ` +
          `If the file lists only what was accepted, give "${name}" the setting "missing: reject".`,
        { file },
      );
    };
    return { digest: digest(judgments.map(({ query, id, label }) => [query, id, label])), decide };
  };
  return Promise.all(listOf(settings.decisions).map((path) => read(resolve(dir, path))));
}
