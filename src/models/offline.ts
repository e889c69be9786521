import type { Adapter, Answer } from './adapter.ts';
import type { ModelRequest } from './model.ts';

/** A request as it would go over the wire, without its credentials. */
export interface Draft {
  body: string;
  headers: Record<string, string>;
  dropped: string[];
}

/** Builds a request with the adapter that live calls use, and sends nothing. */
export async function draftRequest(adapter: Adapter, request: ModelRequest): Promise<Draft> {
  const draft = { body: '', headers: {} };
  const ask = adapter.connect(async (_, { body, headers }) => {
    Object.assign(draft, { body, headers });
    return new Response(adapter.emptyReply);
  });
  const { dropped } = await ask(request, {});
  return { ...draft, dropped };
}

/** Reads a reply's body with the adapter that live calls use. */
export function readRecorded(
  adapter: Adapter,
  request: ModelRequest,
  body: Buffer | string,
): Promise<Answer> {
  // Gemini's provider asks again after an unfinished reply, and must not get the same one for ever.
  const bodies = [body];
  return adapter.connect(async () => new Response(bodies.pop()))(request, {});
}
