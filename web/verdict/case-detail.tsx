import type { ReactNode } from 'react';
import type { CaseView, ItemView, SideView } from '../../src/report/verdict/case-view.ts';
import { count, grouped } from '../../src/text/phrases.ts';
import { SIDES, type Sides } from '../../src/verdict/pairs.ts';
import { Icon } from '../ui/icon.tsx';
import { Items } from './items.tsx';
import { Replies } from './replies.tsx';

export function CaseDetail(props: { caseView: CaseView; names: Sides<string>; children?: ReactNode }) {
  const { caseView, names, children } = props;
  return (
    <>
      <div className="section-head">
        <div>
          <h2 className="title">{caseView.query}</h2>
          <p className="quiet">
            {[
              caseView.items.length > 0 &&
                count(caseView.items.length, caseView.kind === 'select' ? 'product' : 'check'),
              !caseView.query.startsWith(caseView.id.slice(0, -1)) && caseView.id,
            ]
              .filter(Boolean)
              .join(' · ')}
          </p>
        </div>
        {children}
      </div>
      {caseView.baseline.baskets.length > 0 && (
        <div className="pair">
          {SIDES.map((side) => (
            <Baskets key={side} name={names[side]} side={caseView[side]} items={caseView.items} />
          ))}
        </div>
      )}
      {caseView.reference !== undefined && (
        <section className="replies">
          <h3>Reference</h3>
          <pre>{caseView.reference}</pre>
        </section>
      )}
      {caseView.items.length > 0 && <Items caseView={caseView} names={names} />}
      <div className="pair">
        {SIDES.map((side) => (
          <Replies key={side} name={names[side]} side={caseView[side]} />
        ))}
      </div>
    </>
  );
}

function Baskets({ name, side, items }: { name: string; side: SideView; items: ItemView[] }) {
  return (
    <section className="card basket">
      <h3>
        <Icon name="basket" /> The basket with {name}
      </h3>
      {side.baskets.map((basket, index) => {
        const item = items[basket.pick ?? -1];
        const faults = [
          basket.wrong && 'wrong pick',
          basket.overpaid && `overpaid by ${grouped(basket.amount, 2)}`,
          basket.empty && 'left empty',
        ].filter(Boolean);
        return (
          <div key={index}>
            <p className="pick">
              <b>{item?.name ?? (basket.unusable ? 'An unusable reply' : 'Nothing')}</b>
              {item?.price !== undefined && <span className="number">{grouped(item.price, 2)}</span>}
            </p>
            <p className="small">
              <span className={`mark ${faults.length > 0 ? 'bad' : 'good'}`}>
                <Icon name={faults.length > 0 ? 'cross' : 'check'} />
                {faults.join(', ') || (item ? 'the cheapest that belongs' : 'rightly')}
              </span>
              <span className="quiet">
                {' '}
                in {basket.times} of {count(side.replies.length, 'repeat')}
              </span>
            </p>
          </div>
        );
      })}
    </section>
  );
}
