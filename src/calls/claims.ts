import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Call } from './call.ts';
import { ifWritable } from './store/database.ts';
import type { Store } from './store/store.ts';
import { slotKey } from './stored-reply.ts';

const HEARTBEAT_MS = 3000;
/** A command that is silent for this long is suspended, or has died where its process cannot be seen. */
const SILENT_MS = 20_000;

interface Heartbeat {
  host: string;
  pid: number;
  at: number;
}

export interface CallClaim {
  mine: Call[];
  /** The calls that other commands are making now. */
  theirs: Call[];
  /** Whether one of those commands is still at it. */
  taken(): boolean;
  release(): void;
}

/** Tells other commands in this project which calls are about to be made, so that none is bought twice. */
export function claimCalls(store: Store, calls: Call[]): CallClaim {
  const unfinished = store.unfinished;
  if (calls.every(({ modelRef }) => modelRef.builtin)) {
    return { mine: calls, theirs: [], taken: () => false, release() {} };
  }
  const owner = randomUUID();
  const beat = () =>
    unfinished.replace(`alive:${owner}`, { host: hostname(), pid: process.pid, at: Date.now() });
  const drop = (name: string) => {
    unfinished.remove(`claim:${name}`);
    unfinished.remove(`alive:${name}`);
  };
  const mine: Call[] = [];
  const theirs: Call[] = [];
  const otherOwners = new Set<string>();

  store.atomically(() => {
    const ownerOf = new Map<string, string>();
    for (const other of owners(store)) {
      if (!isAlive(store, other)) drop(other);
      for (const key of unfinished.get<string[]>(`claim:${other}`) ?? []) ownerOf.set(key, other);
    }
    for (const call of calls) {
      const otherOwner = ownerOf.size > 0 ? ownerOf.get(slotKey(call)) : undefined;
      (otherOwner ? theirs : mine).push(call);
      if (otherOwner) otherOwners.add(otherOwner);
    }
    unfinished.put(`claim:${owner}`, mine.map(slotKey));
    beat();
  });
  const timer = setInterval(() => ifWritable(beat), HEARTBEAT_MS).unref();

  return {
    mine,
    theirs,
    taken: () => [...otherOwners].some((otherOwner) => isAlive(store, otherOwner)),
    release() {
      clearInterval(timer);
      ifWritable(() => store.atomically(() => drop(owner)));
    },
  };
}

/** Whether any command is making calls now. */
export function isBusy(store: Store): boolean {
  return owners(store).some((owner) => isAlive(store, owner));
}

function owners({ unfinished }: Store): string[] {
  return unfinished.ids('alive:').map((id) => id.slice('alive:'.length));
}

function isAlive({ unfinished }: Store, owner: string): boolean {
  const last = unfinished.get<Heartbeat>(`alive:${owner}`);
  if (!last || Math.abs(Date.now() - last.at) > SILENT_MS) return false;
  try {
    return last.host !== hostname() || process.kill(last.pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
