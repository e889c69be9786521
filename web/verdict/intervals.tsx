import { onNewCases } from '../../src/report/measure/verdict-words.ts';
import { amount, changeWithRange, ERROR_NAMES, signed } from '../../src/report/numbers.ts';
import { ERROR_KINDS } from '../../src/score/errors.ts';
import type { Assessment } from '../../src/verdict/assess.ts';
import type { Change } from '../../src/verdict/verdict.ts';
import { Icon } from '../ui/icon.tsx';
import { FromTo } from './from-to.tsx';

/** The share of the width that the data may take, which leaves room for the figures at its ends. */
const SPREAD = 0.76;

/** Each kind of error's change as a range against zero and its margin, all on one scale. */
export function Intervals({ assessment }: { assessment: Assessment }) {
  const { baseline, candidate, changes, cost, plan } = assessment;
  const rows = [
    ...ERROR_KINDS.map((kind) => ({
      name: ERROR_NAMES[kind],
      change: changes[kind],
      figures: <FromTo from={amount(baseline[kind])} to={amount(candidate[kind])} />,
    })),
    ...(cost ? [{ name: `both, in misses, at ${plan.exchangeRate} to 1`, change: cost, figures: null }] : []),
  ];
  const marks = rows.flatMap(({ change }) =>
    change ? [...change.range, change.margin, change.ceiling] : [],
  );
  const reach = Math.max(1, ...marks.filter(Number.isFinite).map(Math.abs));
  return (
    <div className="intervals">
      <div className="interval axis" aria-hidden="true">
        <span>
          Errors a repeat: {baseline.variant} → {candidate.variant}
        </span>
        <span className="directions">
          <span>← fewer</span>
          <span>more →</span>
        </span>
        <span>Change, and on new cases</span>
      </div>
      {rows.map(({ name, change, figures }) => (
        <div className={`interval ${toneOf(change)}`} key={name}>
          <div>
            <h2 className="sentence-case">{name}</h2>
            {change && figures}
          </div>
          {change ? (
            <>
              <Range change={change} reach={reach} />
              <div>
                <p className="finding">
                  <Icon name={change.worse ? 'up' : change.better ? 'down' : 'level'} />
                  {signed(change.difference)}
                  <span>{change.worse ? 'worse' : change.better ? 'better' : 'within noise'}</span>
                </p>
                <p className="quiet small sentence-case">{onNewCases(change, assessment)}</p>
              </div>
            </>
          ) : (
            <p className="quiet small unmeasured">No assertions of this kind</p>
          )}
        </div>
      ))}
      <p className="legend" aria-hidden="true">
        <span>
          <i className="key-range" /> 95% range
        </span>
        <span>
          <i className="key-ceiling" /> most harm possible
        </span>
        <span>
          <i className="key-margin" /> tolerated harm
        </span>
      </p>
    </div>
  );
}

function toneOf(change: Change | undefined): string {
  return change?.worse ? 'bad' : change?.better ? 'good' : 'level';
}

function Range({ change, reach }: { change: Change; reach: number }) {
  const { difference, range, margin, ceiling } = change;
  const [low, high] = range;
  const at = (value: number) => 50 + 50 * SPREAD * Math.max(-1, Math.min(1, value / reach));
  const between = (from: number, to: number) => ({ left: `${at(from)}%`, width: `${at(to) - at(from)}%` });
  const words = `${changeWithRange(change)}. At worst ${signed(ceiling)}; ${amount(margin)} tolerated.`;
  return (
    <div className="range" role="img" aria-label={words} title={words}>
      <i className="margin" style={between(0, margin)} />
      <i className="zero" />
      <span className="tolerated" style={{ left: `${at(margin)}%` }}>
        {signed(margin)} tolerated
      </span>
      {ceiling > high && <i className="ceiling" style={between(high, ceiling)} />}
      <i className="bar" style={between(low, high)} />
      <i className="point" style={{ left: `${at(difference)}%` }} />
      {high > low && (
        <>
          <span className="end low" style={{ left: `${at(low)}%` }}>
            {signed(low)}
          </span>
          <span className="end" style={{ left: `${at(high)}%` }}>
            {signed(high)}
          </span>
        </>
      )}
    </div>
  );
}
