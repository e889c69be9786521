import { useState } from 'react';
import type { CaseView, ItemView } from '../../src/report/verdict/case-view.ts';
import { grouped } from '../../src/text/phrases.ts';
import { SIDES, type Sides } from '../../src/verdict/pairs.ts';
import { Segments } from '../ui/controls.tsx';
import { Icon } from '../ui/icon.tsx';
import { LabelMark } from '../ui/label-mark.tsx';

/** A case's products by group, or its checks, with how often each variant accepted each. */
export function Items({ caseView, names }: { caseView: CaseView; names: Sides<string> }) {
  const share = (item: ItemView, side: (typeof SIDES)[number]) =>
    item[side].accepted / caseView[side].replies.length;
  const lists = {
    changed: caseView.items.filter((item) => share(item, 'baseline') !== share(item, 'candidate')),
    wrong: caseView.items.filter((item) => item.baseline.wrong + item.candidate.wrong > 0),
    all: caseView.items,
  };
  const isSelect = caseView.kind === 'select';
  const [shown, setShown] = useState<keyof typeof lists>(
    isSelect && lists.changed.length > 0 ? 'changed' : 'all',
  );
  const letters = new Set(caseView.groups.map(({ letter }) => letter));
  const sections = [...caseView.groups, { letter: undefined, name: 'In no group' }]
    .map((group) => ({
      ...group,
      items: lists[shown]
        .filter((item) => (group.letter ? item.group === group.letter : !letters.has(item.group ?? '')))
        .sort((a, b) => (a.price ?? 0) - (b.price ?? 0)),
    }))
    .filter(({ items }) => items.length > 0);
  // With chunks or shuffling, a reply's numbers are not the products' places in the case.
  const numbered = isSelect && SIDES.every((side) => caseView[side].requests.length === 1);
  const priced = caseView.items.some(({ price }) => price !== undefined);
  const choices = (['changed', 'wrong', 'all'] as const).map((value) => ({
    value,
    text: { changed: 'Changed', wrong: 'Wrong', all: 'All' }[value],
    count: lists[value].length,
  }));

  return (
    <section>
      <div className="section-head">
        <div>
          <h3>{isSelect ? 'Products' : 'Checks'}</h3>
          <p className="quiet small">The repeats in which each {isSelect ? 'was accepted' : 'was met'}</p>
        </div>
        <Segments label="Rows to show" choices={choices} value={shown} onChange={setShown} />
      </div>
      <div className="card">
        <table className="items">
          <thead>
            <tr>
              <th scope="col">{isSelect ? 'Product' : 'Check'}</th>
              {priced && (
                <th scope="col" className="number">
                  Price
                </th>
              )}
              {isSelect && <th scope="col">Label</th>}
              {SIDES.map((side) => (
                <th scope="col" key={side}>
                  {names[side]}
                </th>
              ))}
            </tr>
          </thead>
          {sections.map(({ letter, name, items }) => (
            <tbody key={letter ?? ''}>
              {letters.size > 0 && (
                <tr className="group-head">
                  <th scope="rowgroup" colSpan={priced ? 5 : 4}>
                    {letter && <span className="letter">{letter}</span>} {name}
                  </th>
                </tr>
              )}
              {items.map((item) => (
                <tr key={item.n}>
                  <td className="item-name">
                    {item.name} {numbered && <span className="quiet small">#{item.n}</span>}
                  </td>
                  {priced && <td className="number">{item.price !== undefined && grouped(item.price, 2)}</td>}
                  {isSelect && (
                    <td className="item-label">
                      <LabelMark label={item.label} />
                    </td>
                  )}
                  {SIDES.map((side) => (
                    <td key={side} data-name={names[side]}>
                      <Rate caseView={caseView} item={item} side={side} />
                      {item[side].remarks.map((text) => (
                        <p className="quiet small remark" key={text}>
                          {text}
                        </p>
                      ))}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          ))}
        </table>
        {sections.length === 0 && <p className="nothing">None in this case.</p>}
      </div>
    </section>
  );
}

function Rate({
  caseView,
  item,
  side,
}: {
  caseView: CaseView;
  item: ItemView;
  side: (typeof SIDES)[number];
}) {
  const { accepted, wrong } = item[side];
  const repeats = caseView[side].replies.length;
  // A forbidden text is avoided, so such a check is met exactly when it is not wrong.
  const times = caseView.kind === 'select' ? accepted : repeats - wrong;
  const picked = caseView[side].baskets.some(({ pick }) => pick === item.n - 1);
  return (
    <span className={wrong > 0 ? 'rate bad' : 'rate'}>
      <i className="meter">
        <i style={{ width: `${(100 * times) / repeats}%` }} />
      </i>
      <span>
        {times}/{repeats}
      </span>
      {wrong > 0 && <span className="small">{item.label === 'accept' ? 'miss' : 'false accept'}</span>}
      {picked && (
        <span className="picked" title="The basket's pick">
          <Icon name="basket" />
          <span className="unseen">the basket's pick</span>
        </span>
      )}
    </span>
  );
}
