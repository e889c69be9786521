import { type Case, caseId } from '../cases/case.ts';
import { linked } from '../cases/near-duplicates.ts';
import { InputError } from '../errors.ts';
import { LIMITS, wholeNumber } from '../limits.ts';
import type { Decision } from '../tasks/common/decision.ts';
import { hasAssertions, lacksLabels, measuresOf, pickedLabels, taskOf } from '../tasks/index.ts';
import { digest } from '../text/digest.ts';
import { count } from '../text/phrases.ts';
import { hasExchangeRate } from '../verdict/measure.ts';
import type { Sides } from '../verdict/pairs.ts';
import { DEFAULT_MARGIN, isGate, type Plan, plannedRepeats, sampleSizes } from '../verdict/plan.ts';
import { joinClusters, shuffledClusters } from './clusters.ts';
import type { HintMode } from './evidence.ts';
import { firstCalls, isSameRequest, type Source, withoutHints } from './source.ts';

const PROBE_REPEATS = 5;

/** One candidate against a baseline, before anything is measured. */
export interface PlannedComparison {
  cases: Case[];
  plan: Plan;
  /** What the comparison measures. */
  main: Sides<Source>;
  /** What the plan's second stage measures. */
  second?: Sides<Source>;
  /** Default: `as-written`. */
  measured?: HintMode;
  /** Both sides answer afresh under this name, whatever is stored. */
  series?: string;
  /** The cases in the random order that `plan.sizes` counts in. */
  drawn?: Case[];
  /** The cases that the candidate's new text names. */
  named?: Set<Case>;
  /** Cases that differ only in fields that neither prompt shows, by id. */
  samePrompts?: string[][];
  rescale?: Rescale;
  /** Measured first. If it adopts the candidate, that is the answer, and this one is not measured. */
  tryFirst?: PlannedComparison;
}

/** For named scores whose scale only the results can show: the cases, on the scale that these decisions have. */
export type Rescale = (cases: Case[], decisions: Sides<Decision[]>) => Case[];

/** What is asked of a comparison. */
export interface Terms
  extends Pick<Plan, 'question' | 'require' | 'targets' | 'saving' | 'exchangeRate' | 'waived' | 'trial'> {
  /** Fixes the repeats. */
  repeats?: number;
  margin?: number;
  /** How many candidates the bar allows for. Default: those that are planned together. */
  candidates?: number;
  rescale?: Rescale;
}

/** Plans each candidate against one baseline, whose replies they share. */
export function planComparisons(
  baseline: Source,
  candidates: Source[],
  listed: Case[],
  terms: Terms,
): PlannedComparison[] {
  const samePrompts = casesWithSamePrompts(listed, [baseline, ...candidates]);
  const cases = samePrompts.length > 0 ? joinClusters(listed, samePrompts) : listed;
  const isReviewed = cases.some((testCase) => pickedLabels(testCase) > 0) && cases.some(lacksLabels);
  let clusters: Case[][] | undefined;
  const shuffled = () => (clusters ??= shuffledClusters(cases));
  const shared = { cases, samePrompts, baseline, bareBaseline: withoutHints(baseline), shuffled };
  const all = { ...terms, candidates: terms.candidates ?? candidates.length };

  // A review labels only what the question of a gain needs, and what that adopts passes every gate.
  const asksGainFirst = isReviewed && isGate(terms) && !terms.saving;
  return candidates.map((candidate) => ({
    ...planOne(shared, candidate, all),
    ...(asksGainFirst && { tryFirst: planOne(shared, candidate, { ...all, question: 'gain' }) }),
  }));
}

/** What all the candidates of one command share. */
interface Shared {
  cases: Case[];
  samePrompts: string[][];
  baseline: Source;
  bareBaseline: Source;
  /** The cases by cluster, in the random order in which a large set is asked. */
  shuffled(): Case[][];
}

function planOne(
  shared: Shared,
  candidate: Source,
  terms: Terms & { candidates: number },
): PlannedComparison {
  const { cases, baseline, shuffled, samePrompts } = shared;
  const { question, margin, waived = [] } = terms;
  const { secondStage, ...forms } = formsOf(shared, candidate, terms);
  const deterministic = baseline.deterministic === true && candidate.deterministic === true;
  const hasReview = cases.some((testCase) => taskOf(testCase).peoplesGrades || lacksLabels(testCase));
  const texts = [baseline, candidate].map((source) => source.looseFingerprint ?? source.fingerprint);
  const plan: Plan = {
    question,
    require: terms.require,
    saving: terms.saving,
    ...repeatsOf(shared, forms.main, deterministic, terms),
    margin: margin ?? DEFAULT_MARGIN,
    mayWiden: margin === undefined,
    exchangeRate: hasExchangeRate(measuresOf(cases)) ? terms.exchangeRate : undefined,
    deterministic,
    candidates: terms.candidates,
    trial: terms.trial,
    secondStage,
    targets: terms.targets,
    waived: waived.length > 0 ? waived : undefined,
    reviewId: hasReview ? digest(texts.sort()).slice(0, 10) : undefined,
  };
  return {
    cases,
    plan: withMarginOf(cases, plan),
    ...forms,
    drawn: plan.sizes && shuffled().flat(),
    samePrompts,
    rescale: terms.rescale,
  };
}

/** Unless the user set it, the margin is a share of the part of the scale that the baseline's scores keep to. */
export function withMarginOf(cases: Case[], plan: Plan): Plan {
  if (!plan.mayWiden) return plan;
  const share = Math.min(1, ...measuresOf(cases).map(({ usualShare = 1 }) => usualShare));
  return { ...plan, margin: DEFAULT_MARGIN * share };
}

