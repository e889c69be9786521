import {
  appendFileSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  rmSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { IncompleteError, messageOf } from '../errors.ts';
import type { ModelRequest } from '../models/model.ts';
import { digest } from '../text/digest.ts';
import { parseJson } from '../text/parse-json.ts';
import { type SentRequest, sentRequest } from './call.ts';
import type { Store } from './store/store.ts';
import type { StoredReply } from './stored-reply.ts';

export interface ReplySaver {
  /** Stores a paid reply with its request. If the store cannot take it, it is set aside and this fails. */
  save(stored: StoredReply, body: ModelRequest, isFree?: boolean): StoredReply;
  /** Stores the free replies, which cost nothing to make again and so wait to be written together. */
  flush(): void;
}

const FREE_AT_ONCE = 20_000;

interface SetAside {
  stored: StoredReply;
  sent?: SentRequest;
}

/** First takes in what an earlier command set aside, so nothing more is bought until the store works again. */
export function createReplySaver(
  store: Store,
  storePath: string,
  warn: (message: string) => void,
): ReplySaver {
  const aside = join(tmpdir(), `mihenk-unsaved-${digest(storePath)}.jsonl`);
  let lastDescribed: string | undefined;
  const waiting: SetAside[] = [];
  // In the order of the index, so that each of its pages is written once.
  const inOrder = () => waiting.splice(0).sort((a, b) => (a.stored.request < b.stored.request ? -1 : 1));
  const flush = () => waiting.length > 0 && store.atomically(() => inOrder().map(save));
  const save = ({ stored, sent }: SetAside) => {
    if (sent && stored.request !== lastDescribed) store.requests.put(stored.request, sent);
    lastDescribed = stored.request;
    return store.save(stored);
  };

  const file = lstatSync(aside, { throwIfNoEntry: false });
  if (file?.isFile() && isMine(file)) {
    for (const line of readFileSync(aside, 'utf8').split('\n')) {
      const entry = parseJson(line);
      if (entry) save(entry as SetAside);
    }
    rmSync(aside, { force: true });
  }

  const one: ReplySaver['save'] = (stored, body, isFree) => {
    const entry = { stored, sent: sentRequest(body) };
    if (isFree) {
      if (waiting.push(entry) >= FREE_AT_ONCE) flush();
      return stored;
    }
    try {
      return store.atomically(() => save(entry));
    } catch (error) {
      try {
        append(aside, `\n${JSON.stringify(entry)}`);
      } catch (cause) {
        warn(
          `Replies that were in flight could be neither stored nor set aside (${messageOf(cause)}). ` +
            'They will be bought again.',
        );
        throw error;
      }
      throw new IncompleteError(`${messageOf(error)} It takes in the last replies, which wait in ${aside}.`);
    }
  };
  return { save: one, flush };
}

function append(path: string, text: string): void {
  const { O_WRONLY, O_APPEND, O_CREAT, O_NOFOLLOW } = constants;
  const file = openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW, 0o600);
  try {
    if (!isMine(fstatSync(file))) throw new Error(`${path} belongs to another user`);
    appendFileSync(file, text);
  } finally {
    closeSync(file);
  }
}

/** Anyone can write to the temporary folder. */
function isMine({ uid }: { uid: number }): boolean {
  return uid === (process.getuid?.() ?? uid);
}
