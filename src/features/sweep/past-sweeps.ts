import type { GoldenSet } from '../../cases/case.ts';
import { withTodaysLabels } from '../../core/evidence.ts';
import { InputError } from '../../errors.ts';
import { readLedger } from '../../project/ledger.ts';
import { skippedCases } from '../../project/load-variant.ts';
import { fromStore } from '../../project/past-verdicts.ts';
import type { Project } from '../../project/project.ts';
import type { SweepRecord } from './record.ts';
import { type SweepTable, scoreSweep } from './table.ts';

export interface SweepEntry {
  id: string;
  at: string;
  order: number;
  variant: string;
  swept?: Record<string, number[]>;
}

/** The recorded sweeps, oldest first. One that was run again stands at its latest place. */
export function pastSweeps({ ledgerPath }: Project): SweepEntry[] {
  const entries = readLedger(ledgerPath, 'sweep').map(({ replies, at, order, variant, swept }) => ({
    id: replies,
    at,
    order,
    variant,
    swept,
  }));
  return entries.filter((entry) => entries.findLast(({ id }) => id === entry.id) === entry);
}

/** A recorded sweep under today's labels; undefined when its replies are not in this store. */
function pastSweep(project: Project, set: GoldenSet, id: string): SweepTable | undefined {
  const record = fromStore(project, (store) => store.records.get<SweepRecord>(id));
  if (!record) return undefined;
  const positions = new Map(record.cases.map((asked, index) => [asked.id, index]));
  const repeatsOn = (name: string) =>
    record.rows.flatMap(({ used }) => used[positions.get(name) ?? -1] ?? []);
  return scoreSweep(record, withTodaysLabels(record.cases, set, repeatsOn), skippedCases(set));
}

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
