import { InputError, messageOf } from '../errors.ts';
import type { Answer } from './adapter.ts';
import { type Callee, replyToRejection } from './failure.ts';
import { CallError, type ModelRequest, type Reply } from './model.ts';
import { toReply } from './reply.ts';
import type { Redactor } from './secrets.ts';
import { Rejection } from './wire/rejection.ts';

export interface Call {
  request: ModelRequest;
  callee: Callee;
  redact: Redactor;
  signal?: AbortSignal;
}

/** Turns whatever comes of asking into a timed reply, a `CallError` or an `InputError`, with no key in it. */
export async function settle(
  ask: () => Promise<Answer>,
  { request, callee, redact, signal }: Call,
): Promise<Reply> {
  const start = performance.now();
  try {
    const answer = await ask();
    const last = performance.now() - start;
    const latency =
      answer.firstTokenAt === undefined ? { last } : { first: answer.firstTokenAt - start, last };
    return redact.data({ ...toReply(answer, request, callee.model), latency });
  } catch (thrown) {
    signal?.throwIfAborted();
    const error = findCause(thrown, callee.model);
    try {
      if (!(error instanceof Rejection)) throw error;
      return redact.data(replyToRejection(error, request, callee));
    } catch (failure) {
      throw redact.error(failure);
    }
  }
}

/** The AI SDK wraps errors in its own. They are told apart by name, since each adapter has its own copy. */
function findCause(thrown: unknown, model: string): Error {
  for (let error = thrown; error instanceof Error; error = error.cause) {
    if (error instanceof CallError || error instanceof InputError || error instanceof Rejection) return error;
  }
  const { name, statusCode, responseBody, responseHeaders } = Object(thrown);
  // The JSON parser's own message quotes a few characters, which may be part of a key.
  const message = messageOf(thrown).replace(/\nError message:.*/s, '');
  if (statusCode >= 300) return new Rejection(statusCode, responseBody || message, responseHeaders);
  if (/^AI_(LoadAPIKey|LoadSetting|InvalidArgument|UnsupportedFunctionality|NoSuchModel)Error$/.test(name)) {
    return new InputError(`${model}: ${message}`);
  }
  const sample = responseBody ? ` It sent: ${responseBody}` : '';
  return new CallError(
    `${model} gave no readable reply. ${message.replace(/\.?$/, '.')}${sample}`,
    'passing',
  );
}
