import { randomBytes } from 'node:crypto';
import type * as z from 'zod';
import { InputError } from '../../errors.ts';
import { parseJson } from '../../text/parse-json.ts';
import { type Adapter, draftRequest, readReplyBody } from '../adapter.ts';
import { urlUnder } from '../endpoint.ts';
import { type Http, readBody, readLines } from '../http.ts';
import { CallError, type ModelRequest } from '../model.ts';
import { type ModelLabel, Rejection, rejectionError } from '../rejection.ts';
import { awaitReply } from '../reply.ts';
import type { Redactor } from '../secrets.ts';
import type { BatchApi, BatchClient } from './api.ts';
import type { Batches, BatchResult, PreparedBatch } from './batches.ts';

const CALL_ID = /^[\w-]{1,50}$/;
const MARK_LENGTH = 12;

/** What a batch shares with live calls. */
export interface Connection {
  adapter: Adapter;
  baseUrl: string;
  send: Http['send'];
  label: ModelLabel;
  redact: Redactor;
  whyUnsupported(request: ModelRequest): Promise<string | undefined>;
}

export function createBatches(api: BatchApi, connection: Connection): Batches {
  const { adapter, label, redact } = connection;
  const client = (signal?: AbortSignal) => createClient(api, connection, signal);
  const fail = (signal?: AbortSignal) => (error: unknown) => {
    signal?.throwIfAborted();
    throw redact.error(error instanceof Rejection ? rejectionError(error, label) : error);
  };

  const startBatch = () => {
    const mark = randomBytes(MARK_LENGTH / 2).toString('hex');
    return { mark, lines: [] as string[], callIds: [] as string[], bytes: 0, url: '', headers: {} };
  };
  const close = ({ mark, lines, callIds, url, headers }: ReturnType<typeof startBatch>): PreparedBatch => ({
    ticket: { mark, size: lines.length, at: Date.now() },
    callIds,
    submit: (signal) => api.submit(client(signal), lines, mark, { url, headers }).catch(fail(signal)),
  });

  const read = (id: string, request: ModelRequest, outcome: string | Rejection): Promise<BatchResult> => {
    const ask = () =>
      typeof outcome === 'string' ? readReplyBody(adapter, request, outcome) : Promise.reject(outcome);
    return awaitReply(ask, { request, label, redact }).then(
      ({ latency: _, ...reply }) => ({ id, reply: { ...reply, batched: true } }),
      (error) => ({ id, error }),
    );
  };

  return {
    async *prepare(calls) {
      let batch = startBatch();
      for (const { id, request } of calls) {
        if (!CALL_ID.test(id)) throw new RangeError(`"${id}" cannot be the id of a call in a batch.`);
        const reason = await connection.whyUnsupported(request);
        if (reason) throw new InputError(reason);
        const draft = await draftRequest(adapter, request);
        const line = () => api.line(`${batch.mark}-${id}`, draft);
        const bytes = Buffer.byteLength(line()) + 1;
        const isFull = batch.lines.length === api.limits.calls || batch.bytes + bytes > api.limits.bytes;
        if (isFull || (batch.url && batch.url !== draft.url)) {
          yield close(batch);
          batch = startBatch();
        }
        batch.lines.push(line());
        batch.callIds.push(id);
        batch.bytes += bytes;
        batch.url = draft.url;
        Object.assign(batch.headers, draft.headers);
      }
      if (batch.lines.length > 0) yield close(batch);
    },
    find: (ticket, signal) => api.find(client(signal), ticket).catch(fail(signal)),
    poll: (id, signal) => api.poll(client(signal), id).then(redact.data, fail(signal)),
    async *collect(batchId, requestOf, signal) {
      try {
        for await (const { customId, outcome } of api.results(client(signal), batchId)) {
          const id = customId.slice(MARK_LENGTH + 1);
          const request = requestOf(id);
          if (request) yield await read(id, request, outcome);
        }
      } catch (error) {
        fail(signal)(error);
      }
    },
    discard: (id, signal) => api.discard(client(signal), id).catch(fail(signal)),
  };
}

function createClient(
  api: BatchApi,
  { baseUrl, send, label }: Connection,
  signal?: AbortSignal,
): BatchClient {
  const parse = <T>(schema: z.ZodType<T>, text: string): T => {
    const parsed = schema.safeParse(parseJson(text));
    if (parsed.success) return parsed.data;
    throw new CallError(`The batch API of ${label.model} gave an unreadable reply: ${text}`, 'passing');
  };
  return {
    async json(schema, path, { query, body, method = body ? 'POST' : 'GET', headers: own } = {}) {
      const headers = { ...(body && { 'content-type': 'application/json' }), ...api.headers, ...own };
      const response = await send(urlUnder(baseUrl, path, query), { method, headers, body, signal });
      return parse(schema, String(await readBody(response)));
    },
    async *lines(schema, path) {
      const request = {
        method: 'GET' as const,
        headers: { ...api.headers },
        signal,
        maxBytes: Number.POSITIVE_INFINITY,
      };
      const { body } = await send(urlUnder(baseUrl, path), request);
      for await (const line of readLines(body)) yield parse(schema, line);
    },
  };
}
