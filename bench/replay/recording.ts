import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import Papa from 'papaparse';
import type { Case } from '../../src/cases/case.ts';
import { shuffledClusters } from '../../src/core/clusters.ts';
import { mean } from '../../src/stats/descriptive.ts';
import { type Random, shuffled } from '../../src/stats/random.ts';

/** A file of real results: for each variant and case, the score of every recorded run. */
export interface Recording {
  name: string;
  /** The highest score that there is. */
  top: number;
  cases: Case[];
  runs: Map<string, Map<string, number[]>>;
}

type Row = Record<
  'variant' | 'system' | 'case' | 'score' | 'human' | 'cluster' | 'slice' | 'expected',
  string | undefined
>;

/** Reads a table of `variant`, `case` and `score`. A `slice`, or else the `expected` class, is the case's slice. */
export function readRecording(path: string): Recording {
  const { data } = Papa.parse<Row>(readFileSync(path, 'utf8'), { header: true, skipEmptyLines: true });
  const runs: Recording['runs'] = new Map();
  const rows = new Map<string, Row>();
  let top = 0;
  for (const row of data) {
    const [variant = '', id = '', score] = [
      row.variant ?? row.system,
      row.case,
      Number(row.score ?? row.human),
    ];
    const byCase = runs.get(variant) ?? new Map<string, number[]>();
    runs.set(variant, byCase.set(id, [...(byCase.get(id) ?? []), score]));
    rows.set(id, row);
    top = Math.max(top, score);
  }
  const cases = [...rows]
    .filter(([id]) => [...runs.values()].every((byCase) => byCase.has(id)))
    .map(([id, { cluster, expected, slice = expected }], serial): Case => {
      const slices = slice ? [slice] : [];
      return { kind: 'replay', serial, query: id, standing: 'train', cluster, slices, fields: { top } };
    });
  return { name: basename(path, '.csv'), top, cases, runs };
}

/** A variant's true mean on these cases, as a share of the top score. */
export function trueMean({ runs, top }: Recording, variant: string, cases: Case[]): number {
  return mean(cases.map(({ query }) => mean(runs.get(variant)?.get(query) ?? []))) / top;
}

/** About `size` cases, in whole clusters, under new ids so that the product's own order is new too. */
export function drawCases({ cases }: Recording, size: number, random: Random): Case[] {
  const drawn: Case[] = [];
  const salt = Math.floor(random() * 1e9);
  for (const cluster of shuffled(shuffledClusters(cases), random)) {
    if (drawn.length < size) drawn.push(...cluster.map((each) => ({ ...each, id: `${salt} ${each.query}` })));
  }
  return drawn;
}
