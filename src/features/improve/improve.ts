import { createPatch } from 'diff';
import type { Case, GoldenSet } from '../../cases/case.ts';
import { shuffledClusters } from '../../core/clusters.ts';
import type { Comparison, ComparisonInContext } from '../../core/comparison.ts';
import { plannedOrders } from '../../core/loop.ts';
import { affords, callsNeeded } from '../../core/orders.ts';
import { planComparisons } from '../../core/plan.ts';
import { InputError } from '../../errors.ts';
import { wholeNumber } from '../../limits.ts';
import {
  editedSince,
  loadVariant,
  measurableCases,
  suggestSplit,
  variantFrom,
} from '../../project/load-variant.ts';
import { pastVerdicts } from '../../project/past-verdicts.ts';
import { withSettings } from '../../project/plan.ts';
import type { Project } from '../../project/project.ts';
import { openProject, readSet, setForVerdict } from '../../project/project.ts';
import type { CallOptions, DryRun, Spending } from '../../project/session.ts';
import { estimateOrders, spendingOf, withSession } from '../../project/session.ts';
import { guardVariant, variantFiles } from '../../project/variants.ts';
import type { VariantFiles } from '../../sources/variant/files.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import { digest } from '../../text/digest.ts';
import { count, grouped } from '../../text/phrases.ts';
import { termKey } from '../../text/term.ts';
import { addRule, edited, type PromptEdit, templateOf } from './edits.ts';
import type { Tried } from './find-edits.ts';
import { MOST_RACED, searchEdits } from './find-edits.ts';
import { loadProposer } from './proposer.ts';
import { freeName, saveVariant } from './save.ts';
import { judgeFinalist } from './trial.ts';

/** With fewer, no gain could be shown on the half that judges. */
const FEWEST_CLUSTERS = 16;
/** Under a call limit, the search leaves this share for the verdict, if that needs as much. */
const KEPT_TO_JUDGE = 0.5;

export interface ImproveOptions extends CallOptions {
  variant: string;
  /** Writes rules from the errors: a model, a module's path, or a variant whose model, module or command is used. */
  proposer?: string;
  /** The search and the verdict are sized to fit. */
  maxCalls?: number;
  /** Told of each stage as it begins. */
  onStep?(text: string): void;
}

export interface Improvement extends Spending {
  verdict: Comparison['verdict'];
  /** Whether an edit was adopted. */
  met: boolean;
  reason: Comparison['reason'] | 'no-edit-helps' | 'out-of-calls';
  baseline: string;
  /** On `adopt`: the new variant, and its prompt's path from the project's folder. Otherwise null. */
  variant: string | null;
  prompt: string | null;
  /** The path of its examples, if it has new ones. */
  examples?: string;
  /** The finalist's, and what they do to the prompt. */
  edits: PromptEdit[];
  diff: string;
  tried: Tried[];
  /** The train cases that edits were proposed and raced on, and those that are kept to judge. */
  cases: { proposing: number; judging: number };
  /** `maxCalls` cut the finalist's comparison short. */
  shortOfCalls?: boolean;
  /** The finalist against the baseline, on the judging cases. */
  comparison?: ComparisonInContext;
}

/**
 * Looks for small edits to a variant's prompt on one half of the train cases, and judges the best on the other.
 * Only on `adopt` does it write a new prompt and variant.
 *
 * @example
 * const { verdict, variant } = await improve({ variant: 'baseline', maxCalls: 1000 });
 */
export async function improve(options: ImproveOptions): Promise<Improvement> {
  const { project, set, most, baseline, proposing, judging, proposer, variantOf } = await prepare(options);
  const { files } = baseline;
  return withSession(project, options, digest(['improve', baseline.fingerprint]), async (session) => {
    const oneRepeat = callsNeeded(session, [{ source: baseline, cases: judging, repeats: 1 }]);
    const perReply = oneRepeat / judging.length;
    const kept = Math.min(KEPT_TO_JUDGE * most, 4 * oneRepeat);
    if (most < 64 * perReply)
      throw new InputError(
        `${count(most, 'call')} could not show a gain. Allow at least ${grouped(64 * perReply)}, and a few hundred if you can.`,
      );
    const search = await searchEdits({
      project,
      set,
      session,
      baseline,
      proposer,
      variantOf,
      onStep: options.onStep,
      cases: proposing,
      replies: (most - kept) / perReply,
      affords: (orders) => affords(session, orders, kept),
    });

    const { edits, tried, changed } = search;
    const [before = '', after = ''] = [files, changed].map((each) => each[templateOf(files)]?.text);
    const found = {
      baseline: baseline.name,
      variant: null,
      prompt: null,
      edits,
      tried,
      diff:
        before === after ? '' : createPatch('', before, after, '', '', { context: 1 }).replace(/^[^@]*/, ''),
      cases: { proposing: proposing.length, judging: judging.length },
    };
    if (edits.length === 0) {
      const reason = search.wasCutShort ? 'out-of-calls' : 'no-edit-helps';
      return { verdict: 'not-shown', met: false, reason, ...found, ...spendingOf(session) };
    }

    await guardVariant(project, set, changed);
    const twin = await twinOf(project, set, await variantOf(changed));
    const finalist = await variantOf(changed, twin);
    // With policies, a gain must also pass the gate with them in, at two repeats.
    const affordable = Math.floor(session.limit.left() / perReply / (baseline.hints ? 6 : 2));
    const cases = judging.slice(0, Math.max(1, affordable));
    options.onStep?.(`Judging the finalist on ${count(cases.length, 'case')} that the search never saw.`);
    const { comparison, wasCutShort } = await judgeFinalist(
      { project, set, session },
      { baseline, candidate: finalist },
      cases,
    );

    const { settings } = twin ? variantFiles(project, twin) : files;
    const saved =
      comparison.met &&
      (twin
        ? { prompt: settings[templateOf(files)] ?? null, examples: settings.examples }
        : await saveVariant(project, files, finalist.files));
    return {
      verdict: comparison.verdict,
      met: comparison.met,
      // Here only the call limit can leave a check pending.
      reason: comparison.reason === 'checks-pending' ? 'out-of-calls' : comparison.reason,
      ...found,
      ...(saved && { variant: finalist.name, ...saved }),
      comparison,
      shortOfCalls: wasCutShort || cases.length < judging.length,
      ...spendingOf(session),
    };
  });
}

