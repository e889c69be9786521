import type { Session } from '../calls/session.ts';
import { caseId } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { isUnusable } from '../tasks/common/decision.ts';
import { clip } from '../text/phrases.ts';
import { isPaired } from '../verdict/missing.ts';
import { currentPairs, SIDES, type Sides } from '../verdict/pairs.ts';
import type { HoldoutAnswer } from '../verdict/verdict.ts';
import { type Judged, judgeEvidence } from './comparison.ts';
import { askedCase, type Evidence, type VariantRecord, variantRecord } from './evidence.ts';
import { type Measured, runComparisons } from './loop.ts';
import type { PlannedComparison } from './plan.ts';
import { factsOf } from './repeats.ts';

/** Measures and judges each comparison. Prompts, the user's code, recordings and files of results all come this way. */
export async function compareSources(
  session: Session,
  comparisons: PlannedComparison[],
  holdoutOn: (sides: Sides<VariantRecord>) => HoldoutAnswer | undefined = () => undefined,
): Promise<Judged[]> {
  // Comparisons share their rounds so that their calls take turns, and their scores have one scale.
  // Where neither applies, one at a time needs less memory.
  const shareRounds = comparisons.some(
    ({ main, rescale }) => rescale ?? SIDES.some((side) => main[side].modelRef),
  );
  const judged: Judged[] = [];
  for (const together of shareRounds ? [comparisons] : comparisons.map((each) => [each])) {
    for (const measured of await runComparisons(session, together)) {
      const evidence = await evidenceOf(session, measured);
      requireResults(evidence);
      const result = judgeEvidence(evidence, measured.cases, holdoutOn(evidence), measured.scored);
      if (result.comparison.met) requireUsable(evidence);
      judged.push(result);
    }
  }
  return judged;
}

/** What was measured, in the form that is stored. */
async function evidenceOf(session: Session, { planned, plan, decided }: Measured): Promise<Evidence> {
  const { main, cases, measured = 'as-written', samePrompts = [] } = planned;
  const pairs = currentPairs(decided);
  const sideOf = async (side: keyof Sides<unknown>) => {
    const rows = pairs.filter(isPaired).map((pair) => pair[side]);
    const facts = await factsOf(session, main[side], rows);
    return { ...variantRecord(main[side]), source: main[side].description, facts };
  };
  const asked = new Set(pairs.map(({ id }) => id));
  const warningsOf = (side: keyof Sides<unknown>) => {
    const { warnings: before = [], warningsOn } = main[side];
    const after = warningsOn?.(pairs.flatMap((pair) => pair[side].map(({ decision }) => decision)));
    return [...before, ...(after ?? [])];
  };
  const warnings = [...new Set(SIDES.flatMap(warningsOf))];
  return {
    baseline: await sideOf('baseline'),
    candidate: await sideOf('candidate'),
    plan,
    measured,
    cases: cases.filter((testCase) => asked.has(caseId(testCase))).map(askedCase),
    stages: decided,
    ...(samePrompts.length > 0 && { samePrompts }),
    ...(warnings.length > 0 && { warnings }),
  };
}

function requireResults({ baseline, candidate, stages }: Evidence): void {
  const pairs = currentPairs(stages);
  if (pairs.some(isPaired)) return;
  const [first] = pairs.flatMap(({ missing }) => SIDES.flatMap((side) => missing?.[side] ?? []));
  const cause = first ? ` The first is missing because ${clip(first.detail, 200)}` : '';
  throw new InputError(`No case has a score in both ${baseline.name} and ${candidate.name}.${cause}`);
}

/** Two variants that never give a usable reply do not differ, but that must pass no gate. */
function requireUsable({ baseline, candidate, stages }: Evidence): void {
  const repeats = currentPairs(stages).flatMap((pair) => [...pair.baseline, ...pair.candidate]);
  const unusable = repeats.map(({ decision }) => decision).filter(isUnusable);
  const [first] = unusable;
  if (!first || unusable.length < repeats.length) return;
  throw new InputError(
    `No reply of ${baseline.name} or ${candidate.name} is usable, so there is nothing to compare. The first is ${first.reason}: ${clip(first.detail, 200)}`,
  );
}
