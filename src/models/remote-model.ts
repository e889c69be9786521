import { ReadableStream } from 'node:stream/web';
import { InputError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { parseJson } from '../text/parse-json.ts';
import { type Adapter, readReplyBody, responseOf } from './adapter.ts';
import { createBatches } from './batch/create-batches.ts';
import type { Endpoint } from './endpoint.ts';
import { createHttp, type Http, type HttpResponse, readBody } from './http.ts';
import type { Model } from './model.ts';
import { errorInBody, rejectionInBody, throwIfRejected } from './rejection.ts';
import { awaitReply } from './reply.ts';
import { createRedactor } from './secrets.ts';
import type { Environment, ModelSettings } from './settings.ts';
import { createSettingsCheck } from './unsupported-settings.ts';

/** A stream wraps each token in a few hundred bytes. */
const STREAM_BYTES = 8 * LIMITS.replyBytes;

/** Thrown through the provider's stream reader when a server answers a stream request all at once. */
class NotStreamed extends Error {
  readonly body: Buffer;

  constructor(body: Buffer) {
    super('The reply was not streamed.');
    this.body = body;
  }
}

/** A model that is called over HTTP, in the adapter's wire format. */
export function remoteModel(
  adapter: Adapter,
  endpoint: Endpoint,
  settings: ModelSettings,
  env: Environment,
): Model {
  const http = createHttp(env);
  const label = { model: settings.model, keyVariable: endpoint.keyVariable, signIn: adapter.signIn?.remedy };
  const redact = createRedactor({
    env,
    key: endpoint.key,
    headers: settings.headers,
    options: settings.options,
    url: endpoint.baseUrl,
  });
  const whyUnsupported = createSettingsCheck(adapter, settings.model, endpoint.baseUrl);

  let credentials: Record<string, string> | undefined;
  const send: Http['send'] = async (url, request) => {
    credentials ??= endpoint.headers();
    const signIn = endpoint.key || credentials.authorization ? undefined : adapter.signIn;
    const signed = await signIn?.headers(url, String(request.body), redact);
    return throwIfRejected(
      await http.send(url, { ...request, headers: { ...request.headers, ...credentials, ...signed } }),
    );
  };
  const askWhole = adapter.connect(async (url, request) =>
    responseOf(await wholeReply(await send(url, request))),
  );
  const askStreamed = adapter.connect(async (url, request) => {
    const response = await send(url, { ...request, maxBytes: STREAM_BYTES });
    if (response.headers['content-type']?.includes('ndjson')) return streamed(response.body);
    const { start, body } = await peek(response.body);
    if (start.trimStart().startsWith('{')) throw new NotStreamed(await wholeReply({ ...response, body }));
    return streamed(body);
  });

  return {
    whyUnsupported,
    async call(request, options) {
      const reason = await whyUnsupported(request);
      if (reason) throw new InputError(reason);
      const ask = () =>
        (options.stream ? askStreamed : askWhole)(request, options).catch((error) => {
          if (error instanceof NotStreamed) return readReplyBody(adapter, request, error.body);
          throw error;
        });
      return awaitReply(ask, { request, label, redact, signal: options.signal });
    },
    batch:
      adapter.batches &&
      createBatches(adapter.batches, {
        adapter,
        baseUrl: endpoint.baseUrl,
        send,
        label,
        redact,
        whyUnsupported,
      }),
    close: () => http.close(),
  };
}

async function wholeReply(response: HttpResponse): Promise<Buffer> {
  const body = await readBody(response);
  const error = body.includes('"error"') && errorInBody(parseJson(body.toString()));
  if (error) throw rejectionInBody(error, response.headers);
  return body;
}

/** Given the iterator itself, Node's `Response` throws an uncaught error when its reader cancels. */
function streamed(body: HttpResponse['body']): Response {
  return responseOf(ReadableStream.from(body));
}

/** How a body starts, and the body with that start put back. */
async function peek(rest: HttpResponse['body']) {
  const { value: first = new Uint8Array() } = await rest.next();
  async function* whole() {
    try {
      yield first;
      yield* rest;
    } finally {
      await rest.return?.();
    }
  }
  return { start: new TextDecoder().decode(first.subarray(0, 100)), body: whole() };
}
