import type { Reply } from '../models/model.ts';

/** Where a reply belongs. */
export interface Slot {
  /** The digest of the case and its full request. */
  request: string;
  /** Empty for the ordinary series. */
  series: string;
  repeat: number;
}

export interface StoredReply extends Slot {
  /** When it arrived, in milliseconds since 1970. */
  at: number;
  /** The identity of the run or comparison that fetched it. */
  origin: string;
  reply: Reply;
}

/** A reply's key in the store. */
export type ReplyKey = [request: string, series: string, repeat: number, version: string];

export function replyKey({ request, series, repeat, reply }: StoredReply): ReplyKey {
  return [request, series, repeat, reply.version ?? ''];
}

export function slotKey({ request, series, repeat }: Slot): string {
  return `${request} ${series} ${repeat}`;
}
