import { type Case, caseId, type GoldenSet } from '../../cases/case.ts';
import { type Evidence, scoreStages } from '../../core/evidence.ts';
import { openIn } from '../../core/pairs.ts';
import { turnText } from '../../models/model.ts';
import { casesToday, type StoredVerdict } from '../../project/past-verdicts.ts';
import type { Project } from '../../project/project.ts';
import { sum } from '../../stats/descriptive.ts';
import { inDrawnOrder } from '../../stats/random.ts';
import { type Answer, outputOf } from '../../tasks/answer/case.ts';
import { areClasses } from '../../tasks/answer/review.ts';
import { type Asked, namedValues } from '../../tasks/common/review.ts';
import { pickedLabels, taskOf } from '../../tasks/index.ts';
import { nextNeed } from '../../verdict/assess.ts';
import { checkScorer, isCheckable, type Review } from '../../verdict/grades.ts';
import { judge, scorersClaim } from '../../verdict/judge.ts';
import { currentPairs, SIDES } from '../../verdict/pairs.ts';
import { remembered } from '../../verdict/remembered.ts';
import { lotsOf } from '../../verdict/unlabelled.ts';

/** One thing to say yes or no to. Nothing in it tells which variant gave it, or what the scorer thought. */
export interface ReviewQuestion extends Asked {
  case: string;
  query: string;
  /** The case's fields and earlier turns. */
  context?: string;
}

export interface ReviewState extends Pick<Review, 'answered' | 'outcome'> {
  /** The id of the verdict that is reviewed. */
  verdict: string;
  baseline: string;
  candidate: string;
  /** Whether the answers decide the comparison, or check its scorer. */
  purpose: 'differences' | 'scorer';
  /** What is needed next. Empty when nothing is. */
  questions: ReviewQuestion[];
  /** The most that may still be asked, with those. The verdict is often settled long before. */
  most: number;
  /** The comparison needs more replies before anyone is asked more. */
  needsCalls: boolean;
}

/**
 * What a stored comparison needs from people next: one lot of a scorer's replies, or lots of differences until there are `atLeast` questions.
 * It calls no model.
 */
export function reviewState(
  project: Project,
  set: GoldenSet,
  { entry, evidence }: StoredVerdict,
  atLeast = 1,
): ReviewState {
  const { plan, stages } = evidence;
  const cases = casesToday(project, set, evidence);
  const scored = scoreStages(stages, cases);
  const pairs = currentPairs(scored);
  const { needsLabels, review } = judge(plan, scored);
  const purpose = isCheckable(pairs) ? 'scorer' : 'differences';
  const needsCalls = pairs.length > 0 && nextNeed(plan, scored) !== undefined;

  // Each lot is a list of cases' ids with the things to ask of them.
  let lots: [id: string, things: string[]][][] = [];
  if (purpose === 'scorer') {
    lots = checkScorer(plan, pairs, scorersClaim(plan, scored)).lots.map((lot) =>
      lot.map((pair) => [
        pair.id,
        SIDES.flatMap((side) => (pair[side].good === undefined ? pair[side].text : [])),
      ]),
    );
  } else if (needsLabels) {
    const decided =
      needsLabels === 'main'
        ? [...currentPairs(stages), ...(stages.target ?? [])]
        : (stages[needsLabels] ?? []);
    const open = new Map<string, string[]>();
    for (const pair of decided)
      open.set(pair.id, [...(open.get(pair.id) ?? []), ...openIn(cases.get(pair.id), pair)]);
    lots = lotsOf(plan, needsLabels === 'main' ? pairs : (scored[needsLabels] ?? [])).map((lot) =>
      lot.map(({ id }) => [id, open.get(id) ?? []]),
    );
  }

  const asked = new Map<string, Set<string>>();
  const size = () => sum([...asked.values()].map((things) => things.size));
  let due: [string, string[]][] | undefined;
  for (const lot of lots) {
    for (const [id, things] of lot) asked.set(id, new Set([...(asked.get(id) ?? []), ...things]));
    if (!due && size() >= (purpose === 'scorer' ? 1 : atLeast))
      due = [...asked].map(([id, things]) => [id, [...things]]);
  }
  due ??= [...asked].map(([id, things]) => [id, [...things]]);
  const isClass = purpose === 'differences' && hasClassReplies(evidence);
  // The lots' own order would give the scorer's opinion away.
  const questions = inDrawnOrder(due, ([id]) => `shown ${id}`).flatMap(([id, things]) =>
    questionsOn(cases.get(id) as Case, things, isClass),
  );
  return {
    verdict: entry.id,
    baseline: entry.baseline.name,
    candidate: entry.candidate.name,
    purpose,
    needsCalls,
    questions: needsCalls ? [] : questions,
    most: size(),
    answered: purpose === 'scorer' ? (review?.answered ?? 0) : sum([...cases.values()].map(pickedLabels)),
    outcome: review?.outcome ?? (questions.length > 0 || needsCalls ? 'open' : 'confirmed'),
  };
}

function questionsOn(testCase: Case, things: string[], isClass: boolean): ReviewQuestion[] {
  const { query, fields, messages = [] } = testCase;
  const turns = messages.length > 1 ? messages.map((turn) => `${turn.role}: ${turnText(turn)}`) : [];
  const shared = {
    case: caseId(testCase),
    query,
    context: [...namedValues(fields), ...turns].join('\n') || undefined,
  };
  const asked = taskOf(testCase).review?.questions(testCase, things, isClass) ?? [];
  return asked.map((question) => ({ ...shared, ...question }));
}

/** Each case's distinct replies in any stage. */
export const outputsIn = remembered(({ stages }: Evidence): { case: string; output: string }[] => {
  const byCase = new Map<string, Set<string>>();
  for (const pair of Object.values(stages).flat()) {
    const outputs = SIDES.flatMap((side) => pair[side]).flatMap(({ decision }) =>
      decision.kind === 'answer' ? outputOf(decision as Answer) : [],
    );
    byCase.set(pair.id, new Set([...(byCase.get(pair.id) ?? []), ...outputs]));
  }
  return [...byCase].flatMap(([id, outputs]) => [...outputs].map((output) => ({ case: id, output })));
});

export const hasClassReplies = remembered((evidence: Evidence): boolean =>
  areClasses(outputsIn(evidence).map(({ output }) => output)),
);
