import type { Sides } from '../../src/verdict/pairs.ts';
import type { Output } from '../shell/server.ts';
import { Loaded, useCall } from '../shell/use-call.tsx';
import { Icon } from '../ui/icon.tsx';
import { Command, Empty } from '../ui/notice.tsx';
import { link, type Params, replaceRoute } from '../ui/route.ts';
import { DifferenceView } from './difference.tsx';
import { Launch } from './launch.tsx';

export function VariantsView({ params }: { params: Params }) {
  return (
    <Loaded answer={useCall('project', {})}>{(project) => <Variants {...{ project, params }} />}</Loaded>
  );
}

function Variants({ project, params }: { project: Output<'project'>; params: Params }) {
  const { variants, commit, compared, maxCost } = project;
  const committed = commit ? variants.map((name) => `${name}@${commit}`) : [];
  const known = (...names: (string | undefined)[]) =>
    names.find((name) => [...variants, ...committed].includes(name as string));
  const baseline = known(
    params.baseline,
    variants.length === 1 ? committed[0] : undefined,
    compared?.baseline,
    'baseline',
    ...variants,
  );
  const others = [compared?.candidate, ...variants].filter((name) => name !== baseline);
  const candidate = known(params.candidate, ...others);
  if (baseline === undefined) {
    return (
      <Empty
        icon="variants"
        title="No variants yet"
        text="A variant is a prompt with its model and settings, named in `mihenk.yaml`."
      >
        <Command line="mihenk init" />
      </Empty>
    );
  }
  if (candidate === undefined) {
    const text = `Add a second variant to \`mihenk.yaml\`, with \`extends: ${baseline}\` and the one thing that you want to change.`;
    return <Empty icon="variants" title="It takes two to compare" text={text} />;
  }
  const names = { baseline, candidate };
  const choose = (next: Partial<Sides<string>>) => replaceRoute(link('variants', { ...names, ...next }));
  const option = (name: string) => <option key={name}>{name}</option>;
  const picker = (side: keyof Sides<string>) => (
    <label className="field">
      <span className="sentence-case">{side}</span>
      <select value={names[side]} onChange={({ target }) => choose({ [side]: target.value })}>
        {variants.map(option)}
        {commit && <optgroup label="As last committed">{committed.map(option)}</optgroup>}
      </select>
    </label>
  );
  return (
    <>
      <header className="headline">
        <h1>Variants</h1>
        <p className="lead">See what a change is, and what it costs to find out whether it is better.</p>
      </header>
      <div className="pickers">
        {picker('baseline')}
        <button
          type="button"
          className="plain"
          aria-label="Swap the two"
          onClick={() => choose({ baseline: candidate, candidate: baseline })}
        >
          <Icon name="swap" />
        </button>
        {picker('candidate')}
      </div>
      <div className="variants">
        <Launch names={names} limit={maxCost} />
        <div className="stack">
          <DifferenceView names={names} />
        </div>
      </div>
    </>
  );
}
