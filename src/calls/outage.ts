import { messageOf } from '../errors.ts';
import type { CallError } from '../models/model.ts';
import type { ModelRef } from '../models/model-ref.ts';

/** This many calls to one model failing all their retries, with no reply between, means that it is down. */
const FAILURES_IN_A_ROW = 12;
/** For each retry allowed, how long a server gets to come up before its first reply. */
const START_UP_MS = 500;

const UNREACHABLE =
  /^No server is listening|^The connection to \S+ failed: .*(ENOTFOUND|EAI_AGAIN|UNREACH|Connect Timeout)/;

/** Tells when going on would only fail every remaining call. Each model counts alone: another may be well. */
export interface Outages {
  answered(modelRef: ModelRef): void;
  /** Told of a failed attempt. True when the server has never answered and still takes no connection. */
  unreachable(modelRef: ModelRef, error: CallError): boolean;
  /** Told of a call that is out of retries. */
  down(modelRef: ModelRef): boolean;
}

export function watchOutages(retries: number): Outages {
  const deadline = performance.now() + retries * START_UP_MS;
  const answered = new Set<string>();
  const inARow = new Map<string, number>();
  return {
    answered({ identity }) {
      answered.add(identity);
      inARow.delete(identity);
    },
    unreachable: ({ identity }, error) =>
      !answered.has(identity) && performance.now() >= deadline && isUnreachable(error),
    down({ identity }) {
      const failures = (inARow.get(identity) ?? 0) + 1;
      inARow.set(identity, failures);
      return failures >= FAILURES_IN_A_ROW;
    },
  };
}

export function isUnreachable(error: unknown): boolean {
  return UNREACHABLE.test(messageOf(error));
}
