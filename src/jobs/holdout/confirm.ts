import { InputError } from '../../errors.ts';
import { caseId } from '../../golden/cases.ts';
import { appendLedger, readLedger } from '../../project/ledger.ts';
import { openProject, type Project, readSet } from '../../project/project.ts';
import { shellWord } from '../../report/document.ts';
import type { Variant } from '../../variants/variant.ts';
import { scorePairs } from '../../verdict/evidence.ts';
import { judgeHoldout } from '../../verdict/holdout.ts';
import { ordersFor, pairUp } from '../compare/conduct.ts';
import { type Contest, planContests } from '../compare/contest.ts';
import { loadVariant } from '../load-variant.ts';
import { callsOf, measure } from '../measure.ts';
import type { DryRun } from '../run.ts';
import { createSampler } from '../sampler.ts';
import { type CallOptions, withSession } from '../session.ts';
import { lookId, readHoldout, replayable, requireLook } from './looks.ts';

export interface ConfirmOptions extends CallOptions {
  baseline: string;
  candidate: string;
}

export interface Confirmation {
  /** Only `contradicted` blocks. A small holdout is usually `inconclusive`. */
  result: 'confirmed' | 'contradicted' | 'inconclusive';
  baseline: string;
  candidate: string;
  cases: number;
  /** The same look was taken before, so its answer came from the ledger for free. */
  replayed: boolean;
  looksLeft: number;
  calls: number;
}

/** Asks the holdout about a candidate that was adopted on train. It answers in one word and spends a look. */
export function confirmHoldout(options: ConfirmOptions): Promise<Confirmation>;
export function confirmHoldout(
  options: ConfirmOptions & { dryRun?: boolean },
): Promise<Confirmation | DryRun>;
export async function confirmHoldout(options: ConfirmOptions & { dryRun?: boolean }) {
  const project = openProject(options);
  const set = readSet(project);
  const baseline = await loadVariant(project, set, options.baseline, options);
  const candidate = await loadVariant(project, set, options.candidate, options);
  const holdout = readHoldout(project, set);
  const samplers = [createSampler(baseline), createSampler(candidate)];
  const answer = (result: unknown, cases: number, replayed: boolean, calls: number): Confirmation => ({
    result: result as Confirmation['result'],
    ...{ baseline: baseline.name, candidate: candidate.name, cases, replayed, calls },
    looksLeft: readHoldout(project, set).looksLeft,
  });

  const earlier = replayable(holdout, 'confirm', samplers);
  if (earlier) return answer(earlier.result, earlier.cases.length, true, 0);
  requireLook(holdout);
  requireAdopted(project, baseline, candidate);

  const cases = holdout.usable;
  const terms = { question: 'gain', rule: project.settings.verdict } as const;
  const [contest] = planContests(baseline, [candidate], cases, terms) as [Contest];
  const { repeats } = contest.plan;
  const id = lookId('confirm', samplers, cases);
  return withSession(project, options, async (session): Promise<Confirmation | DryRun> => {
    session.origin = id;
    const orders = ordersFor(session, contest, { stage: 'main', repeats });
    // A look has no re-check, so a model that can drift answers both sides afresh.
    if (!baseline.pinned) for (const order of orders) order.series = `look:${id}`;
    const calls = callsOf(session, orders);
    if (options.dryRun) {
      return { dryRun: true, cases: cases.length, repeats, ...(await session.estimate(calls)), notes: [] };
    }
    await session.prepare(calls);
    const [a, b] = await measure(session, orders);
    const pairs = pairUp(session, orders, { baseline: a, candidate: b });
    const scored = scorePairs(pairs, new Map(cases.map((found) => [caseId(found), found])));
    const result = judgeHoldout(scored, contest.plan);
    const variants = [baseline, candidate].map(({ name, fingerprint }) => ({ name, fingerprint }));
    appendLedger(project.ledgerPath, {
      type: 'look',
      command: 'confirm',
      id,
      variants,
      cases: cases.map(caseId),
      result,
    });
    return answer(result, cases.length, false, session.calls());
  });
}

function requireAdopted({ ledgerPath }: Project, baseline: Variant, candidate: Variant): void {
  const latest = readLedger(ledgerPath, 'verdict').findLast(
    (entry) =>
      entry.plan.question === 'gain' &&
      entry.baseline.fingerprint === baseline.fingerprint &&
      entry.candidate.fingerprint === candidate.fingerprint,
  );
  if (latest?.verdict === 'adopt') return;
  const state = latest
    ? `its latest verdict is "${latest.verdict}"`
    : 'it has not been compared as it now is';
  throw new InputError(
    `The holdout is for a candidate adopted on train, and for "${candidate.name}" ${state}. No look was spent. ` +
      `First: mihenk compare ${shellWord(baseline.name)} ${shellWord(candidate.name)}`,
  );
}
