import { randomUUID } from 'node:crypto';
import type { Store } from './store.ts';

/** Starts the name of a series that serves one command, for code that can change unseen. */
export const TEMPORARY = 'passing:';

export interface TemporarySeries {
  /** The same until a command with this origin has finished. */
  of(origin: string): string;
  finish(): void;
}

/** `codeState` names what can be seen of the user's code. A series begun in another state is not resumed. */
export function createTemporarySeries({ unfinished }: Store, codeState: () => string): TemporarySeries {
  const names = new Map<string, string>();
  return {
    of(origin) {
      if (!names.has(origin)) {
        const prefix = `${TEMPORARY}${codeState()}:`;
        const fresh = prefix + randomUUID();
        if (unfinished.get<string>(`series:${origin}`)?.startsWith(prefix) === false)
          unfinished.remove(`series:${origin}`);
        unfinished.put(`series:${origin}`, fresh);
        names.set(origin, unfinished.get(`series:${origin}`) ?? fresh);
      }
      return names.get(origin) as string;
    },
    finish() {
      for (const [origin, name] of names) {
        if (unfinished.get(`series:${origin}`) === name) unfinished.remove(`series:${origin}`);
      }
    },
  };
}

/** The series that unfinished commands would resume. */
export function unfinishedSeries({ unfinished }: Store): string[] {
  return unfinished.ids('series:').flatMap((id) => unfinished.get<string>(id) ?? []);
}
