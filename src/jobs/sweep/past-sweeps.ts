import type { GoldenSet } from '../../golden/schema.ts';
import { readLedger } from '../../project/ledger.ts';
import type { Project } from '../../project/project.ts';
import { withTodaysLabels } from '../../score/past.ts';
import { assessSweep, type SweepTable } from '../../sweep/assess-sweep.ts';
import type { SweepRecord } from '../../sweep/record.ts';
import { fromStore } from '../past-verdicts.ts';

export interface SweepEntry {
  id: string;
  at: string;
  variant: string;
}

/** The recorded sweeps, oldest first. One that was run again stands at its latest place. */
export function pastSweeps({ ledgerPath }: Project): SweepEntry[] {
  const entries = readLedger(ledgerPath, 'sweep').map(({ replies, at, variant }) => ({
    id: replies,
    at,
    variant,
  }));
  return entries.filter((entry) => entries.findLast(({ id }) => id === entry.id) === entry);
}

/** A recorded sweep under today's labels; undefined when its replies are not in this store. */
export function pastSweep(project: Project, set: GoldenSet, id: string): SweepTable | undefined {
  const record = fromStore(project, (store) => store.records.get<SweepRecord>(id));
  if (!record) return undefined;
  const positions = new Map(record.cases.map((asked, index) => [asked.id, index]));
  const usedOn = (name: string) => record.rows.flatMap(({ used }) => used[positions.get(name) ?? -1] ?? []);
  return assessSweep(record, withTodaysLabels(record.cases, set, usedOn));
}
