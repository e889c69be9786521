import type { ReadableStream } from 'node:stream/web';
import type { LanguageModelV3FinishReason } from '@ai-sdk/provider';
import type { BatchApi } from './batch/api.ts';
import type { CallOptions, ModelRequest, Reply } from './model.ts';
import type { Redactor } from './secrets.ts';

/** A provider's reply as parsed, before its stop reason becomes a status. */
export interface RawReply extends Pick<Reply, 'text' | 'toolCalls' | 'usage' | 'cost' | 'version'> {
  finish: Partial<LanguageModelV3FinishReason>;
  /** `performance.now()` at the first streamed token. */
  firstTokenAt?: number;
  /** Settings that were left out of the request or changed. */
  dropped: string[];
}

/** A JSON POST. The headers hold no credential: the endpoint adds those. */
export type Post = (
  url: string,
  request: { headers: Record<string, string>; body: string; signal?: AbortSignal },
) => Promise<Response>;
export type AskProvider = (request: ModelRequest, options: Partial<CallOptions>) => Promise<RawReply>;

export interface SignIn {
  /** What to check when access is refused. */
  remedy: string;
  /** It gives `redact` each credential that it obtains. */
  headers(url: string, body: string, redact: Redactor): Promise<Record<string, string>>;
}

/** One provider's wire format. */
export interface Adapter {
  /** `post` is the network, or a function that only notes the request or returns a known reply. */
  connect(post: Post): AskProvider;
  /** The smallest valid reply, with which a request can be built without sending it. */
  emptyReply: string;
  /** What the provider is known to reject or ignore, beyond what building the request shows. */
  whyUnsupported?(request: ModelRequest): string | undefined;
  batches?: BatchApi;
  /** For a cloud's own sign-in, used when there is no key: the headers that authorise one request. */
  signIn?: SignIn;
}

/** A request as it would go over the wire, without its credentials. */
export interface Draft {
  url: string;
  body: string;
  headers: Record<string, string>;
  dropped: string[];
}

/** Builds a request with the adapter that live calls use, and sends nothing. */
export async function draftRequest(adapter: Adapter, request: ModelRequest): Promise<Draft> {
  const draft = { url: '', body: '', headers: {} };
  const ask = adapter.connect(async (url, { body, headers }) => {
    Object.assign(draft, { url, body, headers });
    return new Response(adapter.emptyReply);
  });
  const { dropped } = await ask(request, {});
  return { ...draft, dropped };
}

/** Reads a reply's body with the adapter that live calls use. */
export function readReplyBody(
  adapter: Adapter,
  request: ModelRequest,
  body: Buffer | string,
): Promise<RawReply> {
  // Gemini's provider asks again after an unfinished reply, and must not get the same one for ever.
  const bodies = [body];
  return adapter.connect(async () => responseOf(bodies.pop()))(request, {});
}

/** The cast is for the page, which is type-checked with this code but with the browser's narrower `Response`. */
export function responseOf(body: string | Buffer | ReadableStream | undefined): Response {
  return new Response(body as ConstructorParameters<typeof Response>[0]);
}
