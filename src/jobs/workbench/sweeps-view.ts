import { InputError } from '../../errors.ts';
import type { GoldenSet } from '../../golden/schema.ts';
import type { Project } from '../../project/project.ts';
import type { SweepTable } from '../../sweep/assess-sweep.ts';
import { pastSweep, pastSweeps, type SweepEntry } from '../sweep/past-sweeps.ts';

export interface SweepView extends SweepEntry {
  table: SweepTable;
}

/** A recorded sweep under today's labels. */
export function sweepView(project: Project, set: GoldenSet, id: string): SweepView {
  const entry = pastSweeps(project).find((each) => each.id === id);
  if (!entry) throw new InputError(`No sweep has the id "${id}".`);
  const table = pastSweep(project, set, id);
  if (table) return { ...entry, table };
  throw new InputError(
    `The replies behind this sweep of ${entry.variant} are not in this store. ` +
      'Whoever ran it can hand them over with `mihenk store export`, for `mihenk store merge`.',
  );
}
