import { CallError } from '../models/model.ts';
import { clip } from '../text/phrases.ts';
import { ifWritable } from './store/database.ts';
import type { Store } from './store/store.ts';
import { type Slot, type StoredReply, slotKey } from './stored-reply.ts';

const PREFIX = 'failed:';

/**
 * An error that mihenk does not know may be the model's own bad output, and trying again would then flatter it.
 * So each reply carries the failures before it, also those of an earlier command.
 */
export interface RetryLog {
  note(slot: Slot, error: unknown): void;
  attach(stored: StoredReply): StoredReply;
}

export function createRetryLog({ unfinished }: Store, errorText: (error: Error) => string): RetryLog {
  const failed = new Set(unfinished.ids(PREFIX));
  return {
    note(slot, error) {
      if (!(error instanceof CallError) || error.failure === 'exhausted') return;
      const id = PREFIX + slotKey(slot);
      const reason = error.failure === 'throttled' ? THROTTLED : reasonIn(errorText(error));
      failed.add(id);
      ifWritable(() =>
        unfinished.replace(id, [...new Set([...(unfinished.get<string[]>(id) ?? []), reason])]),
      );
    },
    attach(stored) {
      const id = failed.size > 0 && PREFIX + slotKey(stored);
      if (!id || !failed.delete(id)) return stored;
      const retried = unfinished.get<string[]>(id);
      ifWritable(() => unfinished.remove(id));
      return { ...stored, reply: { ...stored.reply, retried } };
    },
  };
}

/** Without the ids that would make every message a reason of its own. */
function reasonIn(message: string): string {
  return clip(message.replace(/\s+/g, ' ').replace(/\b(?=\w*\d)\w{12,}|\b[\da-f-]{36}\b/gi, '…'), 160);
}

/** The one reason to try again that cannot be the model's doing. */
export const THROTTLED = 'a rate limit';
