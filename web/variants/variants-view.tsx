import type { ReactNode } from 'react';
import type { Running } from '../../src/server/running.ts';
import type { Sides } from '../../src/verdict/pairs.ts';
import { Step } from '../set-up/after-set-up.tsx';
import type { Output } from '../shell/server.ts';
import { Loaded, Loading, useCall } from '../shell/use-call.tsx';
import { Icon } from '../ui/icon.tsx';
import { Empty } from '../ui/notice.tsx';
import { link, type Params, replaceRoute } from '../ui/route.ts';
import { DifferenceView } from './difference.tsx';
import { Launch } from './launch.tsx';
import { isBusy, RunningCard, useRunning } from './running.tsx';

export function VariantsView({ params }: { params: Params }) {
  const answer = useCall('project', {});
  const step = useCall('missingStep', {}).data;
  const [running, setRunning] = useRunning();
  const card = running && <RunningCard running={running} onChange={setRunning} />;
  if (running === undefined) return <Loading />;
  if (step && !running) return <Step step={step} />;
  // Stop must stay within reach when the settings cannot be read.
  if (!answer.data)
    return (
      <>
        {card}
        <Loaded answer={answer}>{() => null}</Loaded>
      </>
    );
  return (
    <Variants params={params} running={running} card={card} project={answer.data} onStart={setRunning} />
  );
}

interface Props {
  project: Output<'project'>;
  params: Params;
  running: Running | null;
  card: ReactNode;
  onStart(running: Running): void;
}

function Variants({ project, params, running, card, onStart }: Props) {
  const { variants, commit, maxCost } = project;
  const compared = running?.options ?? project.compared;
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
  if (baseline === undefined || candidate === undefined) {
    const text = `Add a second variant to \`mihenk.yaml\`, with \`extends: ${baseline ?? 'FIRST'}\` and the one thing that you want to change.`;
    return (
      <>
        {card}
        <Empty icon="variants" title="It takes two to compare" text={text} />
      </>
    );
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
        <div className="stack launch">
          {card}
          {!isBusy(running) && (
            <Launch names={names} limit={maxCost} last={running?.options} onStart={onStart} />
          )}
        </div>
        <div className="stack">
          <DifferenceView names={names} />
        </div>
      </div>
    </>
  );
}
