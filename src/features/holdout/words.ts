import type { Block, Document } from '../../report/document.ts';
import { moment, shareRange } from '../../report/numbers.ts';
import { clip, count, grouped, percent, shellWord } from '../../text/phrases.ts';
import type { Confirmation } from './confirm.ts';
import type { Gap, GapSide } from './gap.ts';
import type { Burned, HoldoutStatus } from './status.ts';

function describeLooks({ replayed, looksLeft }: { replayed: boolean; looksLeft: number }): Block {
  const left =
    looksLeft > 0 ? `${count(looksLeft, 'look')} left.` : 'The holdout is spent; only new cases restore it.';
  return {
    type: 'text',
    tone: 'quiet',
    text: `${replayed ? 'Replayed from the ledger, for free. ' : ''}${left}`,
  };
}

export function describeConfirmation(confirmation: Confirmation): Document {
  const { result, baseline, candidate, cases } = confirmation;
  const [tone, text] = (
    {
      confirmed: [
        'good',
        `${confirmation.saving ? 'The saving, with harm ruled out,' : 'The gain'} also shows on cases that no one tuned to. Ship ${candidate}.`,
      ],
      contradicted: ['bad', `${candidate} is worse on cases that no one tuned to. Keep ${baseline}.`],
      inconclusive: [
        'warning',
        'A small holdout is usually inconclusive. It does not block: the verdict on train stands.',
      ],
    } as const
  )[result];
  return [
    {
      type: 'heading',
      badge: result,
      tone,
      text: `${candidate} against ${baseline} · ${count(cases, 'holdout case')}`,
    },
    { type: 'text', text },
    describeLooks(confirmation),
  ];
}

export function describeGap(gap: Gap): Document {
  const { train, trainWithoutPolicies, holdout, p } = gap;
  const rate = (share: number | null) => (share === null ? '–' : percent(share, 1));
  const row = (name: string, side: GapSide) => [
    name,
    rate(side.falseAcceptRate),
    rate(side.missRate),
    `${grouped(side.casesPassed)}/${grouped(side.cases)}`,
    shareRange(side.interval),
  ];
  const rows = trainWithoutPolicies
    ? [row('train, with policies', train), row('train, without', trainWithoutPolicies)]
    : [row('train', train)];
  const short = Math.floor((train.casesPassed / train.cases) * holdout.cases) + 1 - holdout.casesPassed;
  const lower = holdout.casesPassed / holdout.cases < train.casesPassed / train.cases;
  const chance = `p = ${p < 0.001 ? p.toExponential(0) : p.toFixed(3)}`;
  const reversible = holdout.casesPassed + short <= holdout.cases;
  const uninformed = train.casesPassed + holdout.casesPassed === 0;
  const text = uninformed
    ? 'No case passes on either side, so pass rates say nothing about leakage. Read the error rates.'
    : !lower
      ? `The holdout passes at least as often as train (${chance}): no sign of leakage.`
      : p <= 0.05
        ? `The holdout passes less often than chance explains (${chance}): expect its figures on new cases, not train's.`
        : `The gap is consistent with leakage but cannot show it (${chance})` +
          (reversible ? `: ${count(short, 'more pass', 'more passes')} would reverse the order.` : '.');
  return [
    { type: 'heading', text: `${gap.variant} on train and on the holdout` },
    {
      type: 'table',
      head: ['', 'false accepts', 'misses', 'cases passed', '95% range'],
      rows: [...rows, row('holdout', holdout)],
    },
    { type: 'text', text },
    describeLooks(gap),
  ];
}

export function describeBurn({ query, holdoutCases, variant = 'VARIANT' }: Burned): Document {
  return [
    {
      type: 'text',
      text: `"${query}" is now a seen case, for good: measured with the train cases, but given no policy.`,
    },
    { type: 'text', tone: 'quiet', text: `${count(holdoutCases, 'case')} left in the holdout.` },
    { type: 'next', command: `mihenk explain ${shellWord(variant)} ${shellWord(query)}` },
  ];
}

/** What the holdout can still do, in a few words. */
export function holdoutState({ cases, usableCases, unlabelledCases, looksLeft }: HoldoutStatus): string {
  if (looksLeft === 0) {
    if (unlabelledCases > 0)
      return `no look until ${count(unlabelledCases, 'case is', 'cases are')} labelled`;
    return usableCases === 1 ? 'no look left, since it would show the one usable case' : 'spent';
  }
  const which = usableCases < cases ? 'not spent' : unlabelledCases > 0 && 'labelled';
  return `${count(looksLeft, 'look')} left${which ? ` on the ${grouped(usableCases)} that are ${which}` : ''}`;
}

export function describeHoldoutStatus(status: HoldoutStatus): Document {
  const { cases, unlabelledCases, looksLeft, looks, burned, waived } = status;
  const rows = [
    ...looks.map(({ at, command, variants }) => [moment(at), command, variants.join(', ')]),
    ...burned.map(({ at, query, reason }) => [moment(at), 'burn', reason ? `${query}: ${reason}` : query]),
    ...waived.map(({ at, text, reason }) => [moment(at), 'waive', `${clip(text, 60)}: ${reason}`]),
  ].sort(([a = ''], [b = '']) => a.localeCompare(b));
  const held = cases + unlabelledCases;
  return [
    {
      type: 'heading',
      text: held > 0 ? `Holdout · ${count(held, 'case')}, ${holdoutState(status)}` : 'There is no holdout.',
    },
    ...(rows.length > 0 ? [{ type: 'table', align: 'lll', rows } as const] : []),
    looksLeft > 0
      ? {
          type: 'next',
          command: 'mihenk holdout confirm BASELINE CANDIDATE',
          why: 'once a candidate is adopted',
        }
      : unlabelledCases > 0
        ? { type: 'next', command: 'mihenk label', why: 'the holdout needs labels too' }
        : { type: 'next', command: 'mihenk split', why: 'after adding cases that have never been run' },
  ];
}
