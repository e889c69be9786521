import type { Dispatcher } from 'undici';
import { InputError, messageOf } from '../../errors.ts';
import { LIMITS, megabytes } from '../../limits.ts';
import { readVariable } from '../headers.ts';
import { CallError } from '../model.ts';
import { shownUrl } from '../secrets.ts';
import type { Environment } from '../settings.ts';

export interface HttpRequest {
  /** Default: POST. */
  method?: 'GET' | 'POST' | 'DELETE';
  headers: Record<string, string>;
  body?: string | Buffer;
  signal?: AbortSignal;
  maxBytes?: number;
}

export interface HttpResponse {
  status: number;
  headers: Record<string, string>;
  /** The next piece of the body, or undefined at its end. */
  read(): Promise<Buffer | undefined>;
  cancel(): void;
}

export interface Http {
  /** Follows no redirect, so that a key goes to one server only. The signal is the only time limit. */
  send(url: string, request: HttpRequest): Promise<HttpResponse>;
  close(): Promise<void>;
}

export function createHttp(env: Environment): Http {
  let opening: Promise<Dispatcher> | undefined;
  return {
    async send(url, request) {
      opening ??= openDispatcher(env);
      return dispatch(await opening, url, request);
    },
    async close() {
      const dispatcher = await opening?.catch(() => undefined);
      opening = undefined;
      await dispatcher?.destroy();
    },
  };
}

export async function readBody(response: HttpResponse): Promise<Buffer> {
  const pieces: Buffer[] = [];
  for (let piece = await response.read(); piece; piece = await response.read()) pieces.push(piece);
  return pieces.length === 1 && pieces[0] ? pieces[0] : Buffer.concat(pieces);
}

/** The lines of a body as they arrive, without the blank ones. */
export async function* readLines(response: HttpResponse): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let rest = '';
  try {
    for (let piece = await response.read(); piece; piece = await response.read()) {
      const lines = decoder.decode(piece, { stream: true }).split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? '';
      yield* lines.filter((line) => line.trim() !== '');
    }
    if (rest.trim() !== '') yield rest;
  } finally {
    response.cancel();
  }
}

/** A successful response with a body that is already at hand. */
export function recorded(body: Buffer | string): HttpResponse {
  const pieces = [typeof body === 'string' ? Buffer.from(body) : body];
  return { status: 200, headers: {}, read: async () => pieces.pop(), cancel() {} };
}

async function openDispatcher(env: Environment): Promise<Dispatcher> {
  const read = (name: string) => readVariable(env, name) ?? readVariable(env, name.toUpperCase());
  const [httpProxy, httpsProxy] = [read('http_proxy'), read('https_proxy')].map(
    (proxy = read('all_proxy')) => (!proxy || proxy.includes('://') ? proxy : `http://${proxy}`),
  );
  if (!httpProxy && !httpsProxy) return new (await import('undici/lib/dispatcher/agent.js')).default();

  const { default: ProxyAgent } = await import('undici/lib/dispatcher/env-http-proxy-agent.js');
  const listed = read('no_proxy') ?? '';
  const noProxy = listed === '*' ? listed : `localhost,127.0.0.1,[::1],${listed}`;
  try {
    return new ProxyAgent({ httpProxy, httpsProxy, noProxy, proxyTunnel: false });
  } catch (error) {
    throw new InputError(`The proxy in HTTPS_PROXY or HTTP_PROXY cannot be used: ${messageOf(error)}`);
  }
}

/** Uses undici's lowest level, since a stream object for each reply would double the cost of a call. */
function dispatch(dispatcher: Dispatcher, url: string, request: HttpRequest): Promise<HttpResponse> {
  const { method = 'POST', body, signal, maxBytes = LIMITS.replyBytes } = request;
  const { origin, pathname, search, username, password } = new URL(url);
  const login = password && Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
  const headers = login ? { authorization: `Basic ${login}`, ...request.headers } : request.headers;
  signal?.throwIfAborted();

  return new Promise((resolve, reject) => {
    const pieces: Buffer[] = [];
    let bytes = 0;
    let end: { error?: unknown } | undefined;
    let wake: (() => void) | undefined;
    let controller: Dispatcher.DispatchController | undefined;

    const finish = (error?: unknown) => {
      if (end) return;
      end = { error };
      signal?.removeEventListener('abort', cancel);
      wake?.();
      if (error === undefined) return;
      reject(error);
      controller?.abort(error as Error);
    };
    const cancel = () => end ?? finish(signal?.reason ?? new Error('The call was cancelled.'));
    const read = async () => {
      while (pieces.length === 0 && !end) await new Promise<void>((awake) => (wake = awake));
      if (pieces.length === 0 && end?.error !== undefined) throw end.error;
      return pieces.shift();
    };

    signal?.addEventListener('abort', cancel);
    dispatcher.dispatch(
      { origin, path: pathname + search, method, headers, body, headersTimeout: 0, bodyTimeout: 0 },
      {
        onRequestStart(started) {
          controller = started;
          if (end) started.abort(end.error as Error);
        },
        onResponseStart(_, status, received) {
          if (status >= 200) resolve({ status, headers: received as Record<string, string>, read, cancel });
        },
        onResponseData(_, piece) {
          bytes += piece.length;
          if (bytes > maxBytes) {
            return finish(new CallError(`The reply is over the limit of ${megabytes(maxBytes)}.`, 'final'));
          }
          pieces.push(piece);
          wake?.();
        },
        onResponseEnd: () => finish(),
        onResponseError: (_, error) => finish(connectionFailure(error, url)),
      },
    );
  });
}

function connectionFailure(error: Error & { code?: string }, url: string): Error {
  const { code = '' } = error;
  const message = `The connection to ${shownUrl(url)} failed: ${error.message.trim() || code}.`;
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    return new InputError(`${message} If the certificate is your own, set NODE_EXTRA_CA_CERTS.`);
  }
  if (message.includes('wrong version number')) {
    return new InputError(`${shownUrl(url)} does not speak HTTPS. Try http:// in the address.`);
  }
  if (code === 'UND_ERR_INVALID_ARG') return new InputError(message);
  return new CallError(
    code === 'ECONNREFUSED' ? `No server is listening at ${shownUrl(url)}.` : message,
    'passing',
  );
}
