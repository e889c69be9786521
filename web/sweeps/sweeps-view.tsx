import type { Swept } from '../../src/features/sweep/record.ts';
import { SETTING_NAMES } from '../../src/features/sweep/words.ts';
import { AfterSetUp } from '../set-up/after-set-up.tsx';
import { Loaded, useCall } from '../shell/use-call.tsx';
import { Command, Empty } from '../ui/notice.tsx';
import { link, type Params, replaceRoute } from '../ui/route.ts';
import { when } from '../ui/when.ts';
import { Sweep } from './sweep.tsx';

export function SweepsView({ params }: { params: Params }) {
  return (
    <Loaded answer={useCall('sweeps', {})}>
      {(sweeps) => {
        const id = params.id ?? sweeps.at(-1)?.id;
        if (id === undefined)
          return (
            <AfterSetUp>
              <NoSweep />
            </AfterSetUp>
          );
        return (
          <>
            {sweeps.length > 1 && (
              <select
                className="which"
                aria-label="Sweep"
                value={id}
                onChange={({ target }) => replaceRoute(link('sweeps', { id: target.value }))}
              >
                {sweeps.toReversed().map(({ id, variant, at, swept = {} }, index) => (
                  <option key={id} value={id}>
                    {sweeps.length - index}.{' '}
                    {[
                      variant,
                      ...Object.entries(swept).map(
                        ([name, values]) => `${SETTING_NAMES[name as Swept]} ${values.join(', ')}`,
                      ),
                      when(at),
                    ].join(' · ')}
                  </option>
                ))}
              </select>
            )}
            <StoredSweep id={id} />
          </>
        );
      }}
    </Loaded>
  );
}

function StoredSweep({ id }: { id: string }) {
  return <Loaded answer={useCall('sweep', { id })}>{(view) => <Sweep view={view} />}</Loaded>;
}

function NoSweep() {
  return (
    <Empty
      icon="sweeps"
      title="No sweep yet"
      text="A sweep tries one variant at several temperatures, output limits or chunk sizes, and shows what each costs."
    >
      <Command line="mihenk sweep VARIANT --temperature 0,0.5,1" />
    </Empty>
  );
}
