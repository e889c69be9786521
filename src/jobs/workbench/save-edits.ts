import { applyEdit, type Edit } from '../../golden/label/edit.ts';
import { caseDigest, questionOf } from '../../golden/label/question.ts';
import { snapshotOf } from '../../golden/label/snapshot.ts';
import type { Project } from '../../project/project.ts';
import { changeSet, findSelectCase, type Saved } from '../labelling/questions.ts';
import { stampOf } from '../labelling/stamp.ts';

/** An edit, with the digest of the labels that it was made on. */
export interface CaseEdit {
  case: string;
  digest: string;
  edit: Edit;
}

/** Like `saveEdit`, for several cases in one write: a large set takes longer to write than a term to label. */
export function saveEdits(project: Project, edits: CaseEdit[], by: string | undefined): Promise<Saved[]> {
  const stamp = stampOf(project.dir, { by });
  return changeSet(project, (set) =>
    edits.map(({ case: id, digest, edit }): Saved => {
      const found = findSelectCase(set, id);
      if (digest !== caseDigest(found)) return { saved: false, question: questionOf(found) };
      const snapshot = snapshotOf(found);
      applyEdit(found, edit, stamp);
      return {
        saved: true,
        question: questionOf(found),
        undo: { case: id, digest: caseDigest(found), snapshot },
      };
    }),
  );
}
