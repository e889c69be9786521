import type { Block, Document } from '../../report/document.ts';
import { describeTotals } from '../../report/set-totals.ts';
import { count, examples, grouped } from '../../text/phrases.ts';
import type { FreezeResult } from './freeze.ts';
import type { PoolChange } from './save-pools.ts';

const MOST_ROWS = 20;

export function describeFreeze(result: FreezeResult): Document {
  const { added, refreshed, resumed, alreadyThere, empty, cut, limit, missingFields, unlabelled } = result;
  const done = [
    refreshed.length > 0 && `Refreshed ${count(refreshed.length, 'case')}`,
    added.cases > 0 && `Froze ${count(added.cases, 'term')} with ${count(added.candidates, 'candidate')}`,
  ].filter(Boolean);
  const renamed = refreshed.flatMap((change) => change.renamed);
  const notes = [
    resumed > 0 && `${count(resumed, 'term')} came from an unfinished command.`,
    alreadyThere > 0 &&
      `Left ${count(alreadyThere, 'term')} that the set already has; --refresh searches again.`,
    result.otherSource > 0 && `Left ${count(result.otherSource, 'case')} that another source froze.`,
    cut.length > 0 && `Kept the first ${grouped(limit)} products of ${examples(cut)}; --limit keeps more.`,
    `${result.set} has ${describeTotals(result)}.`,
  ].filter((text) => text !== false);
  const warnings = [
    empty.length > 0 && `The search found nothing for ${examples(empty)}.`,
    missingFields.length > 0 &&
      `No product has ${examples(missingFields)}. Say where it is with --field ${missingFields[0]}=PATH, and add --refresh.`,
    renamed.length > 0 && `Check the labels of renamed products: ${examples(renamed)}.`,
  ].filter((text) => text !== false);
  return [
    { type: 'heading', text: done.join('. ') || 'Nothing to freeze' },
    ...(refreshed.length > 0 ? describeRefresh(refreshed) : []),
    ...notes.map((text): Block => ({ type: 'text', text })),
    ...warnings.map((text): Block => ({ type: 'text', text, tone: 'warning' })),
    unlabelled > 0
      ? { type: 'next', command: 'mihenk group', why: 'then label the groups' }
      : { type: 'next', command: 'mihenk check' },
  ];
}

function describeRefresh(changes: PoolChange[]): Block[] {
  const sum = (part: (change: PoolChange) => number) =>
    grouped(changes.reduce((total, change) => total + part(change), 0));
  const moved = (change: PoolChange) => change.new.length + change.gone.length + change.returned.length;
  const busiest = changes.filter((change) => moved(change) > 0).sort((a, b) => moved(b) - moved(a));
  const rows = busiest
    .slice(0, MOST_ROWS)
    .map((change) => [
      change.query,
      ...[change.new, change.gone, change.returned].map((names) => examples(names, 1)),
    ]);
  if (busiest.length > MOST_ROWS) rows.push([`and ${grouped(busiest.length - MOST_ROWS)} more in --json`]);
  const totals: Block = {
    type: 'text',
    text:
      `Products: ${sum((change) => change.new.length)} new, ${sum(({ gone }) => gone.length)} gone, ` +
      `${sum(({ returned }) => returned.length)} back with their label, ${sum(({ repriced }) => repriced)} with a new price.`,
  };
  return rows.length > 0
    ? [{ type: 'table', head: ['term', 'new', 'gone', 'back'], rows, align: 'llll' }, totals]
    : [totals];
}
