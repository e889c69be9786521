import { onNewCases } from '../../src/report/measure/verdict-words.ts';
import { amount, changeWithRange, ERROR_NAMES, signed } from '../../src/report/numbers.ts';
import { ERROR_KINDS } from '../../src/score/errors.ts';
import type { Assessment } from '../../src/verdict/assess.ts';
import type { Change } from '../../src/verdict/verdict.ts';
import { Icon } from '../ui/icon.tsx';
import { FromTo } from './from-to.tsx';

/** Gives a number of errors its place across the chart, in percent. */
type Scale = (value: number) => number;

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
  const at = scaleFor(rows.flatMap(({ change }) => change ?? []));
  return (
    <div className="intervals">
      <div className="interval axis" aria-hidden="true">
        <span>Errors a repeat</span>
        <span className="directions" style={{ gridTemplateColumns: `${at(0)}% auto` }}>
          <span>← fewer</span>
          <span>more →</span>
        </span>
        <span>Change (95% range)</span>
      </div>
      {rows.map(({ name, change, figures }) => (
        <div className={`interval ${change?.worse ? 'bad' : change?.better ? 'good' : 'level'}`} key={name}>
          <div>
            <h2 className="sentence-case">{name}</h2>
            {change && figures}
          </div>
          {change ? (
            <>
              <Range change={change} at={at} />
              <div>
                <p className="finding">
                  <Icon name={change.worse ? 'up' : change.better ? 'down' : 'level'} />
                  {signed(change.difference)}
                  <span>({change.range.map(signed).join(' to ')})</span>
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

/** Fits every mark, and keeps room on both sides of zero for its captions. */
function scaleFor(changes: Change[]): Scale {
  const marks = changes.flatMap(({ range, margin, ceiling }) => [...range, margin, ceiling]);
  const [least, most] = [Math.min(0, ...marks), Math.max(0, ...marks)];
  const span = most - least || 1;
  const [from, to] = [Math.min(least, -0.3 * span), Math.max(most, 0.3 * span)];
  return (value) => 3 + (94 * (value - from)) / (to - from);
}

function Range({ change, at }: { change: Change; at: Scale }) {
  const { difference, range, margin, ceiling } = change;
  const [low, high] = range;
  const between = (from: number, to: number) => ({ left: `${at(from)}%`, width: `${at(to) - at(from)}%` });
  const words = `${changeWithRange(change)}. At worst ${signed(ceiling)}; ${amount(margin)} tolerated.`;
  return (
    <div className="range" role="img" aria-label={words} title={words}>
      <i className="travel" style={between(Math.min(0, difference), Math.max(0, difference))} />
      <i className="margin" style={between(0, margin)} />
      <i className="zero" style={{ left: `${at(0)}%` }} />
      <span className="tolerated" style={between(0, margin)}>
        {signed(margin)}
      </span>
      {ceiling > high && <i className="ceiling" style={between(high, ceiling)} />}
      <i className="bar" style={between(low, high)} />
      <i className="point" style={{ left: `${at(difference)}%` }} />
    </div>
  );
}
