import { IncompleteError } from '../errors.ts';
import { examples } from '../text/phrases.ts';
import type { Call } from './call.ts';
import type { Store } from './store/store.ts';
import { type ReplyKey, type StoredReply, slotKey } from './stored-reply.ts';

/** How often one command follows a model to a new version before it gives up. */
const MOST_PASSES = 3;

/** A command's view of the store. It never pools replies that report different model versions. */
export interface Replies {
  /** The calls that have no usable reply yet, each once. */
  missing(calls: Call[]): Call[];
  /** Like `missing`, after reading what has been stored for these calls by other means than `add`. */
  reread(calls: Call[]): Call[];
  /** Reads these calls' replies from the store, once. `missing` and `obtain` do so too. */
  load(calls: Call[]): void;
  /** The stored reply to a call that has been loaded. */
  get(call: Call): StoredReply | undefined;
  /** A reply that `get` has given. */
  byKey(key: ReplyKey): StoredReply;
  add(call: Call, stored: StoredReply): void;
  forget(stored: StoredReply): void;
  /** Fetches what is missing, and again what an older model version answered. */
  obtain(calls: Call[], fetch: (missing: Call[]) => Promise<void>): Promise<void>;
  /** Changes whenever a model is found to have moved to another version. */
  epoch(): number;
}

export function createReplies(store: Store): Replies {
  const bySeries = new Map<string, Map<string, StoredReply[]>>();
  const newest = new Map<string, StoredReply>();
  let epoch = 0;

  const add: Replies['add'] = ({ modelRef, series, request }, stored) => {
    const list = bySeries.get(series)?.get(request);
    const same = ({ repeat, reply }: StoredReply) =>
      repeat === stored.repeat && reply.version === stored.reply.version;
    if (list && !list.some(same)) bySeries.get(series)?.set(request, list.concat(stored));
    const known = newest.get(modelRef.identity);
    if (stored.reply.version === undefined || (known && timeOf(known) > timeOf(stored))) return;
    if (known && known.reply.version !== stored.reply.version) epoch++;
    newest.set(modelRef.identity, stored);
  };

  const load = (calls: Call[], again = false): void => {
    const unread = new Map<string, Map<string, Call>>();
    for (const call of calls) {
      const { series, request } = call;
      const known = bySeries.get(series)?.has(request);
      if (known && !again) continue;
      if (!known) bySeries.set(series, (bySeries.get(series) ?? new Map()).set(request, []));
      unread.set(series, (unread.get(series) ?? new Map()).set(request, call));
    }
    for (const [series, byRequest] of unread) {
      for (const stored of store.find([...byRequest.keys()], series)) {
        add(byRequest.get(stored.request) as Call, stored);
      }
    }
  };

  const get: Replies['get'] = ({ modelRef, series, request, repeat }) => {
    const version = newest.get(modelRef.identity)?.reply.version;
    return bySeries
      .get(series)
      ?.get(request)
      ?.find((stored) => stored.repeat === repeat && (stored.reply.version ?? version) === version);
  };

  const missing: Replies['missing'] = (calls) => {
    load(calls);
    const slots = new Set<string>();
    return calls.filter((call) => !get(call) && slots.size < slots.add(slotKey(call)).size);
  };

  return {
    missing,
    reread(calls) {
      load(calls, true);
      return missing(calls);
    },
    load,
    get,
    byKey: ([request, series, repeat, version]) =>
      bySeries
        .get(series)
        ?.get(request)
        ?.find(
          (stored) => stored.repeat === repeat && (stored.reply.version ?? '') === version,
        ) as StoredReply,
    add,
    forget(stored) {
      const byRequest = bySeries.get(stored.series);
      byRequest?.set(
        stored.request,
        byRequest.get(stored.request)?.filter((other) => other !== stored) ?? [],
      );
    },
    epoch: () => epoch,
    async obtain(calls, fetch) {
      for (let pass = 0; ; pass++) {
        const wanted = missing(calls);
        const [first] = wanted;
        if (!first) return;
        if (pass < MOST_PASSES) {
          await fetch(wanted);
          continue;
        }
        const versions = [newest.get(first.modelRef.identity), ...store.find([first.request], first.series)];
        const names = new Set(versions.flatMap((stored) => stored?.reply.version ?? []));
        throw new IncompleteError(
          `${first.modelRef.name} keeps answering as different versions (${examples([...names])}), and those ` +
            'are never pooled. Name one version as the model, or run the same command when it has settled.',
        );
      }
    },
  };
}

/** A reply from the future was stored under a wrong clock, and must not pass for the newest. */
function timeOf({ at }: StoredReply): number {
  return at > Date.now() ? 0 : at;
}
