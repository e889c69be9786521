import type { LanguageModelV3FinishReason } from '@ai-sdk/provider';
import type { BatchApi } from './batch/api.ts';
import type { CallOptions, ModelRequest, Reply } from './model.ts';

/** A provider's reply, read but not yet judged. */
export interface Answer extends Pick<Reply, 'text' | 'toolCall' | 'usage' | 'cost' | 'version'> {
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
export type Ask = (request: ModelRequest, options: Partial<CallOptions>) => Promise<Answer>;

/** One provider's wire format. */
export interface Adapter {
  /** `post` may be the network, or a stand-in that notes the request and gives a recorded reply. */
  connect(post: Post): Ask;
  /** The smallest valid reply, with which a request can be built without sending it. */
  emptyReply: string;
  /** What the provider is known to reject or ignore, beyond what building the request shows. */
  objection?(request: ModelRequest): string | undefined;
  batches?: BatchApi;
}
