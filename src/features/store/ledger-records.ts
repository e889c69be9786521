import type { ReplyKey } from '../../calls/stored-reply.ts';
import type { Evidence } from '../../core/evidence.ts';
import { readLedger } from '../../project/ledger.ts';
import type { Project } from '../../project/project.ts';
import type { SweepRecord } from '../sweep/record.ts';

export type LedgerRecord = Evidence | SweepRecord;

/** The ids of the records behind the ledger's verdicts and sweeps. */
export function recordIds({ ledgerPath }: Project): string[] {
  const entries = [...readLedger(ledgerPath, 'verdict'), ...readLedger(ledgerPath, 'sweep')];
  return [...new Set(entries.map(({ replies }) => replies))];
}

export function keysIn(record: LedgerRecord): ReplyKey[] {
  const used =
    'rows' in record
      ? record.rows.flatMap((row) => row.used.flat())
      : Object.values(record.stages).flatMap((pairs) =>
          pairs.flatMap((pair) => [...pair.baseline, ...pair.candidate]),
        );
  return used.flatMap(({ replies }) => replies);
}

export function withoutCases(record: LedgerRecord, ids: Set<string>): LedgerRecord {
  const stays = ({ id }: { id: string }) => !ids.has(id);
  const cases = record.cases.filter(stays);
  if ('rows' in record) {
    const kept = record.cases.map(stays);
    return {
      ...record,
      cases,
      rows: record.rows.map((row) => ({ ...row, used: row.used.filter((_, at) => kept[at]) })),
    };
  }
  const stages = Object.entries(record.stages).map(([stage, pairs]) => [stage, pairs.filter(stays)]);
  return { ...record, cases, stages: Object.fromEntries(stages) };
}
