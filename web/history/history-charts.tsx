import { dot, gridY, link, type PlotOptions, ruleY } from '@observablehq/plot';
import type { PastVerdict } from '../../src/jobs/diagnose/history.ts';
import { amount, ERROR_NAMES } from '../../src/report/numbers.ts';
import { ERROR_KINDS, type ErrorKind } from '../../src/score/errors.ts';
import { clip } from '../../src/text/phrases.ts';
import { Chart } from '../ui/chart.tsx';

/** The room that one verdict needs, in pixels. The latest that fit are drawn. */
const STEP = 20;

/** For each kind of error, every verdict as a step from the baseline's count to the candidate's. */
export function HistoryCharts({ verdicts }: { verdicts: PastVerdict[] }) {
  const options = (kind: ErrorKind, width: number): PlotOptions => {
    const steps = verdicts
      .map((past, index) => {
        const { baseline, candidate } = past.today ?? past;
        const [from, to] = [baseline[kind], candidate[kind]];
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
      {ERROR_KINDS.filter((kind) =>
        verdicts.some((past) =>
          [past, past.today ?? past].some(({ baseline, candidate }) => baseline[kind] + candidate[kind] > 0),
        ),
      ).map((kind) => (
        <section className="card panel" key={kind}>
          <div className="section-head">
            <h2 className="sentence-case">{ERROR_NAMES[kind]} a repeat</h2>
            <p className="legend" aria-hidden="true">
              <span>○ baseline</span>
              <span>● candidate</span>
            </p>
          </div>
          <Chart label={`${ERROR_NAMES[kind]} in each verdict`} options={(width) => options(kind, width)} />
        </section>
      ))}
    </div>
  );
}