/**
 * About the calls, tokens and price of an `improve` that finds a finalist.
 *
 * @example
 * const { calls, cost } = await estimateImprove({ variant: 'baseline' });
 */
export async function estimateImprove(options: ImproveOptions): Promise<DryRun> {
  const { project, most, baseline, proposing, judging, variantOf } = await prepare(options);
  const standIns = await Promise.all(
    [1, 2, 3].map((each) =>
      variantOf(edited(baseline.files, [addRule(`Rule ${each}.`)], []) as VariantFiles),
    ),
  );
  const planned = planComparisons(
    baseline,
    standIns.slice(0, 1),
    judging,
    withSettings(project, { question: 'gain' }),
  );
  const raced = [baseline, ...standIns].map((variant) => ({
    source: variant.withHints(undefined),
    cases: proposing.slice(0, MOST_RACED),
    repeats: 1,
  }));
  return withSession(project, options, '', (session) =>
    estimateOrders(
      session,
      [...raced, ...plannedOrders(session, planned)],
      [
        'This is for three edits and the planned verdict. A clear gain or none takes fewer calls, and a close one up to four times as many. Examples add tokens.',
        ...(baseline.hints
          ? [
              'A gain is then checked with the policies in, which takes about as many calls again as the verdict.',
            ]
          : []),
        ...(Number.isFinite(most) ? [`It will keep to ${count(most, 'call')}.`] : []),
      ],
    ),
  );
}

async function prepare(options: ImproveOptions) {
  const project = openProject(options);
  const set = setForVerdict(project, readSet(project));
  const most =
    options.maxCalls === undefined
      ? Number.POSITIVE_INFINITY
      : wholeNumber('call limit', options.maxCalls, 1e9);
  const baseline = await loadVariant(project, set, options.variant, options);
  const { files } = baseline;
  if (!files.settings.model || files.fromRevision)
    throw new InputError(
      `"${baseline.name}" has no prompt to edit here. Name a variant of mihenk.yaml that has a "model".`,
    );
  suggestSplit(project, set, options);
  const proposer =
    options.proposer === undefined ? undefined : await loadProposer(project, options.proposer, files);
  const free = freeName(project, files);
  const variantOf = (changed: VariantFiles, name = free) =>
    variantFrom(project, set, { ...changed, name }, baseline.modelRef);
  return { project, set, most, baseline, proposer, variantOf, ...halvesOf(measurableCases(set).cases) };
}

/** A cluster's half follows from its first case's query alone, so no case changes sides as the set grows. */
function halvesOf(cases: Case[]): Record<'proposing' | 'judging', Case[]> {
  const clusters = shuffledClusters(cases);
  const proposes = ([first]: Case[]) =>
    digest(['improve', termKey(first?.query ?? '')]).charCodeAt(0) % 2 === 0;
  const [proposing = [], judging = []] = [true, false].map((side) =>
    clusters.filter((cluster) => proposes(cluster) === side),
  );
  if (clusters.length < FEWEST_CLUSTERS || proposing.length < 4 || judging.length < 6) {
    throw new InputError(
      `The set has ${count(clusters.length, 'independent train case')} with labels. Finding edits on one half and judging on the other takes at least ${FEWEST_CLUSTERS}, and works well from about 100.`,
    );
  }
  return { proposing: proposing.flat(), judging: judging.flat() };
}

/** The variant that an earlier run saved, if this finalist is the same. */
async function twinOf(project: Project, set: GoldenSet, finalist: Variant): Promise<string | undefined> {
  const saved = pastVerdicts(project).findLast(
    ({ candidate }) =>
      candidate.fingerprint === finalist.fingerprint &&
      Object.hasOwn(project.settings.variants, candidate.name),
  );
  return saved && !(await editedSince(project, set, saved)).includes(saved.candidate.name)
    ? saved.candidate.name
    : undefined;
}
