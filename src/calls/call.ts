import type { Message } from '../cases/case.ts';
import { type ModelRequest, sentText, type Usage } from '../models/model.ts';
import { createModelRef, type ModelRef } from '../models/model-ref.ts';
import type { ModelSettings, Surroundings } from '../models/settings.ts';
import { digest } from '../text/digest.ts';
import type { Slot } from './stored-reply.ts';

/** One reply that is wanted, and how to get it. Its slot's `request` is the digest of `body`. */
export interface Call extends Slot {
  modelRef: ModelRef;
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
  messages?: Message[];
  /** It belongs to no case, as a grader's request does. */
  caseless?: true;
}

/** Undefined for the user's own system, which is sent no prompt. */
export function sentRequest({ system, prompt, messages, input }: ModelRequest): SentRequest | undefined {
  return prompt === '' ? undefined : { system, prompt, messages, caseless: !input?.query || undefined };
}

/** The digest under which a case's replies to a request are stored. */
export function requestDigest(modelRef: ModelRef, caseId: string, request: ModelRequest): string {
  const { input, system, prompt, schema, tools, temperature, topP, topK, maxTokens, seed, options } = request;
  // A language model reads the prompt alone; built-in models and the user's code read the input.
  const read = modelRef.builtin || prompt === '' ? input : null;
  const settings = [schema, tools, temperature, topP, topK, maxTokens, seed, options];
  return digest([modelRef.identity, caseId, read, system, request.messages ?? prompt, settings]);
}

export function sent({ body, repeat }: Call): ModelRequest {
  return body.seed === undefined ? body : { ...body, seed: body.seed + 1000 * repeat };
}

/** A guess made before the call, for prices and rate limits: a token a digit, and 3.5 other bytes a token. */
export function guessUsage(request: ModelRequest): Usage {
  const { prompt, input, maxTokens, expectedTokens: output = 200 } = request;
  const text = prompt === '' ? JSON.stringify(input) : sentText(request);
  const words = text.replace(/\d+/g, '');

  return {
    input: text.length - words.length + Math.ceil(Buffer.byteLength(words) / 3.5),
    cached: 0,
    reasoning: 0,
    output: Math.min(output, maxTokens ?? output),
  };
}

/** A request that belongs to no case or variant, such as a grader's. */
export type Prompt = Omit<ModelRequest, 'input' | 'options'>;

export function promptCalls(settings: ModelSettings, surroundings: Surroundings, prompts: Prompt[]): Call[] {
  const modelRef = createModelRef(settings, surroundings);
  return prompts.map((prompt) => {
    const body = { ...prompt, options: settings.options };
    const request = requestDigest(modelRef, '', body);
    return { modelRef, variant: settings.model, body, request, series: '', repeat: 0 };
  });
}
