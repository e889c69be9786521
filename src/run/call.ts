import type { ModelRequest, Usage } from '../models/model.ts';
import type { ModelRef } from '../models/model-ref.ts';
import { digest } from '../text/digest.ts';
import type { Slot } from './store.ts';

/** One reply that is wanted, and how to get it. */
export interface Call extends Slot {
  responder: ModelRef;
  /** The variant that it is for. */
  variant: string;
  /** The request without the seed's share for this repeat; `sent` adds that. */
  body: ModelRequest;
  stream?: boolean;
}

/** What the store keeps of a request. */
export interface SentRequest {
  system?: string;
  prompt: string;
  /** It belongs to no case, as a grader's request does. */
  caseless?: true;
}

/** Undefined for the user's own system, which is sent no prompt. */
export function sentRequest({ system, prompt, input }: ModelRequest): SentRequest | undefined {
  return prompt === '' ? undefined : { system, prompt, caseless: input.query === '' || undefined };
}

/** The digest under which a case's replies to a request are stored. */
export function requestDigest(responder: ModelRef, caseId: string, request: ModelRequest): string {
  const { input, system, prompt, schema, tools, temperature, topP, topK, maxTokens, seed, options } = request;
  // A language model reads the prompt alone; built-in models and the user's code read the input.
  const read = responder.builtin || prompt === '' ? input : null;
  const settings = [schema, tools, temperature, topP, topK, maxTokens, seed, options];
  return digest([responder.identity, caseId, read, system, prompt, settings]);
}

export function sent({ body, repeat }: Call): ModelRequest {
  return body.seed === undefined ? body : { ...body, seed: body.seed + 1000 * repeat };
}

/** A guess made before the call, for prices and rate limits: a token a digit, and 3.5 other bytes a token. */
export function guessUsage({ system = '', prompt, input, maxTokens }: ModelRequest): Usage {
  const text = prompt === '' ? JSON.stringify(input) : system + prompt;
  const words = text.replace(/\d+/g, '');
  const output = input.candidates.length > 0 ? 10 + 2 * input.candidates.length : 200;
  return {
    input: text.length - words.length + Math.ceil(Buffer.byteLength(words) / 3.5),
    cached: 0,
    reasoning: 0,
    output: Math.min(output, maxTokens ?? output),
  };
}
