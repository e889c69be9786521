/** The two measures of the simulated task. */
export const ERROR_KINDS = ['falseAccepts', 'misses'] as const;

export type ErrorKind = (typeof ERROR_KINDS)[number];
export type ByKind<T> = Record<ErrorKind, T>;

export function byKind<T>(make: (kind: ErrorKind) => T): ByKind<T> {
  return { falseAccepts: make('falseAccepts'), misses: make('misses') };
}
