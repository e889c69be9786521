import type { Block, Document } from '../../report/document.ts';
import { sentences } from '../../report/document.ts';
import { sum } from '../../stats/descriptive.ts';
import { clip, count, examples, grouped, percent, shellWord } from '../../text/phrases.ts';
import type { Answered, LabelResult } from './label.ts';
import type { Agreement } from './second.ts';
import type { AnswersImported, QuestionsExported } from './sheets.ts';

const MOST_CASES = 5;
const MOST_DISPUTES = 15;

export function describeLabel(result: LabelResult, notes: Block[] = []): Document {
  const { answered, cases, assertions, unlabelled, agreements } = result;
  const title = `Answered ${count(answered.length, 'case')}`;
  if (agreements) return describeSecond(title, agreements, notes);
  const changed = sum(answered.map((one) => one.changed));
  const overruled = sum(answered.map((one) => one.overruled));
  const states = Object.entries(cases).flatMap(([status, n]) => (n > 0 ? `${grouped(n)} ${status}` : []));
  const few = answered.length > 0 && answered.length <= MOST_CASES;
  return [
    { type: 'heading', text: `${title} · ${count(changed, 'label')} set or changed` },
    ...(few ? [{ type: 'list', items: answered.map(decisionsOf) } satisfies Block] : []),
    ...notes,
    ...sentences([
      overruled > 0 && `Labelled singly, and against their group's answer: ${count(overruled, 'product')}.`,
      `The set has ${count(assertions.accept + assertions.reject, 'assertion')} ` +
        `(${grouped(assertions.accept)} accept, ${grouped(assertions.reject)} reject) ` +
        `and ${count(unlabelled, 'unlabelled product')}.`,
      states.length > 0 && `Cases: ${states.join(', ')}.`,
    ]),
    nextStep(result),
  ];
}

function decisionsOf({ case: id, groups }: Answered): string {
  const side = (verb: string, label: string) => {
    const names = groups
      .filter((group) => group.label === label)
      .map(({ letter, name }) => `${letter} ${name}`);
    return names.length > 0 ? `${verb} ${names.join('; ')}.` : [];
  };
  return [`${id}:`, side('Accept', 'accept'), side('Reject', 'reject')].flat().join(' ');
}

function nextStep({ cases, split }: LabelResult): Block {
  if (cases.open > 0) return { type: 'next', command: 'mihenk label' };
  if (cases.ungrouped > 0) return { type: 'next', command: 'mihenk group' };
  return split
    ? { type: 'next', command: 'mihenk policies', why: 'policies follow the labels' }
    : { type: 'next', command: 'mihenk split', why: 'a case that has been run cannot be held out' };
}

function describeSecond(title: string, agreements: Agreement[], notes: Block[]): Document {
  const disputed = agreements.flatMap(({ disputes }) => disputes)[0];
  return [
    { type: 'heading', text: `${title}, blind · no label changed` },
    ...notes,
    ...agreements.flatMap(describeAgreement),
    disputed
      ? {
          type: 'next',
          command: `mihenk label ${shellWord(disputed.case)}`,
          why: 'settle the largest dispute',
        }
      : { type: 'next', command: 'mihenk audit' },
  ];
}

function describeAgreement({ by, cases, products, agreed, kappa, ownCases, disputes }: Agreement): Document {
  const rows = disputes
    .slice(0, MOST_DISPUTES)
    .map(({ case: id, group, name, label, second, products: [sample, ...more] }) => [
      id,
      group ? `${group} ${name}` : '',
      String(more.length + 1),
      label,
      second,
      clip(sample?.name ?? '', 40),
    ]);
  const head = ['case', 'group', 'products', 'label', by, 'such as'];
  return [
    ...sentences([
      `${by} agrees on ${grouped(agreed)} of ${count(products, 'product')} (${percent(agreed / (products || 1), 1)}) ` +
        `in ${count(cases, 'case')}; kappa ${kappa === null ? 'is undefined' : kappa.toFixed(2)}.`,
      ownCases > 0 &&
        `${by} also gave the first answer in ${count(ownCases, 'case')}. Name another person with --by.`,
      disputes.length > MOST_DISPUTES &&
        `The largest ${MOST_DISPUTES} of ${grouped(disputes.length)} disputes follow; --json has all.`,
    ]),
    ...(rows.length > 0 ? [{ type: 'table', head, rows, align: 'llrlll' } satisfies Block] : []),
  ];
}

export function describeQuestionsExported({ file, cases, rows, second }: QuestionsExported): Document {
  return [
    { type: 'heading', text: `Wrote ${count(rows, 'group')} of ${count(cases, 'case')} to ${file}` },
    ...sentences([
      'Each row asks: when someone types just this query, does this group belong?',
      'Write yes or no under "belongs", and leave "version" as it is.',
    ]),
    {
      type: 'next',
      command: `mihenk label${second ? ' --second' : ''} --import ${shellWord(file)} --by NAME`,
    },
  ];
}

export function describeAnswersImported(result: AnswersImported): Document {
  const { blank, stale } = result;
  const where = stale.map(({ line, case: id, group }) => `${id} ${group}, line ${line}`);
  const notApplied =
    `Not applied: ${count(stale.length, 'row')} whose group changed after the sheet was written ` +
    `(${examples(where, 5)}). The newer labels stand; --overwrite lets the sheet replace them.`;
  return describeLabel(result, [
    ...sentences([blank > 0 && `Left as they were: ${count(blank, 'row')} without an answer.`]),
    ...sentences([stale.length > 0 && notApplied], 'warning'),
  ]);
}