/**
 * Hints hold the answers to their cases, so a gain is sought without them, while a gate starts with what ships.
 * A change to how hints are worded shows only with them in.
 */
function formsOf(
  { cases, baseline, bareBaseline }: Shared,
  candidate: Source,
  terms: Terms,
): Pick<PlannedComparison, 'main' | 'second' | 'measured'> & Pick<Plan, 'secondStage'> {
  const shipped = { baseline, candidate };
  const hints = hintsOn(baseline, cases);
  if (hintsOn(candidate, cases) !== hints) return { main: shipped, measured: 'different-policies' };
  if (hints === undefined) return { main: shipped, measured: 'as-written' };

  const bare = { baseline: bareBaseline, candidate: withoutHints(candidate) };
  if (areAlike(bare, cases)) return { main: shipped, measured: 'with-policies' };
  if (isGate(terms))
    return { main: shipped, second: bare, secondStage: 'general', measured: 'with-policies' };
  // No other question can end in a yes, which is what the second stage checks.
  const secondStage = terms.question === 'gain' ? 'shipped' : undefined;
  return { main: bare, second: shipped, secondStage, measured: 'general-rules' };
}

/** A digest of the hints that these cases would be given; undefined when there are none. */
function hintsOn({ hints }: Source, cases: Case[]): string | undefined {
  const lines = hints ? cases.map(({ query }) => hints.lineFor(query)) : [];
  return lines.some((line) => line !== null) ? digest(lines) : undefined;
}

function areAlike(sides: Sides<Source>, cases: Case[]): boolean {
  return cases.every((testCase) => isSameRequest(testCase, sides));
}

function repeatsOf(
  { cases, shuffled }: Shared,
  main: Sides<Source>,
  deterministic: boolean,
  { question, targets, repeats: asked }: Terms,
): Pick<Plan, 'repeats' | 'fixed' | 'sizes' | 'recorded'> {
  const { baseline, candidate } = main;
  // Where people are to judge the replies, their time costs more than calls, and they do the sampling.
  const isForPeople =
    cases.some((testCase) => !hasAssertions(testCase) || pickedLabels(testCase) > 0) &&
    cases.some(lacksLabels);
  const peopleReadEachReply =
    isForPeople && question !== 'probe' && cases.every((testCase) => taskOf(testCase).peoplesGrades);
  const isUnchanged = areAlike(main, cases) && baseline.parserFile === candidate.parserFile;
  const hasRecording = (baseline.recorded ?? candidate.recorded) !== undefined;

  const chosen =
    chosenRepeats([baseline, candidate], asked) ?? (isUnchanged || peopleReadEachReply ? 1 : undefined);
  const usual =
    question === 'probe'
      ? PROBE_REPEATS
      : plannedRepeats(cases.length, hasRecording ? 'no-harm' : question, deterministic);
  const fixed = chosen !== undefined || hasRecording || question === 'probe' || question === 'not-worse';
  // A single pass that has yet to be made can stop on a part of the cases too.
  const isOnePass =
    asked === undefined &&
    !isUnchanged &&
    [baseline, candidate].every(({ recorded, calls }) => recorded === 1 && calls);
  const maySample = question === 'gain' && !targets && !isForPeople && (!fixed || isOnePass);
  return {
    repeats: chosen ?? usual,
    fixed,
    sizes: maySample ? sampleSizes(shuffled().map(({ length }) => length)) : undefined,
    ...(hasRecording && { recorded: { baseline: baseline.recorded, candidate: candidate.recorded } }),
  };
}

/** The repeats that the user asked for, or that recordings dictate when nothing else is measured. */
export function chosenRepeats(variants: Source[], asked: number | undefined): number | undefined {
  if (asked !== undefined) wholeNumber('number of repeats', asked, LIMITS.repeats);
  const recorded = variants.flatMap((variant) => variant.recorded ?? []);
  if (recorded.length < variants.length) return asked;
  const files = Math.min(...recorded);
  if (asked === undefined || asked === files) return files;
  throw new InputError(
    `Recorded decisions have one repeat a file, here ${count(files, 'file')}, so they cannot give ${asked}.`,
  );
}

/** The same whenever the same requests are compared, so a comparison resumed or repeated finds its own replies. */
export function originOf(comparisons: PlannedComparison[]): string {
  const requests = (variant: Source, cases: Case[]) =>
    variant.recorded
      ? variant.fingerprint
      : cases.map((testCase) => firstCalls(variant, testCase)[0]?.request);
  return digest(
    comparisons.map(({ main, cases }) => [
      cases.map(caseId),
      requests(main.baseline, cases),
      requests(main.candidate, cases),
    ]),
  );
}

/** Cases with one query that these sources are sent alike, though their fields differ, as a row number would. */
function casesWithSamePrompts(cases: Case[], sources: Source[]): string[][] {
  const sentTo = (source: Source, testCase: Case) =>
    source
      .calls?.(testCase, 0)
      .map(({ body }) => (body.prompt ? [body.system, body.messages ?? body.prompt] : body.input)) ??
    source.signature?.(testCase);
  return linked(cases, ({ query }) => [query])
    .filter((some) => some.some(({ cluster }) => cluster === undefined || cluster !== some[0]?.cluster))
    .flatMap((some) =>
      linked(some, (testCase) => [digest(sources.map((source) => sentTo(source, testCase)))]),
    )
    .map((some) => some.map(caseId));
}
