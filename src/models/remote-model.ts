import { InputError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { Adapter, Send } from './adapter.ts';
import { createBatches } from './batch/create-batches.ts';
import type { Endpoint } from './endpoint.ts';
import type { Model } from './model.ts';
import { createObjection } from './objection.ts';
import { readRecorded } from './offline.ts';
import { createRedactor } from './secrets.ts';
import type { Environment, ModelSettings } from './settings.ts';
import { settle } from './settle.ts';
import { createHttp, type HttpResponse, readBody, recorded } from './wire/http.ts';
import { accepted, errorInside, innerRejection, parseJson } from './wire/rejection.ts';

/** A stream wraps each token in a few hundred bytes. */
const STREAM_BYTES = 8 * LIMITS.replyBytes;

/** Carries out the body of a server that answered a stream request all at once. */
class Unstreamed extends Error {
  readonly body: Buffer;

  constructor(body: Buffer) {
    super('The reply was not streamed.');
    this.body = body;
  }
}

/** A provider's adapter, joined to the network. */
export function remoteModel(
  adapter: Adapter,
  endpoint: Endpoint,
  settings: ModelSettings,
  env: Environment,
): Model {
  const http = createHttp(env);
  const callee = { model: settings.model, keyVariable: endpoint.keyVariable };
  const redact = createRedactor({ env, key: endpoint.key, headers: settings.headers, url: endpoint.baseUrl });
  const objection = createObjection(adapter, settings.model);

  let credentials: Record<string, string> | undefined;
  const send: Send = async (url, request) => {
    credentials ??= { 'user-agent': 'mihenk', ...endpoint.headers() };
    return accepted(await http.send(url, { ...request, headers: { ...request.headers, ...credentials } }));
  };
  const askWhole = adapter.connect(async (url, request) =>
    recorded(await wholeReply(await send(url, request))),
  );
  const askStreamed = adapter.connect(async (url, request) => {
    const response = await send(url, { ...request, maxBytes: STREAM_BYTES });
    if (response.headers['content-type']?.includes('ndjson')) return response;
    const { start, whole } = await peek(response);
    if (start.trimStart().startsWith('{')) throw new Unstreamed(await wholeReply(whole));
    return whole;
  });

  return {
    objection,
    async call(request, options) {
      const objected = await objection(request);
      if (objected) throw new InputError(objected);
      const ask = () =>
        (options.stream ? askStreamed : askWhole)(request, options).catch((error) => {
          if (error instanceof Unstreamed) return readRecorded(adapter, request, error.body);
          throw error;
        });
      return settle(ask, { request, callee, redact, signal: options.signal });
    },
    batch:
      adapter.batches &&
      createBatches(adapter.batches, { adapter, baseUrl: endpoint.baseUrl, send, callee, redact, objection }),
    close: () => http.close(),
  };
}

async function wholeReply(response: HttpResponse): Promise<Buffer> {
  const body = await readBody(response);
  const error = body.includes('"error"') && errorInside(parseJson(body.toString()));
  if (error) throw innerRejection(error, response.headers);
  return body;
}

async function peek(response: HttpResponse): Promise<{ start: string; whole: HttpResponse }> {
  const held = [await response.read()];
  const read = async () => (held.length > 0 ? held.pop() : response.read());
  return { start: held[0]?.toString('utf8', 0, 100) ?? '', whole: { ...response, read } };
}
