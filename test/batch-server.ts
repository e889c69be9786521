import { buffer } from 'node:stream/consumers';
import { listen } from './model-server.ts';
import { WIRE_FORMATS } from './wire-formats.ts';

/**
 * A stand-in for the batch API of `openai` or `anthropic`. `answer` gets `{ body, prompt, serial }` and
 * returns a list of candidate numbers, a text, `{ text, stop }`, `{ status, body }` or `{ expired: true }`.
 *
 * Batches run until `finish()`, unless `server.instant` is set. `server.loseNextId` makes the next
 * submission succeed without an answer, and `server.refuseNext` is a `{ status, body }` to refuse it with.
 */
export async function batchServer(provider, answer) {
  const format = WIRE_FORMATS[provider];
  const server = {
    batches: [],
    calls: [],
    files: new Map(),
    instant: false,
    loseNextId: false,
    refuseNext: undefined,
  };

  const run = async ({ id, body }) => {
    const prompt = format.promptOf(body);
    const call = { body, prompt, serial: Number(/term (\d+)/.exec(prompt)?.[1]) };
    server.calls.push(call);
    let reply = await answer(call);
    if (Array.isArray(reply)) reply = JSON.stringify({ accept: reply });
    if (typeof reply === 'string') reply = { text: reply };
    const usage = { input: Math.ceil(prompt.length / 4), cached: 0, reasoning: 0, output: 10 };
    if (reply.expired || reply.status) return { id, ...reply };
    return { id, status: 200, body: format.whole({ stop: 'complete', usage, ...reply }) };
  };
  server.finish = async () => {
    for (const batch of server.batches)
      batch.results ??= batch.failure ? [] : (await Promise.all(batch.requests.map(run))).reverse();
  };
  const add = async (batch) => {
    server.batches.push({ id: `batch_${server.batches.length + 1}`, at: Date.now(), ...batch });
    if (server.instant) await server.finish();
    return server.batches.at(-1);
  };

  const route = { openai: openaiRoutes, anthropic: anthropicRoutes }[provider](server, add);
  const address = await listen(async (request, response) => {
    const bytes = await buffer(request).catch(() => undefined);
    if (!bytes) return;
    const url = new URL(request.url, 'http://127.0.0.1');
    const submits = request.method === 'POST' && url.pathname.endsWith('/batches');
    const refusal = request.headers[format.keyHeader]
      ? submits && server.refuseNext
      : format.errors.wrongKey('');
    if (refusal) {
      server.refuseNext = undefined;
      return response.writeHead(refusal.status).end(JSON.stringify(refusal.body));
    }
    const reply = await route(`${request.method} ${url.pathname}`, url.searchParams, bytes, request.headers);
    if (submits && server.loseNextId) {
      server.loseNextId = false;
      return response.destroy();
    }
    if (reply === undefined) return response.writeHead(404).end('{"error":{"message":"Not found"}}');
    response.end(typeof reply === 'string' ? reply : JSON.stringify(reply));
  });
  return Object.assign(server, { baseUrl: `${address}/v1` });
}

const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** Newest first, two at a time, so that a client has to turn pages. */
function page(batches, after, show) {
  const all = batches.filter(({ deleted }) => !deleted).reverse();
  const start = all.findIndex(({ id }) => id === after) + 1;
  return { data: all.slice(start, start + 2).map(show), has_more: start + 2 < all.length };
}

function openaiRoutes({ batches, files }, add) {
  const resultFile = (batch, kind, keep) => {
    const rows = (batch.results ?? []).filter(keep).map(({ id, status, body, expired }) => ({
      custom_id: id,
      response: expired ? null : { status_code: status, body },
      error: expired ? { code: 'batch_expired', message: 'The completion window expired.' } : null,
    }));
    if (rows.length === 0) return null;
    if (!batch[kind]) files.set(`${batch.id}-${kind}`, jsonLines(rows));
    batch[kind] = true;
    return `${batch.id}-${kind}`;
  };
  const show = (batch) => ({
    id: batch.id,
    status: batch.failure ? 'failed' : batch.results ? 'completed' : 'in_progress',
    errors: batch.failure ? { data: [batch.failure] } : null,
    created_at: Math.floor(batch.at / 1000),
    metadata: batch.metadata,
    input_file_id: batch.input_file_id,
    output_file_id: resultFile(batch, 'output', ({ status }) => status === 200),
    error_file_id: resultFile(batch, 'errors', ({ status }) => status !== 200),
    request_counts: { total: batch.requests.length, completed: batch.results?.length ?? 0, failed: 0 },
  });
  let uploads = 0;
  return async (route, query, bytes, headers) => {
    const id = route.split('/')[3];
    if (route === 'POST /v1/files') {
      const form = await new Response(bytes, { headers }).formData();
      if (form.get('purpose') !== 'batch') return undefined;
      const name = `file-${++uploads}`;
      files.set(name, await form.get('file').text());
      return { id: name };
    }
    if (route === 'POST /v1/batches') {
      const batch = JSON.parse(bytes);
      const lines = files
        .get(batch.input_file_id)
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      return show(
        await add({ ...batch, requests: lines.map(({ custom_id, body }) => ({ id: custom_id, body })) }),
      );
    }
    if (route === 'GET /v1/batches') return page(batches, query.get('after'), show);
    if (route.startsWith('GET /v1/files/')) return files.get(id);
    if (route.startsWith('DELETE /v1/files/')) return files.delete(id) ? { deleted: true } : undefined;
    return batches.filter((batch) => batch.id === id).map(show)[0];
  };
}

function anthropicRoutes({ batches }, add) {
  const show = ({ id, at, requests, results }) => ({
    id,
    processing_status: results ? 'ended' : 'in_progress',
    created_at: new Date(at).toISOString(),
    request_counts: {
      processing: results ? 0 : requests.length,
      succeeded: results?.length ?? 0,
      errored: 0,
    },
  });
  const resultOf = ({ status, body, expired }) => {
    if (expired) return { type: 'expired' };
    return status === 200 ? { type: 'succeeded', message: body } : { type: 'errored', error: body };
  };
  return async (route, query, bytes, headers) => {
    if (!headers['anthropic-version']) return undefined;
    if (route === 'POST /v1/messages/batches') {
      const requests = JSON.parse(bytes).requests.map(({ custom_id, params }) => ({
        id: custom_id,
        body: params,
      }));
      return requests.every(({ id }) => /^[\w-]{1,64}$/.test(id)) ? show(await add({ requests })) : undefined;
    }
    if (route === 'GET /v1/messages/batches') return page(batches, query.get('after_id'), show);
    const batch = batches.find(({ id, deleted }) => id === route.split('/')[4] && !deleted);
    if (!batch) return undefined;
    if (route.startsWith('DELETE')) batch.deleted = true;
    if (!route.endsWith('/results')) return show(batch);
    return (
      batch.results && jsonLines(batch.results.map((row) => ({ custom_id: row.id, result: resultOf(row) })))
    );
  };
}
