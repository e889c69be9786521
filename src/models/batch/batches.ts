import type { ModelRequest, Reply } from '../model.ts';

/** One call of a batch. Its id is up to 50 letters, digits, `_` and `-`, and is unique in the batch. */
export interface BatchCall {
  id: string;
  request: ModelRequest;
}

/** JSON to save before submitting. With it, a batch is found again even if its id never arrived. */
export interface BatchTicket {
  /** A random tag that starts the id of each of its calls. */
  mark: string;
  size: number;
  /** Milliseconds since 1970, shortly before the submission. */
  at: number;
}

export interface PreparedBatch {
  ticket: BatchTicket;
  callIds: string[];
  /** Gives the batch's id. After any failure the batch may exist all the same: `find` it before trying again. */
  submit(signal?: AbortSignal): Promise<string>;
}

/** `unsure`: a running batch may be this one, which shows only once it has ended. Ask again later. */
export type BatchSearch = { state: 'found'; id: string } | { state: 'absent' } | { state: 'unsure' };

export interface BatchProgress {
  /** No more calls will be answered, and what there is can be collected. */
  ended: boolean;
  done: number;
  total: number;
  /** Why the provider refused the whole batch. */
  failure?: string;
  /** It was refused for holding more tokens than the account may have waiting. */
  tooLarge?: boolean;
}

/** The error is what a live call would have thrown. */
export type BatchResult = { id: string; reply: Reply } | { id: string; error: Error };

/** A provider's batch API. Each step fails as a live call does, and none retries. */
export interface Batches {
  /** Builds the bodies and splits them at the provider's limits, one batch at a time. Sends nothing. */
  prepare(calls: Iterable<BatchCall>): AsyncIterable<PreparedBatch>;
  find(ticket: BatchTicket, signal?: AbortSignal): Promise<BatchSearch>;
  poll(id: string, signal?: AbortSignal): Promise<BatchProgress>;
  /**
   * The results of an ended batch, in any order; calls that never ran may be absent. Parsing a reply
   * needs its request, so one for which `requestOf` gives none is skipped.
   */
  collect(
    id: string,
    requestOf: (callId: string) => ModelRequest | undefined,
    signal?: AbortSignal,
  ): AsyncIterable<BatchResult>;
  /** Deletes the prompts and replies of an ended batch at the provider, once the replies are stored. */
  discard(id: string, signal?: AbortSignal): Promise<void>;
}
