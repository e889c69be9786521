import { amount, changeWithRange, signed } from '../../src/report/numbers.ts';
import type { ChangeRow } from '../../src/report/verdict/view.ts';
import type { Change } from '../../src/verdict/change.ts';
import { negated } from '../../src/verdict/measure.ts';
import { Icon } from '../ui/icon.tsx';
import { FromTo } from './from-to.tsx';

/** Gives a number of errors its place across the chart, in percent. */
type Scale = (value: number) => number;

/** Each measure's change as a range against zero and its margin, all on one scale. Harm lies to the right. */
export function Intervals({ rows }: { rows: ChangeRow[] }) {
  const at = scaleFor(rows.map(({ change, better }) => asHarm(change, better)));
  const areErrors = rows.every(({ better }) => better === 'lower');
  return (
    <div className="intervals">
      <div className="interval axis" aria-hidden="true">
        <span>{areErrors ? 'Errors' : 'Totals'} a repeat</span>
        <span className="directions" style={{ gridTemplateColumns: `${at(0)}% auto` }}>
          <span>← {areErrors ? 'fewer' : 'better'}</span>
          <span>{areErrors ? 'more' : 'worse'} →</span>
        </span>
        <span>Change (95% on new cases)</span>
      </div>
      {rows.map(({ label, better, change, baseline, candidate, rates, onNewCases }) => (
        <div className={`interval ${change.worse ? 'bad' : change.better ? 'good' : 'level'}`} key={label}>
          <div>
            <h2 className="sentence-case">{label}</h2>
            {baseline && candidate && <FromTo from={baseline} to={candidate} />}
            {rates && (
              <p className="quiet small">
                {rates.baseline} → {rates.candidate}
              </p>
            )}
          </div>

          <Range change={asHarm(change, better)} at={at} />
          <div>
            <p className="finding">
              <Icon
                name={change.worse || change.better ? (change.difference > 0 ? 'up' : 'down') : 'level'}
              />
              {signed(change.difference)}
              <span>({change.range.map(signed).join(' to ')})</span>
            </p>
            <p className="quiet small sentence-case">{onNewCases}</p>
          </div>
        </div>
      ))}
      <p className="legend" aria-hidden="true">
        <span>
          <i className="key-range" /> 95% range on new cases
        </span>
        <span>
          <i className="key-ceiling" /> most harm on these cases
        </span>
        <span>
          <i className="key-margin" /> tolerated harm
        </span>
      </p>
    </div>
  );
}

const asHarm = (change: Change, better: ChangeRow['better']) =>
  better === 'lower' ? change : negated(change);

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
