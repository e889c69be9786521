import type { ReactNode } from 'react';
import type { SetUpStep } from '../../src/server/set-up.ts';
import { Action } from '../shell/action.tsx';
import { call } from '../shell/server.ts';
import { Loaded, useCall } from '../shell/use-call.tsx';
import { Empty } from '../ui/notice.tsx';
import { link } from '../ui/route.ts';

const STEPS: SetUpStep[] = ['import', 'group', 'label', 'init'];

/** An empty view's own advice, once the project has had the steps up to `needs`. Until then, the next of those. */
export function AfterSetUp({ needs = 'init', children }: { needs?: SetUpStep; children: ReactNode }) {
  return (
    <Loaded answer={useCall('missingStep', {})}>
      {(step) => (step && STEPS.indexOf(step) <= STEPS.indexOf(needs) ? <Step step={step} /> : children)}
    </Loaded>
  );
}

export function Step({ step, children }: { step: SetUpStep; children?: ReactNode }) {
  switch (step) {
    case 'import':
      return (
        <Empty
          icon="import"
          title="Start with your cases"
          text="Import a table of inputs with their expected answers, or of queries with their products. `mihenk freeze` fetches products from your search."
        >
          <a className="button primary" href={link('import')}>
            Import a table
          </a>
        </Empty>
      );
    case 'group':
      return (
        <Empty
          icon="label"
          title="Group the products first"
          text="Grouping lets one key decide many products. It calls no model."
        >
          <Action work={() => call('group', {})}>Group them</Action>
          {children}
        </Empty>
      );
    case 'label':
      return (
        <Empty
          icon="label"
          title="Nothing is labelled yet"
          text="Say which groups of products belong under each term."
        >
          <a className="button primary" href={link('label')}>
            Label the terms
          </a>
        </Empty>
      );
    case 'init':
      return (
        <Empty
          icon="variants"
          title="No variants yet"
          text="A variant is a prompt with its model and settings, named in `mihenk.yaml`."
        >
          <Action
            work={async () => {
              if (!(await call('init', {})).includes('mihenk.yaml'))
                throw new Error('`mihenk.yaml` is there already. Add two variants to it, under `variants`.');
              location.hash = link('variants');
            }}
          >
            Write two to start from
          </Action>
        </Empty>
      );
  }
}
