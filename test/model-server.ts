import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** An HTTP server on loopback, closed after the test. Resolves to its address. */
export async function listen(handle) {
  const server = createServer(handle);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * An OpenAI-compatible chat server. `answer` gets each call and returns a list of candidate numbers,
 * a text, `{ text, finish, usage, model, message }`, or `{ status, headers, body }` for an error.
 */
export async function modelServer(answer) {
  const calls = [];
  const address = await listen(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!body) return;
    const prompt = body.messages.at(-1).content;
    const call = { body, prompt, headers: request.headers, serial: Number(/term (\d+)/.exec(prompt)?.[1]) };
    calls.push(call);
    let reply = await answer(call);
    if (Array.isArray(reply)) reply = JSON.stringify({ accept: reply });
    if (typeof reply === 'string') reply = { text: reply };
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    const message = { role: 'assistant', content: reply.text, ...reply.message };
    const completion = {
      model: reply.model ?? body.model,
      choices: [{ index: 0, message, finish_reason: reply.finish ?? 'stop' }],
      usage: reply.usage ?? { prompt_tokens: Math.ceil(prompt.length / 4), completion_tokens: 10 },
    };
    response.end(JSON.stringify(reply.body ?? completion));
  });
  return { baseUrl: `${address}/v1`, calls };
}
