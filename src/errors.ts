/** Where in the user's files a problem lies. */
export interface Place {
  file: string;
  line?: number;
}

/**
 * Bad input, bad settings or a holdout leak. The command exits with 2.
 *
 * @example
 * await check().catch((error) => error instanceof InputError && console.log(error.place));
 */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly place: Place | undefined;

  constructor(message: string, place?: Place) {
    super(place ? `${describePlace(place)}: ${message}` : message);
    this.place = place;
  }
}

/**
 * Calls are missing, so there are no totals. Replies so far are stored; the command exits with 3.
 *
 * @example
 * await run({ variant: 'baseline', maxCost: 1 }).catch((error) => error instanceof IncompleteError);
 */
export class IncompleteError extends Error {
  override readonly name = 'IncompleteError';
}

export function describePlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
