import type { SweepView } from '../../src/features/sweep/past-sweeps.ts';
import { SWEPT } from '../../src/features/sweep/record.ts';
import { describeSweepTable, SETTING_NAMES } from '../../src/features/sweep/words.ts';
import { count } from '../../src/text/phrases.ts';
import { Blocks } from '../ui/blocks.tsx';
import { Prose } from '../ui/notice.tsx';
import { when } from '../ui/when.ts';
import { SweepCharts } from './sweep-charts.tsx';

export function Sweep({ view: { table, at } }: { view: SweepView }) {
  const { variant, source, cases, repeats, rows, advice } = table;
  const swept = SWEPT.filter((setting) => rows[0]?.settings[setting] !== undefined);
  const figures = describeSweepTable(table).filter(({ type }) => type === 'table' || type === 'text');
  return (
    <>
      <header className="headline">
        <p className="kicker">
          <span>
            <b>{variant}</b> on {source}
          </span>
          <span className="quiet">
            {count(cases, 'case')} × {count(repeats, 'repeat')} · {when(at)}
          </span>
        </p>
        <h1>
          What the {swept.map((setting) => SETTING_NAMES[setting]).join(' and ')}{' '}
          {swept.length > 1 ? 'cost' : 'costs'}
        </h1>
        <ul className="advice">
          {advice.sentences.map((sentence) => (
            <li key={sentence}>
              <Prose text={sentence} />
            </li>
          ))}
        </ul>
      </header>
      <SweepCharts rows={rows} measures={table.measures} swept={swept} />
      <Blocks blocks={figures} />
    </>
  );
}
