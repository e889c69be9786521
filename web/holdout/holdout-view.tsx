import type { HoldoutStatus } from '../../src/jobs/holdout/status.ts';
import { describeHoldoutStatus } from '../../src/report/holdout.ts';
import { count, grouped } from '../../src/text/phrases.ts';
import { Loaded, useCall } from '../shell/use-call.tsx';
import { Blocks, Table } from '../ui/blocks.tsx';
import { Command, Empty } from '../ui/notice.tsx';
import { when } from '../ui/when.ts';

export function HoldoutView() {
  return (
    <Loaded answer={useCall('holdout', {})}>
      {(status) =>
        status && status.cases + status.burned.length > 0 ? (
          <Holdout status={status} />
        ) : (
          <Empty
            icon="holdout"
            title="There is no holdout"
            text="A holdout is a part of the set that no one tunes to. It tells whether a gain is real on new cases."
          >
            <Command line="mihenk split" />
          </Empty>
        )
      }
    </Loaded>
  );
}

function Holdout({ status }: { status: HoldoutStatus }) {
  const { cases, usableCases, looksLeft, looks, burned } = status;
  const events = [
    ...looks.map(({ at, command, variants }) => ({ at, cells: [`Look: ${command}`, variants.join(', ')] })),
    ...burned.map(({ at, query, reason }) => ({
      at,
      cells: ['Burned', reason ? `${query}: ${reason}` : query],
    })),
  ].sort((a, b) => b.at.localeCompare(a.at));
  const figures = {
    'Cases held out': cases,
    'Of them not spent': usableCases,
    'Looks taken': looks.length,
    'Cases burned': burned.length,
  };
  return (
    <>
      <header className="headline">
        <h1>{usableCases > 0 ? `${count(looksLeft, 'look')} left` : 'The holdout is spent'}</h1>
        <p className="lead">
          No one tunes to these cases, so they tell whether a gain holds on new ones. Every look wears that
          down, and their results are never shown here.
        </p>
      </header>
      <div className="card">
        <dl className="figures">
          {Object.entries(figures).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>
                <b>{grouped(value)}</b>
              </dd>
            </div>
          ))}
        </dl>
      </div>
      {events.length > 0 && (
        <Table
          align="lll"
          head={['When', 'What', 'With']}
          rows={events.map(({ at, cells }) => [when(at), ...cells])}
        />
      )}
      <Blocks blocks={describeHoldoutStatus(status).filter(({ type }) => type === 'next')} />
    </>
  );
}
