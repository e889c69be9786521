import type { PastVerdict } from '../../src/features/history/history.ts';
import { historyHeadline, historyNotes } from '../../src/features/history/notes.ts';
import { amount } from '../../src/report/numbers.ts';
import { badgeOf } from '../../src/report/verdict/badge.ts';
import { count } from '../../src/text/phrases.ts';
import type { Measure } from '../../src/verdict/measure.ts';
import { AfterSetUp } from '../set-up/after-set-up.tsx';
import { Loaded, useCall } from '../shell/use-call.tsx';
import { Badge } from '../ui/badge.tsx';
import { Empty, Prose } from '../ui/notice.tsx';
import { link } from '../ui/route.ts';
import { when } from '../ui/when.ts';
import { FromTo } from '../verdict/from-to.tsx';
import { HistoryCharts } from './history-charts.tsx';

export function HistoryView() {
  return (
    <Loaded answer={useCall('history', {})}>
      {({ verdicts, measures }) =>
        verdicts.length > 0 ? (
          <History verdicts={verdicts} measures={measures} />
        ) : (
          <AfterSetUp>
            <Empty
              icon="history"
              title="No history yet"
              text="Every verdict is recorded here, and scored again whenever a label changes."
            >
              {' '}
              <a className="button primary" href={link('variants')}>
                Compare two variants
              </a>{' '}
            </Empty>
          </AfterSetUp>
        )
      }
    </Loaded>
  );
}

function History({ verdicts, measures }: { verdicts: PastVerdict[]; measures: Measure[] }) {
  return (
    <>
      <header className="headline">
        <h1>{historyHeadline(verdicts)}</h1>
        <p className="lead">Each is scored again from the very replies that it used. No model is called.</p>
      </header>
      <HistoryCharts verdicts={verdicts} measures={measures} />
      <ol className="card history" reversed>
        {verdicts
          .map((past, index) => <Entry key={past.id} past={past} measures={measures} number={index + 1} />)
          .reverse()}
      </ol>
    </>
  );
}

function Entry({ past, measures, number }: { past: PastVerdict; measures: Measure[]; number: number }) {
  const now = past.today ?? past;
  const title = `${past.candidate.name} against ${past.baseline.name}`;
  const notes = historyNotes(past);
  return (
    <li>
      <span className="letter">{number}</span>
      <div>
        <b>{past.today ? <a href={link('verdict', { id: past.id })}>{title}</a> : title}</b>
        <p className="quiet small">
          {when(past.at)} · {count(now.cases, 'case')} × {count(past.candidate.repeats, 'repeat')}
        </p>
      </div>
      {measures.map(({ name, label }) => (
        <span className="live-figure" key={name}>
          <span className="quiet small sentence-case">{label}</span>
          {past.differencesOnly ? (
            '–'
          ) : (
            <FromTo from={amount(now.baseline[name] ?? 0)} to={amount(now.candidate[name] ?? 0)} />
          )}
        </span>
      ))}
      <div className="history-verdict">
        <Badge {...badgeOf({ ...now, plan: past.plan })} />
        {past.changed && <p className="small">was {badgeOf(past).badge.toLowerCase()}</p>}
      </div>
      {notes.length > 0 && (
        <p className="quiet small history-notes">
          <Prose text={notes.join(' ')} />
        </p>
      )}
    </li>
  );
}
