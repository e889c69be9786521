import { replyText, turnText } from '../../models/model.ts';
import { describeCalls, describeFootnotes } from '../../report/calls.ts';
import { describeConfusions } from '../../report/classes.ts';
import { type Block, type Document, sentences } from '../../report/document.ts';
import { amount } from '../../report/numbers.ts';
import { describeUnusable, warningsAbout } from '../../report/summary.ts';
import { clip, count, grouped, shellWord } from '../../text/phrases.ts';
import { totalOf } from '../../verdict/measure.ts';
import { assertionLines, describeSorted, type Room } from './cause-words.ts';
import type { Slice } from './causes.ts';
import type { Exchange, Explanation } from './explain.ts';
import type { ChangedAssertion, WrongAssertion } from './explanation.ts';

export function describeExplanation(result: Explanation, all = false): Document {
  const { summary, query, against, measured, answers = [], raw = [] } = result;
  const room = all
    ? { causes: Infinity, members: Infinity }
    : { causes: query ? 10 : 5, members: query ? 10 : 2 };
  const subject = against ? `${summary.variant} against ${against.summary.variant}` : summary.variant;
  const scope = query === undefined ? count(summary.cases, 'case') : `"${clip(query, 60)}"`;
  const how = measured === 'general-rules' ? 'general rules only' : 'as it ships';
  const summaries = against ? [summary, against.summary] : [summary];
  const notes = [
    summary.repeats === 1 && 'One repeat cannot tell steady errors from flaky ones; add --repeats 3.',
    `${describeCalls(result)}.`,
  ];
  return [
    { type: 'heading', text: `${subject} · ${scope} × ${count(summary.repeats, 'repeat')}, ${how}` },
    ...sentences(summaries.flatMap(warningsAbout), 'warning'),
    ...(against ? describeDifference(result, against, room) : describeErrors(result, room)),
    ...answers.slice(0, room.members).map(
      ({ text, times }): Block => ({
        type: 'text',
        text: `Answered ${times}×: ${all ? text : clip(text, 400)}`,
      }),
    ),
    ...summaries.flatMap((each) => describeUnusable(each, result.measures)),
    ...raw.flatMap(describeExchange),
    { type: 'text', tone: 'quiet', text: notes.filter(Boolean).join(' ') },
    ...describeFootnotes(summaries, []),
    nextStep(result),
  ];
}

function describeErrors(result: Explanation, room: Room): Block[] {
  const { summary, steady, flaky, slices, query } = result;
  const { measures } = result;
  const rows = measures
    .filter(({ name }) => name !== 'falseAccepts' || summary.assertions.reject > 0)
    .map(({ name, label }) => [
      label,
      amount(totalOf(summary, name)),
      ...[steady, flaky].map((each) => (each[name] === undefined ? '–' : grouped(each[name]))),
    ]);
  const often = ({ wrong, repeats, steady }: WrongAssertion) =>
    `${wrong}/${repeats}${repeats === 1 ? '' : steady ? ' steady' : ' flaky '}`;
  return [
    { type: 'table', head: ['', 'a repeat', 'steady', 'flaky'], rows },
    ...sliceLine(
      'Wrong by facet',
      slices.filter(({ by }) => by === 'facet'),
    ),
    ...sliceLine(
      'Wrong by group',
      slices.filter(({ by }) => by === 'group'),
    ),
    ...(query === undefined ? describeConfusions(summary, room.causes * 2) : []),
    ...describeSorted(result, {
      measures,
      room,
      often,
      named: query !== undefined,
      title: (kind) => `Causes of ${kind}`,
    }),
  ];
}

/** "flavoured: 0 of 31; multipack: 6 of 9". */
function sliceLine(title: string, slices: Slice[]): Block[] {
  const totals = new Map<string, [number, number]>();
  for (const { name, wrong, of } of slices.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const [before, size] = totals.get(name) ?? [0, 0];
    totals.set(name, [before + wrong, size + of]);
  }
  const parts = [...totals].map(([name, [wrong, of]]) => `${name}: ${grouped(wrong)} of ${grouped(of)}`);
  return parts.length > 0 ? [{ type: 'text', text: `${title} · ${parts.join('; ')}` }] : [];
}

function describeDifference(
  { summary, query, measures }: Explanation,
  against: NonNullable<Explanation['against']>,
  room: Room,
): Block[] {
  const often = (one: ChangedAssertion) =>
    `right ${one.against.repeats - one.against.wrong}/${one.against.repeats} → ${one.repeats - one.wrong}/${one.repeats}`;
  const listing = { measures, room, often, named: query !== undefined };
  const changes = [
    ...describeSorted(against.worse, { ...listing, title: (kind) => `More ${kind}` }),
    ...describeSorted(against.better, { ...listing, title: (kind) => `Fewer ${kind}` }),
  ];
  if (against.slight.length > 0)
    changes.push(
      { type: 'heading', text: 'Slight changes, which may be noise' },
      { type: 'table', rows: assertionLines(against.slight, room.members, listing).map((line) => [line]) },
    );
  const rows = measures.map(({ name, label }) => [
    label,
    ...[against.summary, summary].map((each) => amount(totalOf(each, name))),
  ]);
  const key = `The figures are the repeats in which ${against.summary.variant} → ${summary.variant} had it right.`;
  return [
    { type: 'table', head: ['a repeat', against.summary.variant, summary.variant], rows },
    ...changes,
    {
      type: 'text',
      tone: 'quiet',
      text: changes.length > 0 ? key : 'Nothing differs between their usable replies.',
    },
  ];
}

function describeExchange({ variant, system, prompt, messages, replies }: Exchange): Block[] {
  const part = (title: string, text: string): Block[] => [
    { type: 'heading', text: `${variant} · ${title}` },
    { type: 'verbatim', text },
  ];
  return [
    ...(system === undefined ? [] : part('system prompt', system)),
    ...(messages?.flatMap((turn) => part(turn.role, turnText(turn))) ?? part('prompt', prompt)),
    ...replies.flatMap(({ repeat, status, ...reply }) => {
      const body = replyText(reply);
      return part(`reply ${repeat}${status === 'complete' ? '' : ` (${status})`}`, body);
    }),
  ];
}

function nextStep({ summary, against, query, worstCases, raw }: Explanation): Block {
  const name = shellWord(summary.variant);
  const next = (command: string, why: string): Block => ({ type: 'next', command: `mihenk ${command}`, why });
  const [unusable] = summary.unusableExamples;
  if (unusable && !raw)
    return next(`explain ${name} ${shellWord(unusable.query)} --raw`, 'see an unusable reply');
  if (against) return next('audit', 'see whether the labels are to blame');
  if (summary.casesPassed === summary.cases)
    return next(`ablate ${name}`, 'see which rules earn their place');
  if (query === undefined && worstCases[0])
    return next(
      `explain ${name} ${shellWord(worstCases[0].case)}`,
      'the case with most errors; --all lists every error',
    );
  return next(
    `compare ${name} FIX --target ${shellWord(query ?? 'QUERY')}`,
    raw ? 'test a fix' : 'test a fix; --raw here shows the prompt and replies',
  );
}
