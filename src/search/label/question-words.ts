import stringWidth from 'fast-string-width';
import type { Block, Document } from '../../report/document.ts';
import { printableLine } from '../../report/terminal.ts';
import { clip, count } from '../../text/phrases.ts';
import type { GroupView, Member, Question } from './question.ts';

export interface Screen {
  question: Question;
  place: number;
  total: number;
  /** The facet, when only that is asked. */
  facet?: string;
  columns: number;
}

const PAST = { accept: 'accepted', reject: 'rejected' };

export function describeQuestion({ question, place, total, facet, columns }: Screen): Document {
  const { query, groups, ungrouped } = question;
  const asked = groups.filter((group) => group.asked);
  const settled = groups.filter((group) => !group.asked);
  const which = facet === undefined ? 'which groups belong' : `which of these ${facet} groups belong`;
  const keep = asked.every(({ label }) => label) ? ', keep' : '';
  const notes = [
    settled.length > 0 ? `Not asked now: ${settled.map(titleOf).join('; ')}.` : [],
    ungrouped.length > 0 ? `In no group: ${count(ungrouped.length, 'product')}; "open" lists them.` : [],
  ].flat();
  return [
    { type: 'heading', text: `${question.case} · ${place} of ${total}` },
    { type: 'verbatim', text: asked.flatMap((group) => groupLines(group, columns)).join('\n') },
    ...notes.map((text): Block => ({ type: 'text', tone: 'quiet', text })),
    { type: 'text', text: `When someone types just "${query}", ${which}?` },
    {
      type: 'text',
      tone: 'quiet',
      text: `Letters, all, none${keep} or skip · open ${asked[0]?.letter ?? 'A'} · undo · quit · help`,
    },
  ];
}

/** Products that joined a group after it was answered. */
function newcomers({ label, members }: GroupView): Member[] {
  return label ? members.filter((member) => !member.label && !member.overruled) : [];
}

function titleOf(group: GroupView): string {
  const { letter, name, members, label } = group;
  const fresh = newcomers(group).length;
  const own = members.filter((member) => member.overruled).length;
  const state = [
    members.length,
    label ? PAST[label] : [],
    fresh > 0 ? `${fresh} new` : [],
    own > 0 ? `${own} labelled singly` : [],
  ].flat();
  return `${letter} ${name} (${state.join(', ')})`;
}

function groupLines(group: GroupView, columns: number): string[] {
  return [
    printableLine(titleOf(group)),
    ...sampleLines('typical', group.typical, columns).slice(0, 1),
    ...sampleLines('least typical', group.leastTypical, columns),
    ...sampleLines('new', newcomers(group).slice(-5), columns),
  ];
}

function sampleLines(title: string, members: Member[], columns: number): string[] {
  const lead = `  ${title.padEnd(15)}`;
  const room = Math.max(20, columns - lead.length - 1);
  const samples = members.map(({ n, name }) => clip(printableLine(`${n}. ${name}`), room));
  const together = samples.join('   ');
  const lines = samples.length > 0 && stringWidth(together) <= room ? [together] : samples;
  return lines.map((line, index) => (index === 0 ? lead : ' '.repeat(lead.length)) + line);
}

/** Every member of these groups, from the most typical; or, with no letters, the products in no group. */
export function describeMembers({ groups, ungrouped }: Question, letters: string[]): Document {
  const table = (members: Member[]): Block => ({
    type: 'table',
    align: 'rlrl',
    rows: members.map(({ n, name, price, label, overruled }) => [
      `${n}.`,
      clip(name, 160),
      price?.toFixed(2) ?? '',
      label ? `${PAST[label]}${overruled ? ` by ${overruled.by}` : ''}` : '',
    ]),
  });
  if (letters.length === 0) {
    return ungrouped.length === 0
      ? [{ type: 'text', text: 'Every product is in a group. Name one, as in "open A".' }]
      : [{ type: 'heading', text: 'In no group' }, table(ungrouped)];
  }
  return groups
    .filter(({ letter }) => letters.includes(letter))
    .flatMap((group): Document => [{ type: 'heading', text: titleOf(group) }, table(group.members)]);
}

export const LABEL_HELP: Document = [
  {
    type: 'table',
    align: 'll',
    rows: [
      ['A C', 'accept these groups and reject the other asked ones (A-C is a range)'],
      ['all, none', 'accept or reject every asked group'],
      ['keep', 'confirm the labels shown'],
      ['A C # why', 'record a reason with any answer'],
      ['skip', 'go on without an answer'],
      ['open B', 'list a whole group; "open" alone lists the products in no group'],
      ['move 12 B', 'put product 12 in group B; "move 12 out" leaves it unlabelled'],
      ['accept 12, reject 12', 'overrule the group for one product; "reset 12" takes that back'],
      ['accept B, reject B', 'decide one group and leave the others'],
      ['undo', 'take back the last step'],
      ['quit', 'stop; every answer is saved, and the same command resumes'],
    ],
  },
];
