import type { DryRun } from '../../project/session.ts';
import { describeCalls, describeFootnotes } from '../../report/calls.ts';
import { type Document, sentences } from '../../report/document.ts';
import { changeWithRange } from '../../report/numbers.ts';
import { clip, count, dollars, grouped, shellWord } from '../../text/phrases.ts';
import type { AblatedPart, Ablation, Effect } from './ablate.ts';

const EFFECTS: Record<Effect, string> = {
  earns: 'earns its place',
  harms: 'does harm',
  'trade-off': 'trade-off',
  nothing: 'shows nothing',
  unused: 'never sent',
};

/** The price, to be shown before the first call. */
export function describeAblationPrice({ calls, cost, notes }: DryRun): Document {
  if (calls === 0) return [];
  const price = cost === null ? 'price unknown' : `about ${dollars(cost)}`;
  return [{ type: 'text', text: [`Planned: ${count(calls, 'new call')}, ${price}.`, ...notes].join(' ') }];
}

export function describeAblation(result: Ablation): Document {
  const { variant, cases, parts, saved, measures } = result;
  const rows = parts.map((part) => [
    part.kind === 'rule' ? `${part.line}: ${clip(part.text, 48)}` : part.text,
    EFFECTS[part.effect],
    ...measures.map(({ name }) =>
      part.changes[name] && part.effect !== 'unused' ? changeWithRange(part.changes[name]) : '–',
    ),
    grouped(part.tokens),
    grouped(part.repeats),
  ]);
  const files = [...new Set(parts.flatMap(({ kind, file }) => (kind === 'rule' ? file : [])))];
  const idle = parts.filter(({ effect }) => effect === 'nothing');
  const tokens = idle.reduce((total, part) => total + part.tokens, 0);
  const findings = [
    ...parts.filter(({ effect }) => effect === 'harms').map(harmSentence),
    ...parts.flatMap((part) =>
      part.cause && part.effect === 'earns'
        ? `Without ${nameOf(part)}, the main change is ${part.cause} replies.`
        : [],
    ),
    idle.length > 0 &&
      `What shows nothing costs about ${count(tokens, 'token')} a case. It may still matter to cases that the set lacks, or back up another rule.`,
  ];
  const notes = [
    `Figures are what leaving a part out does to the errors of a repeat, with the bar raised for ${count(parts.length, 'comparison')}.`,
    files.length > 0 && `Numbers are lines of ${files.join(', then ')}.`,
    parts.some(({ measured }) => measured === 'general-rules') && 'Rules were measured without the policies.',
    parts.some(({ kind }) => kind === 'policies') &&
      'Policies are answers, so their row says nothing about new cases.',
    `${describeCalls(result)}.`,
    saved.calls > 0 &&
      `Stopping early saved ${count(saved.calls, 'call')}${saved.cost ? ` (about ${dollars(saved.cost)})` : ''}.`,
  ];
  const removable = parts.some(({ effect }) => effect === 'harms') ? 'adopt' : idle.length > 0 && 'no-harm';
  return [
    { type: 'heading', text: `${variant}, one part left out at a time · ${count(cases, 'case')}` },
    {
      type: 'table',
      align: `ll${'l'.repeat(measures.length)}rr`,
      head: ['left out', 'the part', ...measures.map(({ label }) => label), 'tokens', 'repeats'],
      rows,
    },
    ...sentences(findings),
    { type: 'text', tone: 'quiet', text: notes.filter(Boolean).join(' ') },
    ...describeFootnotes([result], []),
    removable
      ? {
          type: 'next',
          command: `mihenk compare ${shellWord(variant)} SHORTER --require ${removable}`,
          why: 'before you drop a part',
        }
      : { type: 'next', command: `mihenk explain ${shellWord(variant)}`, why: 'see what is still wrong' },
  ];
}

function nameOf({ kind, file, line, text }: AblatedPart): string {
  return kind === 'rule' ? `${file}:${line}` : text;
}

function harmSentence(part: AblatedPart): string {
  const changes = part.cost ? [part.cost] : Object.values(part.changes);
  const general = part.kind === 'rule' && changes.some(({ carriesOver }) => carriesOver);
  return `Without ${nameOf(part)} there are fewer errors${general ? ', in too many cases to be luck' : ' here, which may not carry over to new cases'}.`;
}
