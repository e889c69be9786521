import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { seededRandom } from '../../src/stats/random.ts';

const FAULTS = ['500', '429', 'reset', 'hang'] as const;

/** A chat server whose reply follows from the call's seed, which is different for each case and repeat. */
export async function faultyServer(failing: number) {
  const random = seededRandom(1);
  const seen = {
    requests: 0,
    answered: 0,
    faults: { 500: 0, 429: 0, reset: 0, hang: 0 },
    /** The seeds known to be in the store, and how often one of them was asked for all the same. */
    stored: new Set<number>(),
    boughtTwice: 0,
  };
  const server = createServer(async (request, response) => {
    const body = (await json(request).catch(() => undefined)) as { seed: number } | undefined;
    if (!body) return;
    const { seed } = body;
    seen.requests++;
    if (seen.stored.has(seed)) seen.boughtTwice++;
    const fault = FAULTS[Math.floor((random() / failing) * FAULTS.length)];
    if (fault) seen.faults[fault]++;
    if (fault === 'hang') return;
    if (fault === 'reset') return void request.socket.resetAndDestroy();
    if (fault) return void response.writeHead(Number(fault)).end('{"error":{"message":"Try again"}}');

    const luck = seededRandom(seed);
    const accept = Array.from({ length: 20 }, (_, at) => at + 1).filter(
      (n) => luck() < (n <= 10 ? 0.9 : 0.1),
    );
    const message = { role: 'assistant', content: JSON.stringify({ seed, accept }) };
    const usage = { prompt_tokens: 120, completion_tokens: accept.length };
    setTimeout(() => {
      seen.answered++;
      response.end(JSON.stringify({ model: 'test', choices: [{ message, finish_reason: 'stop' }], usage }));
    }, 5);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    seen,
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => server.close().closeAllConnections(),
  };
}
