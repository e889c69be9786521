import type { GoldenSet } from '../cases/case.ts';
import { fileState } from '../files/read-text.ts';
import type { StoredVerdict } from '../project/past-verdicts.ts';
import { pastVerdict, pastVerdicts } from '../project/past-verdicts.ts';
import { openProject, type Project, type ProjectOptions, readSet } from '../project/project.ts';
import type { OpenedPastVerdict, PastCommand } from '../report/verdict/past.ts';
import { reopenCommand } from '../report/verdict/past.ts';
import { rereadGolden } from '../set/file.ts';

/** The project as it is on disk now. The costly parts are read again only when their files have changed. */
export interface Reader {
  project(): Project;
  set(): GoldenSet;
  /** The verdict that answers the latest command today, unless an id is given; undefined before there is any. */
  verdict(id?: string): OpenedPastVerdict | undefined;
  past(id?: string): StoredVerdict | undefined;
}

export function openReader(options: ProjectOptions): Reader {
  const project = () => openProject(options);
  const lastSet = keepLast<GoldenSet>();
  const lastEvidence = keepLast<StoredVerdict>();
  const lastCommand = keepLast<PastCommand>();
  const lastOpened = keepLast<OpenedPastVerdict>();

  const set = () => {
    const now = project();
    const state = [fileState(now.setPath), fileState(now.ledgerPath), now.settings.language];
    return lastSet(state, () => readSet(now, (path) => rereadGolden(path).set));
  };
  const past = (id?: string) => {
    const latest = pastVerdicts(project()).at(-1);
    return latest && lastEvidence([id ?? latest.id, latest.at], () => pastVerdict(project(), id));
  };
  return {
    project,
    set,
    past,
    verdict(id) {
      const found = past(id);
      if (!found) return undefined;
      const today = set();
      // Any verdict of a command gives all of them, so the page can go from one to another.
      const { among = [found.entry.id] } = found.entry;
      const state = [among.join(), today, JSON.stringify(project().settings)];
      const command = lastCommand(state, () => reopenCommand(project(), today, found));
      const wanted = id ?? command.lead;
      return lastOpened([command, wanted], () => command.open(wanted));
    },
  };
}

function keepLast<Value>(): (keys: unknown[], make: () => Value) => Value {
  let last: { keys: unknown[]; value: Value } | undefined;
  return (keys, make) => {
    if (!last?.keys.every((key, index) => key === keys[index])) last = { keys, value: make() };
    return last.value;
  };
}
