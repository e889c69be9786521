import { type Block, type Document, sentences } from '../../report/document.ts';
import { clip, count, examples } from '../../text/phrases.ts';
import type { GroupedCase, GroupResult } from './group.ts';

const MOST_CASES = 3;

export function describeGroup(result: GroupResult, named: boolean): Document {
  const { cases, placed, ungrouped, nameless, open, unusable, changedElsewhere, calls } = result;
  const shown = named ? cases : cases.slice(0, MOST_CASES);
  const more = cases.length - shown.length;
  const title = placed > 0 ? `Grouped ${count(placed, 'product')}` : 'No new product was grouped';
  const warnings = [
    unusable.length > 0 &&
      `The model's reply was unusable for ${examples(unusable)}. \`mihenk group\` does the rest offline.`,
    changedElsewhere.length > 0 &&
      `Changed meanwhile, so left alone: ${examples(changedElsewhere)}. Run the command again.`,
  ];
  return [
    { type: 'heading', text: calls > 0 ? `${title} · ${count(calls, 'call')}` : title },
    ...shown.filter(({ groups }) => groups.length > 0).map(tableOf),
    ...sentences([
      more > 0 && `And ${count(more, 'more case')}; \`mihenk group QUERY\` shows one.`,
      ungrouped > nameless &&
        `In no group, so no answer labels them: ${count(ungrouped - nameless, 'product')}.`,
      nameless > 0 &&
        `Without a name to group by: ${count(nameless, 'product')}. Import again with --catalog.`,
    ]),
    ...sentences(warnings, 'warning'),
    open > 0
      ? { type: 'next', command: 'mihenk label', why: count(open, 'open question') }
      : { type: 'next', command: 'mihenk policies' },
  ];
}

function tableOf({ case: id, groups }: GroupedCase): Block {
  return {
    type: 'table',
    align: 'lrl',
    head: [clip(id, 44), 'products', 'such as'],
    rows: groups.map(({ letter, name, count: size, samples }) => [
      `${letter} ${clip(name, 42)}`,
      String(size),
      clip(samples.slice(0, 2).join('; '), 50),
    ]),
  };
}
