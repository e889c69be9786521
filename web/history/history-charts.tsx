import { dot, gridY, link, type PlotOptions, ruleY } from '@observablehq/plot';
import type { PastVerdict } from '../../src/features/history/history.ts';
import { amount } from '../../src/report/numbers.ts';
import { clip } from '../../src/text/phrases.ts';
import type { Measure } from '../../src/verdict/measure.ts';
import { Chart } from '../ui/chart.tsx';

/** The room that one verdict needs, in pixels. The latest that fit are drawn. */
const STEP = 20;

/** For each measure, every verdict as a step from the baseline's count to the candidate's. */
export function HistoryCharts({ verdicts, measures }: { verdicts: PastVerdict[]; measures: Measure[] }) {
  const options = (name: string, width: number): PlotOptions => {
    const steps = verdicts
      .flatMap((past, index) => {
        if (past.differencesOnly) return [];
        const { baseline, candidate } = past.today ?? past;
        const [from, to] = [baseline[name] ?? 0, candidate[name] ?? 0];
        return {
          x: index + 1,
          from,
          to,
          title: `${past.candidate.name}: ${amount(from)} → ${amount(to)}`,
        };
      })
      .slice(-Math.floor((width - 64) / STEP));
    const room = Math.floor((width - 64) / steps.length / 7) - 3;
    const tickFormat = (x: number) =>
      room < 5 ? `${x}` : `${x}. ${clip(verdicts[x - 1]?.candidate.name ?? '', room)}`;
    return {
      height: 220,
      marginLeft: 44,
      marginTop: 12,
      marginBottom: 42,
      x: { type: 'point', label: 'verdict', labelAnchor: 'center', tickSize: 0, tickFormat },
      y: {
        label: null,
        tickSize: 0,
        ticks: 4,
        nice: 4,
        domain: [0, Math.max(1, ...steps.flatMap(({ from, to }) => [from, to]))],
      },
      marks: [
        gridY({ ticks: 4 }),
        ruleY([0], { strokeOpacity: 0.4 }),
        link(steps, { x: 'x', y1: 'from', y2: 'to', stroke: 'var(--series-0)', strokeWidth: 2 }),
        dot(steps, { x: 'x', y: 'from', r: 5, stroke: 'var(--series-0)', fill: 'var(--card)' }),
        dot(steps, { x: 'x', y: 'to', r: 4, fill: 'var(--series-0)', title: 'title' }),
      ],
    };
  };
  return (
    <div className="charts">
      {measures
        .filter(({ name }) =>
          verdicts.some(
            (past) =>
              !past.differencesOnly &&
              [past, past.today ?? past].some(({ baseline, candidate }) => baseline[name] || candidate[name]),
          ),
        )
        .map(({ name, label }) => (
          <section className="card panel" key={name}>
            <div className="section-head">
              <h2 className="sentence-case">{label} a repeat</h2>
              <p className="legend" aria-hidden="true">
                <span>○ baseline</span>
                <span>● candidate</span>
              </p>
            </div>
            <Chart label={`${label} in each verdict`} options={(width) => options(name, width)} />
          </section>
        ))}
    </div>
  );
}
