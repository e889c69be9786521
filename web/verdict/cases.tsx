import { type CSSProperties, type ReactNode, useRef, useState } from 'react';
import { amount, signed } from '../../src/report/numbers.ts';
import type { CaseRow } from '../../src/report/verdict/cases.ts';
import type { VerdictWithCases } from '../../src/report/verdict/opened.ts';
import { grouped } from '../../src/text/phrases.ts';
import type { Measure } from '../../src/verdict/measure.ts';
import { Search, Segments } from '../ui/controls.tsx';
import { Icon } from '../ui/icon.tsx';
import { LongList } from '../ui/long-list.tsx';
import { link, type Params } from '../ui/route.ts';
import { type Find, useFound } from '../ui/use-found.ts';
import { CaseSheet } from './case-sheet.tsx';
import { Classes, type Confusion } from './classes.tsx';
import { FromTo } from './from-to.tsx';

const SHIFTS = {
  worse: { text: 'Worse', icon: 'up', tone: 'bad' },
  better: { text: 'Better', icon: 'down', tone: 'good' },
  traded: { text: 'Traded', icon: 'swap', tone: 'level' },
  same: { text: 'Level', icon: 'level', tone: 'level' },
} as const;

const idOf = ({ id }: CaseRow) => id;

export function Cases(props: {
  view: VerdictWithCases;
  params: Params;
  find: Find;
  detail(id: string): ReactNode;
}) {
  const { view, params, find, detail } = props;
  const [shift, setShift] = useState<CaseRow['shift'] | 'all'>('all');
  const [typed, setTyped] = useState('');
  const [cell, setCell] = useState<Confusion>();
  const list = useRef<HTMLElement>(null);
  const found = useFound(view.cases, idOf, typed, find).filter(
    ({ classes }) =>
      !cell || (classes?.expected === cell.expected && classes[cell.side].includes(cell.given)),
  );
  const choose = (next: Confusion) => {
    setCell(next);
    setShift('all');
    list.current?.scrollIntoView();
  };
  const having = (wanted: string) =>
    found.filter((row) => wanted === 'all' || (wanted === 'traded' ? row.traded : row.shift === wanted));
  const rows = having(shift);
  const choices = (['all', 'worse', 'better', 'traded', 'same'] as const)
    .filter((value) => value !== 'traded' || view.cases.some(({ traded }) => traded))
    .map((value) => ({
      value,
      text: value === 'all' ? 'All' : SHIFTS[value].text,
      count: having(value).length,
    }));
  const linkTo = (id?: string) => link('verdict', { id: id === undefined ? params.id : view.id, case: id });

  return (
    <>
      {view.classes && <Classes totals={view.classes} names={view} chosen={cell} onChoose={choose} />}
      <section ref={list} className="cases" style={{ '--measures': view.measures.length } as CSSProperties}>
        <div className="section-head">
          <div>
            <h2>Cases{view.casesFrom && `, ${view.casesFrom}`}</h2>
            <p className="quiet small">The worst regressions first, then the largest gains</p>
          </div>
          <Segments label="Cases to show" choices={choices} value={shift} onChange={setShift} />
          <Search label="Find a case" value={typed} onChange={setTyped} />
        </div>
        {cell && (
          <p className="chosen-cell">
            <b>{cell.expected}</b>, taken for <b>{cell.given}</b> by {view[cell.side]}{' '}
            <button type="button" onClick={() => setCell(undefined)}>
              Show all cases
            </button>
          </p>
        )}
        <div className="card">
          {' '}
          <div className="case-row column-heads" aria-hidden="true">
            <span>Case, and what moved most</span>
            {view.measures.map(({ name, label }) => (
              <span className="number sentence-case" key={name}>
                {label}
              </span>
            ))}
            <span className="number">Change</span>
          </div>
          {rows.length === 0 && <p className="nothing">No case matches.</p>}
          <LongList rows={rows} height={57}>
            {(row) => <Row row={row} measures={view.measures} href={linkTo(row.id)} />}
          </LongList>
        </div>
        {params.case !== undefined && (
          <CaseSheet id={params.case} ids={rows.map(({ id }) => id)} linkTo={linkTo}>
            {detail(params.case)}
          </CaseSheet>
        )}{' '}
      </section>
    </>
  );
}

function Row({ row, measures, href }: { row: CaseRow; measures: Measure[]; href: string }) {
  const { text, icon, tone } = SHIFTS[row.shift];
  return (
    <a className="case-row" href={href}>
      <span className="case-name">
        <b>{row.query.startsWith(row.id.replace(/…$/, '')) ? row.query : `${row.query} · ${row.id}`}</b>
        <span className="quiet small">
          {row.example ?? 'Nothing moved'}
          {row.moved > 1 && ` and ${grouped(row.moved - 1)} more`}
        </span>
      </span>
      {measures.map(({ name, label }) => (
        <span className="number" key={name}>
          <span className="cell-name">{label} </span>
          <FromTo from={amount(row.baseline[name] ?? 0)} to={amount(row.candidate[name] ?? 0)} />
        </span>
      ))}
      <span className={`shift ${tone}`}>
        <Icon name={icon} />
        <span className="unseen">{text}</span> {signed(row.change)}
      </span>
    </a>
  );
}
