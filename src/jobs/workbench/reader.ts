import { statSync } from 'node:fs';
import { rereadGolden } from '../../golden/file.ts';
import type { GoldenSet } from '../../golden/schema.ts';
import { openProject, type Project, type ProjectOptions, readSet } from '../../project/project.ts';
import { pastVerdict, pastVerdicts } from '../past-verdicts.ts';
import { type ScoredVerdict, scoreReplies } from './verdict-view.ts';

/** The project as it is on disk now. The costly parts are read again only when their files have changed. */
export interface Reader {
  project(): Project;
  set(): GoldenSet;
  /** The latest verdict unless an id is given; undefined before there is any. */
  verdict(id?: string): ScoredVerdict | undefined;
}

export function openReader(options: ProjectOptions): Reader {
  const project = () => openProject(options);
  const lastSet = keepLast<GoldenSet>();
  const lastEvidence = keepLast<ReturnType<typeof pastVerdict>>();
  const lastScored = keepLast<ScoredVerdict>();

  const set = () => {
    const now = project();
    const state = [stateOf(now.setPath), stateOf(now.ledgerPath), now.settings.language];
    return lastSet(state, () => readSet(now, (path) => rereadGolden(path).set));
  };
  return {
    project,
    set,
    verdict(id) {
      const latest = pastVerdicts(project()).at(-1);
      if (!latest) return undefined;
      const past = lastEvidence([id ?? latest.id, latest.at], () => pastVerdict(project(), id));
      const today = set();
      return lastScored([past, today], () => scoreReplies(past, today, project()));
    },
  };
}

function stateOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return [path, stats?.ino, stats?.size, stats?.ctimeMs].join();
}

function keepLast<Value>(): (keys: unknown[], make: () => Value) => Value {
  let last: { keys: unknown[]; value: Value } | undefined;
  return (keys, make) => {
    if (!last?.keys.every((key, index) => key === keys[index])) last = { keys, value: make() };
    return last.value;
  };
}
