import * as z from 'zod';
import { Rejection, rejectionInBody } from '../rejection.ts';
import { type BatchApi, type BatchClient, CLOCK_SKEW_MS } from './api.ts';

const endpointOf = (url: string) =>
  new URL(url).pathname.endsWith('/responses') ? '/v1/responses' : '/v1/chat/completions';
const ENDED = ['completed', 'failed', 'expired', 'cancelled'];

const created = z.object({ id: z.string() });
const batchSchema = created.extend({
  status: z.string(),
  created_at: z.number(),
  metadata: z.record(z.string(), z.unknown()).nullish(),
  input_file_id: z.string().nullish(),
  output_file_id: z.string().nullish(),
  error_file_id: z.string().nullish(),
  request_counts: z.object({ total: z.number(), completed: z.number(), failed: z.number() }).nullish(),
  errors: z
    .object({
      data: z.array(z.object({ code: z.string().nullish(), message: z.string().nullish() })).nullish(),
    })
    .nullish(),
});
const pageSchema = z.object({ data: z.array(batchSchema), has_more: z.boolean().optional() });
const resultSchema = z.object({
  custom_id: z.string(),
  response: z.object({ status_code: z.number(), body: z.unknown() }).nullish(),
  error: z.unknown().optional(),
});

const getBatch = (client: BatchClient, id: string) =>
  client.json(batchSchema, `/batches/${encodeURIComponent(id)}`);
const filePath = (id: string) => `/files/${encodeURIComponent(id)}`;

export const openaiBatches: BatchApi = {
  limits: { calls: 50_000, bytes: 200e6 },

  line: (customId, { url, body }) =>
    `{"custom_id":"${customId}","method":"POST","url":"${endpointOf(url)}","body":${body}}`,

  async submit(client, lines, mark, { url }) {
    const form = new FormData();
    form.set('purpose', 'batch');
    form.set('file', new Blob([`${lines.join('\n')}\n`]), `mihenk-${mark}.jsonl`);
    const upload = new Response(form);
    const file = await client.json(created, '/files', {
      headers: Object.fromEntries(upload.headers),
      body: Buffer.from(await upload.arrayBuffer()),
    });
    const batch = {
      input_file_id: file.id,
      endpoint: endpointOf(url),
      completion_window: '24h',
      metadata: { mihenk: mark },
    };
    return (await client.json(created, '/batches', { body: JSON.stringify(batch) })).id;
  },

  async find(client, { mark, at }) {
    for (let after: string | undefined; ; ) {
      const page = await client.json(pageSchema, '/batches', {
        query: { limit: '100', ...(after && { after }) },
      });
      const found = page.data.find(({ metadata }) => metadata?.mihenk === mark);
      if (found) return { state: 'found', id: found.id };
      const oldest = page.data.at(-1);
      if (!page.has_more || !oldest || oldest.created_at * 1000 < at - CLOCK_SKEW_MS)
        return { state: 'absent' };
      after = oldest.id;
    }
  },

  async poll(client, id) {
    const { status, request_counts: counts, errors } = await getBatch(client, id);
    return {
      ended: ENDED.includes(status),
      done: counts ? counts.completed + counts.failed : 0,
      total: counts?.total ?? 0,
      failure: status === 'failed' ? (errors?.data?.[0]?.message ?? 'no reason was given') : undefined,
      ...(errors?.data?.some(({ code }) => code === 'token_limit_exceeded') && { tooLarge: true }),
    };
  },

  async *results(client, id) {
    const batch = await getBatch(client, id);
    for (const file of [batch.output_file_id, batch.error_file_id]) {
      if (!file) continue;
      for await (const { custom_id: customId, response, error } of client.lines(
        resultSchema,
        `${filePath(file)}/content`,
      )) {
        const body = JSON.stringify(response?.body ?? null);
        if (!response || error) yield { customId, outcome: rejectionInBody(error ?? 'no response') };
        else
          yield {
            customId,
            outcome: response.status_code < 300 ? body : new Rejection(response.status_code, body),
          };
      }
    }
  },

  async discard(client, id) {
    const batch = await getBatch(client, id);
    for (const file of [batch.input_file_id, batch.output_file_id, batch.error_file_id]) {
      if (file) await client.json(z.unknown(), filePath(file), { method: 'DELETE' });
    }
  },
};
