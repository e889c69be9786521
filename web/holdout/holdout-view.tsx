import type { HoldoutStatus } from '../../src/features/holdout/status.ts';
import { describeHoldoutStatus, holdoutState } from '../../src/features/holdout/words.ts';
import { grouped } from '../../src/text/phrases.ts';
import { AfterSetUp } from '../set-up/after-set-up.tsx';
import { Action } from '../shell/action.tsx';
import { call } from '../shell/server.ts';
import { Loaded, useCall } from '../shell/use-call.tsx';
import { Blocks, Table } from '../ui/blocks.tsx';
import { Empty } from '../ui/notice.tsx';
import { when } from '../ui/when.ts';

export function HoldoutView() {
  return (
    <Loaded answer={useCall('holdout', {})}>
      {(status) =>
        status && status.cases + status.unlabelledCases + status.burned.length > 0 ? (
          <Holdout status={status} />
        ) : (
          <AfterSetUp needs="import">
            <Empty
              icon="holdout"
              title="There is no holdout"
              text="A holdout is a part of the set that no one tunes to. It tells whether a gain is real on new cases."
            >
              <Action
                work={async () => {
                  if ((await call('split', {})) === 0)
                    throw new Error(
                      'No case could be held out. Only one that has never been run, and that no prompt names, can be.',
                    );
                }}
              >
                Hold out a quarter of the cases
              </Action>
            </Empty>
          </AfterSetUp>
        )
      }
    </Loaded>
  );
}

function Holdout({ status }: { status: HoldoutStatus }) {
  const { cases, usableCases, unlabelledCases, looks, burned } = status;
  const events = [
    ...looks.map(({ at, command, variants }) => ({ at, cells: [`Look: ${command}`, variants.join(', ')] })),
    ...burned.map(({ at, query, reason }) => ({
      at,
      cells: ['Burned', reason ? `${query}: ${reason}` : query],
    })),
    ...status.waived.map(({ at, text, reason }) => ({ at, cells: ['Line waived', `${text}: ${reason}`] })),
  ].sort((a, b) => b.at.localeCompare(a.at));
  const figures = {
    'Cases held out': cases + unlabelledCases,
    'Labelled and not spent': usableCases,
    'Looks taken': looks.length,
    'Cases burned': burned.length,
  };
  return (
    <>
      <header className="headline">
        <h1 className="sentence-case">{holdoutState(status).replace(/^spent$/, 'The holdout is spent')}</h1>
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
