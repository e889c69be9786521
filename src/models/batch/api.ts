import type * as z from 'zod';
import type { Draft } from '../adapter.ts';
import type { HttpRequest } from '../http.ts';
import type { Rejection } from '../rejection.ts';
import type { BatchProgress, BatchSearch, BatchTicket } from './batches.ts';

/** Requests under the provider's base URL, with its key. */
export interface BatchClient {
  json<T>(
    schema: z.ZodType<T>,
    path: string,
    request?: Partial<HttpRequest> & { query?: Record<string, string> },
  ): Promise<T>;
  lines<T>(schema: z.ZodType<T>, path: string): AsyncIterable<T>;
}

/** What differs between providers' batch APIs. A line's custom id starts with its ticket's mark. */
export interface BatchApi {
  limits: { calls: number; bytes: number };
  /** Sent with every request. */
  headers?: Record<string, string>;
  line(customId: string, draft: Draft): string;
  submit(
    client: BatchClient,
    lines: string[],
    mark: string,
    sent: Pick<Draft, 'url' | 'headers'>,
  ): Promise<string>;
  find(client: BatchClient, ticket: BatchTicket): Promise<BatchSearch>;
  poll(client: BatchClient, id: string): Promise<BatchProgress>;
  /** Each reply's body, or its rejection. */
  results(client: BatchClient, id: string): AsyncIterable<{ customId: string; outcome: string | Rejection }>;
  discard(client: BatchClient, id: string): Promise<void>;
}

/** How far this machine's clock may be ahead of the provider's. */
export const CLOCK_SKEW_MS = 24 * 3_600_000;
