import type { Session } from '../../calls/session.ts';
import { caseId, type GoldenSet } from '../../cases/case.ts';
import { variantRecord } from '../../core/evidence.ts';
import type { Measured } from '../../core/loop.ts';
import { plannedOrders, runComparisons } from '../../core/loop.ts';
import { callsOf } from '../../core/orders.ts';
import type { PlannedComparison } from '../../core/plan.ts';
import { planComparisons } from '../../core/plan.ts';
import { isSameRequest } from '../../core/source.ts';
import { InputError } from '../../errors.ts';
import { readLedger } from '../../project/ledger.ts';
import { loadVariant } from '../../project/load-variant.ts';
import type { VerdictEntry } from '../../project/past-verdicts.ts';
import { withSettings } from '../../project/plan.ts';
import { openProject, type Project, readSet, setForVerdict } from '../../project/project.ts';
import { type CallOptions, type DryRun, estimateOrders, withSession } from '../../project/session.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import { shellWord } from '../../text/phrases.ts';
import { judgeHoldout } from '../../verdict/holdout.ts';
import type { Plan } from '../../verdict/plan.ts';
import type { HoldoutAnswer } from '../../verdict/verdict.ts';
import { type Look, lookId, readHoldout, replayable, requireLook, spendLook } from './looks.ts';

export interface ConfirmOptions extends CallOptions {
  baseline: string;
  candidate: string;
}

export interface Confirmation {
  /** Only `contradicted` blocks. A small holdout is usually `inconclusive`. */
  result: HoldoutAnswer;
  baseline: string;
  candidate: string;
  cases: number;
  /** The same look was taken before, so its answer came from the ledger for free. */
  replayed: boolean;
  /** What the candidate was adopted for, if not for a gain. */
  saving?: Plan['saving'];
  looksLeft: number;
  calls: number;
}

/**
 * Asks the holdout about a candidate that was adopted on train. It answers in one word and spends a look.
 *
 * @example
 * const { result } = await confirmHoldout({ baseline: 'baseline', candidate: 'lookalikes' });
 */
export function confirmHoldout(options: ConfirmOptions): Promise<Confirmation> {
  return withLook(options, async (session, { project, set, earlier, planned }) => {
    const { baseline, candidate } = planned.main;
    let look: Pick<Look, 'cases' | 'result'> | undefined = earlier;
    if (!look) {
      await session.prepare(callsOf(session, plannedOrders(session, [planned])));
      const [{ plan, scored }] = (await runComparisons(session, [planned])) as [Measured];
      look = { cases: planned.cases.map(caseId), result: judgeHoldout(scored.main ?? [], plan) };
      const { result } = look;
      await spendLook(project, set, planned.cases, () => ({
        command: 'confirm',
        id: session.origin,
        variants: [baseline, candidate].map(variantRecord),
        ...([baseline, candidate].some((variant) => variant.changesUnseen) && { changeable: true }),
        result,
      }));
    }
    return {
      result: look.result as Confirmation['result'],
      baseline: baseline.name,
      candidate: candidate.name,
      cases: look.cases.length,
      replayed: earlier !== undefined,
      saving: planned.plan.saving,
      looksLeft: readHoldout(project, set).looksLeft,
      calls: session.calls(),
    };
  });
}

/**
 * The calls, tokens and price that `confirmHoldout` would take. It spends no look.
 *
 * @example
 * const { calls, cost } = await estimateConfirm({ baseline: 'baseline', candidate: 'lookalikes' });
 */
export function estimateConfirm(options: ConfirmOptions): Promise<DryRun> {
  return withLook(options, (session, { earlier, planned }) =>
    earlier
      ? estimateOrders(session, [], ['This look is replayed from the ledger.'])
      : estimateOrders(session, plannedOrders(session, [planned])),
  );
}

interface PlannedLook {
  project: Project;
  set: GoldenSet;
  earlier: Look | undefined;
  planned: PlannedComparison;
}

async function withLook<Result>(
  options: ConfirmOptions,
  work: (session: Session, look: PlannedLook) => Promise<Result>,
): Promise<Result> {
  const project = openProject(options);
  const set = setForVerdict(project, readSet(project));
  const baseline = await loadVariant(project, set, options.baseline, options);
  const candidate = await loadVariant(project, set, options.candidate, options);
  const holdout = readHoldout(project, set);
  const latest = latestVerdict(project, baseline, candidate);
  // The holdout is asked what the train cases were asked.
  const { saving, exchangeRate, waived } = latest?.plan ?? {};
  const terms = [
    saving,
    exchangeRate === project.settings.verdict.exchangeRate ? undefined : exchangeRate,
    waived,
  ].filter((term) => term !== undefined);
  const earlier = replayable(holdout, 'confirm', [baseline, candidate], terms);
  if (!earlier) requireLook(holdout);
  requireAdopted(latest, baseline, candidate);
  if (
    !earlier &&
    baseline.parserFile === candidate.parserFile &&
    holdout.usable.every((testCase) => isSameRequest(testCase, { baseline, candidate }))
  ) {
    throw new InputError(
      'Holdout cases have no policies, so both variants would send them the same requests. No look was spent.',
    );
  }
  const asked = withSettings(project, {
    question: saving ? 'no-harm' : 'gain',
    saving,
    exchangeRate,
    waived,
  });
  const [usual] = planComparisons(baseline, [candidate], holdout.usable, asked) as [PlannedComparison];
  const origin = lookId('confirm', [baseline, candidate], usual.cases, terms);
  // A look is one round with no re-check, so a model that can drift answers both sides afresh.
  const series = baseline.pinned && candidate.pinned && saving !== 'latency' ? undefined : `look:${origin}`;
  const planned = {
    ...usual,
    plan: { ...usual.plan, fixed: true, sizes: undefined, secondStage: undefined },
    series,
  };
  return withSession(project, options, origin, (session) =>
    work(session, { project, set, earlier, planned }),
  );
}

function latestVerdict(
  { ledgerPath }: Project,
  baseline: Variant,
  candidate: Variant,
): VerdictEntry | undefined {
  return readLedger(ledgerPath, 'verdict').findLast(
    (entry) =>
      (entry.plan.question === 'gain' || entry.plan.saving) &&
      entry.baseline.fingerprint === baseline.fingerprint &&
      entry.candidate.fingerprint === candidate.fingerprint,
  );
}

function requireAdopted(latest: VerdictEntry | undefined, baseline: Variant, candidate: Variant): void {
  // An earlier look's contradiction holds back only what the train cases adopt, and a new look can lift it.
  if (latest?.verdict === 'adopt' || latest?.reason === 'holdout-contradicted') return;
  const state = latest
    ? `its latest verdict is "${latest.verdict}"`
    : 'it has not been compared as it now is';
  throw new InputError(
    `The holdout is for a candidate adopted on train, and for "${candidate.name}" ${state}. No look was spent.` +
      (latest ? '' : ` First: mihenk compare ${shellWord(baseline.name)} ${shellWord(candidate.name)}`),
  );
}
