// How often `improve` adopts where no edit can help: the mock is right 60% of the time, whatever it is sent.
// Usage: npx jiti bench/improve/null.ts TRIALS
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { importTable, improve } from '../../src/index.ts';
import { seededRandom } from '../../src/stats/random.ts';

const [CASES, BUDGET, RUNS] = [200, 500, 3];
const trials = Number(process.argv[2] ?? 100);
const random = seededRandom(1);
const server = createServer(async (request, response) => {
  const { model, messages } = (await json(request)) as { model: string; messages: { content: string }[] };
  const serial = Number(/message (\d+)/.exec(messages.at(-1)?.content ?? '')?.[1]);
  const rules = [1, 2, 3].map(() => `- Mind point ${Math.floor(1e9 * random())}.`).join('\n');
  const content = model === 'writer' ? rules : `class_${(serial + Number(random() >= 0.6)) % 4}`;
  response.setHeader('content-type', 'application/json');
  response.end(
    JSON.stringify({
      choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }],
    }),
  );
});
await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

const found = { first: 0, any: 0, finalists: 0, calls: 0 };
for (let trial = 0; trial < trials; trial++) {
  const dir = mkdtempSync(join(tmpdir(), 'mihenk-bench-'));
  const rows = Array.from({ length: CASES }, (_, at) => `message ${at},class_${at % 4}`);
  writeFileSync(join(dir, 'cases.csv'), ['input,expected', ...rows].join('\n'));
  writeFileSync(
    join(dir, 'mihenk.yaml'),
    JSON.stringify({ variants: { a: { model: 'compatible:m', baseUrl, prompt: 'a.md' } } }),
  );
  await importTable({ dir, file: 'cases.csv' });
  // A user who rewords the prompt, and tries again until something is adopted.
  for (let run = 0; run < RUNS; run++) {
    writeFileSync(join(dir, 'a.md'), `Give the class, take ${run}.\n\n{{ query }}`);
    const { verdict, comparison, calls } = await improve({
      dir,
      variant: 'a',
      proposer: 'compatible:writer',
      maxCalls: BUDGET,
    });
    if (run === 0)
      Object.assign(found, {
        finalists: found.finalists + Number(Boolean(comparison)),
        calls: found.calls + calls,
      });
    if (verdict !== 'adopt') continue;
    Object.assign(found, { first: found.first + Number(run === 0), any: found.any + 1 });
    break;
  }
  rmSync(dir, { recursive: true });
}
server.close();
console.log(
  `Of ${trials}: ${found.finalists} had a finalist, ${found.first} adopted, ${found.any} within ${RUNS} runs; ${Math.round(found.calls / trials)} calls a run.`,
);
