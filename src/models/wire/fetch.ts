import type { Send } from '../adapter.ts';

/**
 * A `fetch` for the AI SDK's adapters. They read only these members of a response, and a real
 * `Response` with its web stream costs more CPU than the rest of a call.
 */
export function fetchOver(send: Send): typeof fetch {
  return async (url, init) => {
    const response = await send(String(url), {
      headers: init?.headers as Record<string, string>,
      body: init?.body as string,
      signal: init?.signal ?? undefined,
    });
    const reader = {
      read: () => response.read().then((value) => ({ value, done: value === undefined })),
      cancel: async () => response.cancel(),
      releaseLock() {},
    };
    const headers = new Map(Object.entries(response.headers));
    return {
      ok: true,
      status: response.status,
      headers,
      body: { getReader: () => reader },
    } as unknown as Response;
  };
}
