import { type Case, caseId, casesById } from '../../cases/case.ts';
import { clip } from '../../text/phrases.ts';
import type { Both, Disagree, Merging } from '../common/merge.ts';
import { mergeKeys, mergeList, mergeValue, partOf } from '../common/three-way.ts';
import type { AnswerCase, Check } from './case.ts';
import { checkHeader } from './check-columns.ts';
import { agree, identifyAnswers } from './import-merge.ts';

export const answerMerging: Merging<AnswerCase> = { namedAsOurs, mergeOwnKeys: mergeChecks };

/** A case gets a new id if ours has given that id to another input, or if an import only numbered it. */
function namedAsOurs(added: AnswerCase[], ours: Case[]): AnswerCase[] {
  const byId = casesById(ours);
  const unnamed = added.map((each) => {
    const rival = byId.get(caseId(each));
    const taken = rival && (rival.query !== each.query || !agree(rival, each));
    return taken || / #\d+$/.test(each.id ?? '') ? { ...each, id: undefined } : each;
  });
  return identifyAnswers(unnamed, ours);
}

/** Checks merge kind by kind, as an import replaces them. */
function mergeChecks(versions: Both<AnswerCase>, disagree: Disagree): Partial<AnswerCase> {
  const kinds = new Set(
    [...versions.ours.checks, ...versions.theirs.checks].map((check) => checkHeader(check)),
  );
  const said = (checks: Check[]) => checks.map(({ value }) => value).join(', ') || 'none';
  const checks = [...kinds].flatMap((kind) => {
    const own = partOf(versions, (each) => each.checks.filter((check) => checkHeader(check) === kind));
    return mergeValue(own, (ours, theirs) => own[disagree(kind, said(ours), said(theirs))]) ?? [];
  });
  const grades = mergeList(
    partOf(versions, (each) => each.grades),
    ({ output }) => output,
    (grade) =>
      grade.ours.label === grade.theirs.label
        ? grade.ours
        : grade[disagree(`the reply "${clip(grade.ours.output, 40)}"`, grade.ours.label, grade.theirs.label)],
  );
  return {
    checks,
    grades: grades.length > 0 ? grades : undefined,
    fields:
      (versions.ours.fields ?? versions.theirs.fields) && mergeKeys(partOf(versions, ({ fields }) => fields)),
  };
}
