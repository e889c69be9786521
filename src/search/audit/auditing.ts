import { opposite } from '../../tasks/common/assertions.ts';
import type { Auditing } from '../../tasks/common/audit.ts';
import type { SelectCase } from '../case.ts';
import { applyEdit, type Edit } from '../label/edit.ts';
import { caseDigest } from '../label/question.ts';
import { restore, type Snapshot, snapshotOf } from '../label/snapshot.ts';
import { selectSuspicions } from './contradicted.ts';
import { disputeIn } from './dispute.ts';
import { labelFindings } from './label-findings.ts';

export const selectAuditing: Auditing<SelectCase> = {
  contradictions: selectSuspicions,
  labelFindings,
  dispute: disputeIn,
  turnedOver(testCase, { id, label }) {
    if (!label) return undefined;
    const candidates = testCase.candidates.map((item) =>
      item.id === id ? { ...item, label: opposite(label) } : item,
    );
    return { ...testCase, candidates };
  },
  editor: (testCase) => ({
    digest: () => caseDigest(testCase),
    apply: (edit: Edit, stamp) => applyEdit(testCase, edit, stamp),
    snapshot: () => snapshotOf(testCase),
    restore: (snapshot: Snapshot) => restore(testCase, snapshot),
  }),
};
