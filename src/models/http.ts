import type { Dispatcher } from 'undici';
import { InputError, messageOf } from '../errors.ts';
import { LIMITS, megabytes } from '../limits.ts';
import { readVariable } from './headers.ts';
import { CallError } from './model.ts';
import { shownUrl } from './secrets.ts';
import type { Environment } from './settings.ts';

export interface HttpRequest {
  /** Default: POST. */
  method?: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  /** With lower-case names. */
  headers: Record<string, string>;
  body?: string | Buffer;
  signal?: AbortSignal;
  /** The most that the response's body may hold. Default: the limit on a reply. */
  maxBytes?: number;
}

export interface HttpResponse {
  status: number;
  headers: Record<string, string>;
  /** The body as it arrives. Read it to its end, or break off, to free the connection. */
  body: AsyncIterableIterator<Uint8Array>;
}

export interface Http {
  /** Follows no redirect, so that a key goes to one server only. The signal is the only time limit. */
  send(url: string, request: HttpRequest): Promise<HttpResponse>;
  close(): Promise<void>;
}

/** The client for all of mihenk's traffic, so that proxies, limits and errors work alike everywhere. */
export function createHttp(env: Environment): Http {
  let opening: Promise<Dispatcher> | undefined;
  return {
    async send(url, request) {
      opening ??= openDispatcher(env);
      return sendWith(await opening, url, request);
    },
    async close() {
      const dispatcher = await opening?.catch(() => undefined);
      opening = undefined;
      await dispatcher?.destroy();
    },
  };
}

export async function readBody({ body }: HttpResponse): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  for await (const piece of body) pieces.push(piece);
  return Buffer.concat(pieces);
}

/** The lines of a body as they arrive, without the blank ones. */
export async function* readLines(body: AsyncIterable<Uint8Array> | null): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let rest = '';
  for await (const piece of body ?? []) {
    const lines = decoder.decode(piece, { stream: true }).split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield* lines.filter((line) => line.trim() !== '');
  }
  if (rest.trim() !== '') yield rest;
}

async function openDispatcher(env: Environment): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = await import('undici');
  const read = (name: string) => readVariable(env, name) ?? readVariable(env, name.toUpperCase());
  const [httpProxy, httpsProxy] = [read('http_proxy'), read('https_proxy')].map(
    (proxy = read('all_proxy') ?? '') => (!proxy || proxy.includes('://') ? proxy : `http://${proxy}`),
  );
  const listed = read('no_proxy') ?? '';
  const noProxy = listed === '*' ? listed : `localhost,127.0.0.1,[::1],${listed}`;
  try {
    // Only HTTPS is tunnelled, since many proxies refuse CONNECT to other ports.
    return new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy, proxyTunnel: false });
  } catch (error) {
    throw new InputError(`The proxy in HTTPS_PROXY or HTTP_PROXY cannot be used: ${messageOf(error)}`);
  }
}

async function sendWith(dispatcher: Dispatcher, url: string, request: HttpRequest): Promise<HttpResponse> {
  const { method = 'POST', body, signal, maxBytes = LIMITS.replyBytes } = request;
  const { origin, pathname, search, username, password } = new URL(url);
  const login = password && Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
  const headers = {
    'user-agent': 'mihenk',
    ...(login && { authorization: `Basic ${login}` }),
    ...request.headers,
  };
  const fail = (error: Error): never => {
    signal?.throwIfAborted();
    throw error instanceof CallError ? error : connectionFailure(error, url);
  };
  const path = pathname + search;
  const response = await dispatcher
    .request({ origin, path, method, headers, body, signal, headersTimeout: 0, bodyTimeout: 0 })
    .catch(fail);
  return {
    status: response.statusCode,
    headers: response.headers as Record<string, string>,
    body: upTo(maxBytes, response.body, fail),
  };
}

async function* upTo(maxBytes: number, body: AsyncIterable<Uint8Array>, fail: (error: Error) => never) {
  let bytes = 0;
  try {
    for await (const piece of body) {
      bytes += piece.length;
      if (bytes > maxBytes) {
        throw new CallError(`The reply is over the limit of ${megabytes(maxBytes)}.`, 'final');
      }
      yield piece;
    }
  } catch (error) {
    fail(error as Error);
  }
}

export const PROXY_LOGIN_NEEDED = 'The proxy wants a name and password: put them in its address.';

function connectionFailure(error: Error & { code?: string }, url: string): Error {
  const { code = '' } = error;
  const message = `The connection to ${shownUrl(url)} failed: ${error.message.trim() || code}.`;
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    return new InputError(`${message} If the certificate is your own, set NODE_EXTRA_CA_CERTS.`);
  }
  if (message.includes('wrong version number')) {
    return new InputError(`${shownUrl(url)} does not speak HTTPS. Try http:// in the address.`);
  }
  if (message.includes('(407)')) return new InputError(`${message} ${PROXY_LOGIN_NEEDED}`);
  if (code === 'UND_ERR_INVALID_ARG') return new InputError(message);
  return new CallError(
    code === 'ECONNREFUSED' ? `No server is listening at ${shownUrl(url)}.` : message,
    'passing',
  );
}
