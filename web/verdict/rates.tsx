import { Fragment } from 'react';
import { placeOfRate, RATE_TICKS } from '../../src/report/verdict/pictures.ts';
import type { VerdictView } from '../../src/report/verdict/view.ts';

const share = (rate: number | null) => 100 * placeOfRate(rate);

/** For each side of a trade-off, a bar over the exchange rates at which it is shown better. */
export function Rates({ title, sides }: NonNullable<VerdictView['rates']>) {
  return (
    <div className="rates">
      <h2 className="sentence-case">{title}</h2>
      <div className="rate-axis quiet small" aria-hidden="true">
        {RATE_TICKS.map((rate) => (
          <span key={rate} style={{ left: `${share(rate)}%` }}>
            {rate}
          </span>
        ))}
      </div>
      <span />
      {sides.map(({ variant, range, text }, index) => (
        <Fragment key={index}>
          <span>
            <b>{variant}</b> is better
          </span>
          <div className="rate-track" aria-hidden="true">
            {range && <i style={{ left: `${share(range[0])}%`, right: `${100 - share(range[1])}%` }} />}
          </div>
          <span>{text}</span>
        </Fragment>
      ))}
    </div>
  );
}
