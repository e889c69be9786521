import type { Case } from '../../cases/case.ts';
import { type Evidence, scoreStages } from '../../core/evidence.ts';
import { votesOf } from '../../core/votes.ts';
import { sum } from '../../stats/descriptive.ts';
import type { CaseSubject, Suspicion } from '../../tasks/common/finding.ts';
import { subjectsOf } from '../../tasks/index.ts';
import { judge } from '../../verdict/judge.ts';
import { type Outcome, outcomeOf, sameOutcome } from '../../verdict/outcome.ts';
import { currentPairs, type Stage, type Stages } from '../../verdict/pairs.ts';
import type { Audits } from './label-findings.ts';

/** Each costs one judging of the whole comparison. In a large one a single finding weighs little, so fewer are tried. */
const mostRescored = (cases: number) => Math.max(2, Math.min(12, Math.floor(12_000 / cases)));

/** What the verdict would be if the labels that these findings doubt were turned over. */
export interface Dependence extends Outcome {
  findings: string[];
}

export interface Stakes {
  today: Outcome;
  /** By finding id: the errors a repeat by which its labels set the two variants apart. */
  byFinding: Map<string, number>;
  /** The same for all unlabelled items. */
  unlabelled: number;
  restsOn: Dependence[];
}

/** Weighs findings against a verdict's evidence. `cases` are as `relabelled` gives them. */
export function weighFindings(
  suspicions: Suspicion[],
  evidence: Evidence,
  cases: Map<string, Case>,
  audits: Audits,
): Stakes {
  const { gaps, unlabelled } = disagreements(evidence, cases);
  const stakeOf = ({ suspects }: Suspicion) =>
    sum(suspects.map((one) => gaps.get(one.case)?.get(one.id) ?? 0));
  const byFinding = new Map(suspicions.map((one) => [one.id, stakeOf(one)]));
  const moving = suspicions
    .filter(({ id }) => byFinding.get(id))
    .sort((a, b) => (byFinding.get(b.id) ?? 0) - (byFinding.get(a.id) ?? 0));

  const scored = scoreStages(evidence.stages, cases);
  const today = outcomeOf(judge(evidence.plan, scored));
  const dependence = (some: Suspicion[]): Dependence[] => {
    const changed = turnedOver(
      cases,
      some.flatMap(({ suspects }) => suspects),
      audits,
    );
    const outcome = outcomeOf(judge(evidence.plan, patched(scored, scoreStages(evidence.stages, changed))));
    return sameOutcome(today, outcome) ? [] : [{ ...outcome, findings: some.map(({ id }) => id) }];
  };
  const heaviest = moving.slice(0, mostRescored(cases.size));
  const alone = heaviest.flatMap((one) => dependence([one]));
  // A facet's findings have one cause, so the verdict may rest on them together and on none alone.
  const together = [...new Set(heaviest.flatMap(({ facet }) => facet ?? []))]
    .map((facet) => moving.filter((one) => one.facet === facet))
    .filter((some) => some.length > 1)
    .flatMap(dependence)
    .filter(
      (all) => !alone.some((one) => all.findings.includes(one.findings[0] ?? '') && sameOutcome(one, all)),
    );
  return { today, byFinding, unlabelled, restsOn: [...alone, ...together] };
}

/** By case and subject id: the share of repeats by which the two variants' decisions differ. */
function disagreements({ stages }: Evidence, cases: Map<string, Case>) {
  const gaps = new Map<string, Map<string, number>>();
  let unlabelled = 0;
  for (const { id, baseline, candidate } of currentPairs(stages)) {
    const testCase = cases.get(id);
    if (!testCase) continue;
    const [a, b] = [baseline, candidate].map(
      (side) =>
        votesOf(
          testCase,
          side.map(({ decision }) => decision),
        ).shares,
    );
    const own = new Map<string, number>();
    for (const [position, one] of subjectsOf(testCase).entries()) {
      const gap = Math.abs((a?.[position] ?? 0) - (b?.[position] ?? 0));
      if (gap > 0 && one.label) own.set(one.id, gap);
      else if (gap > 0) unlabelled += gap;
    }
    gaps.set(id, own);
  }
  return { gaps, unlabelled };
}

/** Copies of the cases that hold these subjects, with their labels turned over. */
function turnedOver(cases: Map<string, Case>, suspects: CaseSubject[], audits: Audits): Map<string, Case> {
  const changed = new Map<string, Case>();
  for (const suspect of suspects) {
    const testCase = changed.get(suspect.case) ?? cases.get(suspect.case);
    const turned = testCase && audits.get(testCase.kind)?.turnedOver(testCase, suspect);
    if (turned) changed.set(suspect.case, turned);
  }
  return changed;
}

function patched(scored: Stages, patch: Stages): Stages {
  return Object.fromEntries(
    Object.entries(scored).map(([stage, pairs]) => {
      const rescored = new Map(patch[stage as Stage]?.map((pair) => [pair.id, pair]));
      return [stage, pairs.map((pair) => rescored.get(pair.id) ?? pair)];
    }),
  );
}
