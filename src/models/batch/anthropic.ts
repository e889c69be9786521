import * as z from 'zod';
import { rejectionInBody } from '../rejection.ts';
import { type BatchApi, type BatchClient, CLOCK_SKEW_MS } from './api.ts';

const BATCHES = '/messages/batches';

const batchSchema = z.object({
  id: z.string(),
  processing_status: z.string(),
  created_at: z.string(),
  archived_at: z.string().nullish(),
  request_counts: z.record(z.string(), z.number()),
});
const pageSchema = z.object({ data: z.array(batchSchema), has_more: z.boolean().optional() });
const resultSchema = z.object({
  custom_id: z.string(),
  result: z.object({ type: z.string(), message: z.unknown().optional(), error: z.unknown().optional() }),
});

type Batch = z.infer<typeof batchSchema>;

const pathOf = (id: string) => `${BATCHES}/${encodeURIComponent(id)}`;
const sizeOf = (batch: Batch) => Object.values(batch.request_counts).reduce((sum, count) => sum + count, 0);

export const anthropicBatches: BatchApi = {
  limits: { calls: 100_000, bytes: 255e6 },
  headers: { 'anthropic-version': '2023-06-01' },

  line: (customId, { body }) => `{"custom_id":"${customId}","params":${body}}`,

  async submit(client, lines, _, { headers: { 'anthropic-beta': beta } }) {
    const body = `{"requests":[${lines.join(',')}]}`;
    const headers = beta ? { 'anthropic-beta': beta } : undefined;
    return (await client.json(z.object({ id: z.string() }), BATCHES, { body, headers })).id;
  },

  // Anthropic's batches carry no metadata, so ours is recognised by the ids in its results.
  async find(client, { mark, size, at }) {
    let state: 'absent' | 'unsure' = 'absent';
    for await (const batch of listSince(client, at - CLOCK_SKEW_MS)) {
      if (sizeOf(batch) !== size || batch.archived_at) continue;
      if (batch.processing_status !== 'ended') state = 'unsure';
      else if ((await firstCustomId(client, batch.id))?.startsWith(mark))
        return { state: 'found', id: batch.id };
    }
    return { state };
  },

  async poll(client, id) {
    const batch = await client.json(batchSchema, pathOf(id));
    const total = sizeOf(batch);
    return {
      ended: batch.processing_status === 'ended',
      done: total - (batch.request_counts.processing ?? 0),
      total,
    };
  },

  // The batch's own `results_url` is not used, so that the key goes to the configured server only.
  async *results(client, id) {
    for await (const { custom_id: customId, result } of client.lines(resultSchema, `${pathOf(id)}/results`)) {
      const { type, message, error = `the request is marked as ${type}` } = result;
      yield { customId, outcome: type === 'succeeded' ? JSON.stringify(message) : rejectionInBody(error) };
    }
  },

  async discard(client, id) {
    await client.json(z.unknown(), pathOf(id), { method: 'DELETE' });
  },
};

/** Newest first. */
async function* listSince(client: BatchClient, time: number): AsyncGenerator<Batch> {
  for (let after: string | undefined; ; ) {
    const page = await client.json(pageSchema, BATCHES, {
      query: { limit: '100', ...(after && { after_id: after }) },
    });
    const recent = page.data.filter((batch) => Date.parse(batch.created_at) >= time);
    yield* recent;
    after = recent.at(-1)?.id;
    if (!page.has_more || !after || recent.length < page.data.length) return;
  }
}

async function firstCustomId(client: BatchClient, id: string): Promise<string | undefined> {
  for await (const result of client.lines(resultSchema, `${pathOf(id)}/results`)) return result.custom_id;
  return undefined;
}
