import { dot, gridY, line, type PlotOptions, ruleY } from '@observablehq/plot';
import type { Swept } from '../../src/features/sweep/record.ts';
import type { SweepRow } from '../../src/features/sweep/rows.ts';
import { SETTING_NAMES } from '../../src/features/sweep/words.ts';
import { mean } from '../../src/stats/descriptive.ts';
import { percent } from '../../src/text/phrases.ts';
import type { Measure } from '../../src/verdict/measure.ts';
import { totalOf } from '../../src/verdict/measure.ts';
import { Chart } from '../ui/chart.tsx';

interface Plotted {
  name: string;
  isShare: boolean;
  /** One value a repeat, or one for all. */
  read(row: SweepRow): number[];
}

const plottedFor = (measures: Measure[]): Plotted[] => [
  { name: 'Accuracy', isShare: true, read: (row) => row.accuracy },
  {
    name: 'Replies that change',
    isShare: true,
    read: ({ changedRate }) => (changedRate === null ? [] : [changedRate]),
  },
  { name: 'Truncated replies', isShare: true, read: (row) => [row.truncatedRate] },
  ...measures.map(({ name, label }) => ({
    name: `${label[0]?.toUpperCase()}${label.slice(1)} a repeat`,
    isShare: false,
    read: (row: SweepRow) => [totalOf(row, name)],
  })),
  { name: 'Output tokens', isShare: false, read: (row) => row.outputTokens },
];

/** In a grid, each line has its own shape as well as its own colour. */
const LOOKS = [
  { symbol: 'circle', sign: '●' },
  { symbol: 'square', sign: '■' },
  { symbol: 'triangle', sign: '▲' },
  { symbol: 'diamond2', sign: '◆' },
  { symbol: 'cross', sign: '✚' },
  { symbol: 'star', sign: '★' },
] as const;

const lookOf = (index: number, all: number) => ({
  ...(LOOKS[index % LOOKS.length] as (typeof LOOKS)[number]),
  colour:
    all > LOOKS.length ? `oklch(0.62 0.15 ${Math.round((360 * index) / all)})` : `var(--series-${index})`,
});

/** One small chart for each measure that is not zero throughout, along the setting with the most values. */
export function SweepCharts({
  rows,
  measures,
  swept,
}: {
  rows: SweepRow[];
  measures: Measure[];
  swept: Swept[];
}) {
  const valuesOf = (setting: Swept) => [...new Set(rows.map(({ settings }) => settings[setting] ?? 0))];
  const [along = 'temperature', ...others] = swept.toSorted(
    (a, b) => valuesOf(b).length - valuesOf(a).length,
  );
  const seriesOf = ({ settings }: SweepRow) =>
    others.map((each) => `${SETTING_NAMES[each]} ${settings[each]}`).join(', ');
  const series = [...new Set(rows.map(seriesOf))];
  const ticks = valuesOf(along).sort((a, b) => a - b);

  const options = ({ isShare, read }: Plotted): PlotOptions => ({
    height: 210,
    marginLeft: 44,
    marginTop: 12,
    marginBottom: 42,
    x: {
      type: 'point',
      domain: ticks,
      label: SETTING_NAMES[along],
      labelAnchor: 'center',
      tickSize: 0,
      tickFormat: String,
      padding: 0.3,
    },
    y: {
      label: null,
      tickSize: 0,
      ticks: 4,
      zero: true,
      nice: 4,
      ...(isShare && { domain: [0, 1], tickFormat: (share: number) => percent(share) }),
    },
    marks: [
      gridY({ ticks: 4 }),
      ruleY([0], { strokeOpacity: 0.4 }),
      ...series.flatMap((name, index) => {
        const { colour, symbol } = lookOf(index, series.length);
        const own = rows
          .filter((row) => seriesOf(row) === name && read(row).length > 0)
          .map((row) => ({ x: row.settings[along] ?? 0, values: read(row), y: mean(read(row)) }))
          .sort((a, b) => a.x - b.x);
        const repeats = own.flatMap(({ x, values }) => values.map((y) => ({ x, y })));
        const title = ({ x, y }: { x: number; y: number }) =>
          `${x}: ${isShare ? percent(y, 1) : y.toFixed(2)}`;
        return [
          dot(repeats, { x: 'x', y: 'y', r: 2, fill: colour, fillOpacity: 0.45 }),
          line(own, { x: 'x', y: 'y', stroke: colour, strokeWidth: 2 }),
          dot(own, { x: 'x', y: 'y', r: 3.5, fill: colour, symbol, title }),
        ];
      }),
    ],
  });

  const shown = plottedFor(measures).filter(
    ({ read }, index) => index === 0 || rows.some((row) => read(row).some(Boolean)),
  );
  return (
    <>
      {series.length > 1 && (
        <p className="legend">
          {series.map((name, index) => (
            <span key={name}>
              <b style={{ color: lookOf(index, series.length).colour }}>
                {lookOf(index, series.length).sign}
              </b>{' '}
              {name}
            </span>
          ))}
        </p>
      )}
      <div className="charts">
        {shown.map((measure) => (
          <section className="card panel" key={measure.name}>
            <h2>{measure.name}</h2>
            <Chart label={`${measure.name} by ${SETTING_NAMES[along]}`} options={() => options(measure)} />
          </section>
        ))}
      </div>
    </>
  );
}
