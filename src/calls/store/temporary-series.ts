import { randomUUID } from 'node:crypto';
import { selectOne } from './database.ts';
import type { Store } from './store.ts';

/** Starts the name of a series that serves one command, for code that can change unseen. */
export const TEMPORARY = 'passing:';

export interface TemporarySeries {
  /** The same until a command with this origin has finished. */
  of(origin: string): string;
  finish(): void;
  /** Notes that the command has stopped short, so that the next one may go on from here. */
  interrupt(): void;
}

/** What can be seen of the user's code. */
export interface Code {
  /** Changes with a commit or an edit. */
  state(): string;
  /** Whether it may have changed since this time, in milliseconds. */
  changedSince(time: number): boolean;
}

/** An unfinished series is resumed only if the code is known not to have changed since its last sign of life. */
export function createTemporarySeries({ unfinished, database }: Store, code: Code): TemporarySeries {
  const names = new Map<string, string>();
  const lastAlive = (origin: string, series: string) =>
    Math.max(
      unfinished.get<number>(`stopped:${origin}`) ?? 0,
      selectOne<number | null>(database, 'SELECT max(at) FROM replies WHERE series GLOB ?', `${series}*`) ??
        0,
    );
  return {
    of(origin) {
      if (!names.has(origin)) {
        const prefix = `${TEMPORARY}${code.state()}:`;
        const fresh = prefix + randomUUID();
        const earlier = unfinished.get<string>(`series:${origin}`);
        if (earlier && (!earlier.startsWith(prefix) || code.changedSince(lastAlive(origin, earlier)))) {
          unfinished.remove(`series:${origin}`);
        }
        unfinished.put(`series:${origin}`, fresh);
        names.set(origin, unfinished.get(`series:${origin}`) ?? fresh);
      }
      return names.get(origin) as string;
    },
    interrupt() {
      for (const origin of names.keys()) unfinished.replace(`stopped:${origin}`, Date.now());
    },
    finish() {
      for (const [origin, name] of names) {
        unfinished.remove(`stopped:${origin}`);
        if (unfinished.get(`series:${origin}`) === name) unfinished.remove(`series:${origin}`);
      }
    },
  };
}

/** The series that unfinished commands would resume. */
export function unfinishedSeries({ unfinished }: Store): string[] {
  return unfinished.ids('series:').flatMap((id) => unfinished.get<string>(id) ?? []);
}
