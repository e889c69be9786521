import { clip, grouped } from '../../text/phrases.ts';
import { harmOf } from '../../verdict/measure.ts';
import { SIDES } from '../../verdict/pairs.ts';
import { type Block, type Document, proseOf, sentences } from '../document.ts';
import type { TestSuite } from '../junit.ts';
import { changeWithRange, fromTo } from '../numbers.ts';
import { describeMissing } from './missing.ts';
import type { VerdictWithCases } from './opened.ts';
import { ratesPicture } from './pictures.ts';
import type { VerdictView } from './view.ts';

const CASES_SHOWN = { worse: 10, better: 5 };

/** The decision, then the figures and reasons that bear on it. */
export function describeVerdict(view: VerdictView): Document {
  const { badge, tone } = view;
  const changes = view.changes.map((row) => [
    row.label,
    ...SIDES.map((side) => (row.rates ? `${row[side]} (${row.rates[side]})` : '')),
    changeWithRange(row.change),
    row.onNewCases,
  ]);
  const rows = [...changes, ...view.keyFigures];
  return [
    { type: 'heading', badge, tone, text: view.decision },
    { type: 'text', tone: 'quiet', text: titleOf(view) },
    ...sentences(view.warnings, 'warning'),
    ...(rows.length > 0
      ? [
          {
            type: 'table',
            align: 'lrrll',
            head: [
              '',
              ...SIDES.map((side) => (rows.some((row) => row[1]) ? view[side] : '')),
              changes.length > 0 ? 'change (95% on new cases)' : '',
              '',
            ],
            rows,
          } satisfies Block,
        ]
      : []),
    ...view.tables,
    ...(view.rates ? [ratesPicture(view.rates)] : []),
    ...sentences([...view.reasons, view.rescored]),
    ...sentences([view.doubt], 'warning'),
    ...view.unusable,
  ];
}

/** A verdict for code review: the decision first, then the cases that moved most. */
export function describeForReview(view: VerdictWithCases): Document {
  const listed = (shift: 'worse' | 'better'): Block[] => {
    const all = view.cases.filter((row) => row.shift === shift);
    const shown = all.slice(0, CASES_SHOWN[shift]);
    const rows = shown.map((row) => [
      clip(row.id, 60),
      ...view.measures.map((measure) => fromTo(row, measure)),
      `${clip(row.example ?? '', 80)}${row.moved > 1 ? ` and ${grouped(row.moved - 1)} more` : ''}`,
    ]);
    const head = [
      `${shift} (${shown.length} of ${grouped(all.length)})${view.casesFrom ? `, ${view.casesFrom}` : ''}`,
      ...view.measures.map(({ label }) => label),
      'what moved',
    ];
    return rows.length > 0
      ? [{ type: 'table', align: `l${'r'.repeat(view.measures.length)}l`, head, rows }]
      : [];
  };
  const blocks = describeVerdict(view).slice(2);
  return [
    // A comment's heading is its title among others, so it names the variants.
    { type: 'heading', badge: view.badge, tone: view.tone, text: titleOf(view) },
    ...sentences([view.overall, view.decision]),
    ...blocks.filter(({ type }) => type !== 'table'),
    ...blocks.filter(({ type }) => type === 'table'),
    ...view.ranking,
    ...listed('worse'),
    ...listed('better'),
    ...describeMissing(view.missing, CASES_SHOWN.worse),
    { type: 'text', tone: 'quiet', text: 'Counts are means per repeat. A single case may move by chance.' },
    ...view.footnotes,
  ];
}

/** A verdict for a reader who has no script to draw the page. */
export function describeInFull(view: VerdictWithCases): Document {
  return [
    ...describeVerdict({ ...view, decision: [view.overall ?? [], view.decision].flat().join(' ') }),
    ...view.ranking,
    ...describeMissing(view.missing),
    ...view.footnotes,
  ];
}

/** A case fails only where it adds to harm that the verdict has shown, so that noise never turns a build red. */
export function verdictSuite(view: VerdictWithCases): TestSuite {
  const { measures, failed } = view;
  const harmed = measures.filter((_, index) => failed && view.changes[index]?.change.worse);
  const tests = view.cases.map((row) => {
    const output = measures.map((measure) => `${measure.label} ${fromTo(row, measure)}`).join(', ');
    const worse = harmed.some((measure) => harmOf(measure, row) > 0);
    return { name: row.id, output, failure: worse ? output : undefined };
  });
  const skipped = view.missing.map(({ id, why }) => ({ name: id, output: why, skipped: why }));
  const prose = proseOf([...describeVerdict(view), ...view.footnotes]);
  const output = [view.badge, view.overall ?? [], view.decision, prose].flat().join('\n');
  return {
    name: `${view.candidate} against ${view.baseline}`,
    tests: [{ name: 'verdict', output, failure: failed ? view.decision : undefined }, ...tests, ...skipped],
  };
}

function titleOf({ baseline, candidate, scope }: VerdictView): string {
  return `${candidate} against ${baseline} · ${scope}`;
}
