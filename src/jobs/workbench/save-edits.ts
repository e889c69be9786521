import { applyEdit, type Edit } from '../../golden/label/edit.ts';
import type { Project } from '../../project/project.ts';
import { changeCases, type Saved } from '../labelling/questions.ts';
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
  return changeCases(
    project,
    edits.map(({ edit, ...read }) => ({ ...read, change: (found) => applyEdit(found, edit, stamp) })),
  );
}
