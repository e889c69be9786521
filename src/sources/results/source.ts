import { type Case, caseId } from '../../cases/case.ts';
import { duplicateCases } from '../../cases/near-duplicates.ts';
import { joinClusters } from '../../core/clusters.ts';
import type { Source } from '../../core/source.ts';
import { sum } from '../../stats/descriptive.ts';
import { missing } from '../../tasks/common/decision.ts';
import type { ScoreScale } from '../../tasks/scored/scale.ts';
import { casesOf, outputTask, withScores } from '../../tasks/scored/task.ts';
import { grouped } from '../../text/phrases.ts';
import { type PairedCase, pairCases, type Side, withLackingRepeats } from './pairing.ts';
import type { Result } from './result.ts';

/** Files of results as the loop takes them: the cases that they share, and a source for each side. */
export function resultSources(sides: Side[], scale: ScoreScale): { cases: Case[]; sources: Source[] } {
  // A named score may be given to some cases only.
  const isScored = ({ tries }: PairedCase) =>
    tries.some((own) => own.some(({ scores, failed }) => failed || scale.label in scores));
  const paired = withLackingRepeats(sides, pairCases(sides).filter(isScored));
  const cases = paired.map(
    ({ id, input, context, slices, cluster }, serial): Case => ({
      kind: outputTask.kind,
      serial,
      id,
      query: input,
      fields: context === undefined ? undefined : { context },
      standing: 'train',
      slices,
      cluster,
    }),
  );
  // Ids that look alike say nothing of their inputs.
  const duplicates = duplicateCases(cases.filter(({ serial }) => paired[serial]?.hasInput));
  const clustered = joinClusters(
    cases,
    duplicates.map((some) => some.map(caseId)),
  );
  return {
    cases: casesOf(withScores(outputTask, [scale]), clustered),
    sources: sides.map((side, at) =>
      sourceOf(
        side,
        paired.map(({ tries }) => tries[at] ?? []),
        scale,
      ),
    ),
  };
}

/** `rows` are the side's tries, by the serial of their case. */
function sourceOf(side: Side, rows: Result[][], { name, label }: ScoreScale): Source {
  const scoreOf = ({ scores, failed }: Result) => (failed ? undefined : scores[label]);
  const scores = rows.map((row) => row.flatMap((result) => scoreOf(result) ?? []));
  const resultOf = ({ serial }: Case, repeat: number) => rows[serial]?.[repeat] as Result;
  const notes = [...(side.notes ?? []), ...promptfooMean(side, label, rows.flat().length, scores.flat())];
  return {
    name: side.name,
    description: side.tool,
    fingerprint: side.name,
    signature: (testCase) => `${side.name} ${testCase.serial}`,
    warnings: notes.map((note) => `${side.name}: ${note}`),
    recorded: scores.reduce((most, { length }) => Math.max(most, length), 1),
    repeatsOn: ({ serial }) => rows[serial]?.length ?? 0,
    spentOn: resultOf,
    decide(testCase, repeat) {
      const result = resultOf(testCase, repeat);
      const score = scoreOf(result);
      if (score === undefined) return missing(result.failed ?? 'it has no such score');
      return { kind: outputTask.kind, text: result.output, scores: { [name]: score } };
    },
  };
}

/** Its own report would otherwise seem to disagree with ours. */
function promptfooMean({ tool }: Side, score: string, calls: number, scores: number[]): string[] {
  if (tool !== 'promptfoo' || !['pass', 'score'].includes(score) || scores.length === calls) return [];
  return [
    `promptfoo counts a call with no score as 0, which gives a mean of ${grouped(sum(scores) / calls, 3)}.`,
  ];
}
