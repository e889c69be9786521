// Replays recorded provider responses through the adapters, over loopback, and compares what they read with a plain reading.
// Usage: npx jiti bench/providers.ts FOLDER...   (docs/measurements.md names the folders)
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createModel } from '../src/models/create-model.ts';
import { CallError } from '../src/models/model.ts';
import { tally } from '../src/stats/descriptive.ts';
import { type Exchange, exchangesIn } from './providers/cassettes.ts';
import { type Reading, referenceReading } from './providers/reference.ts';

const folders = process.argv.slice(2);
if (folders.length === 0) {
  console.error('Usage: npx jiti bench/providers.ts FOLDER...');
  process.exit(2);
}

/** The model that a user of that host would name. `-pro` sends OpenAI's adapter to the Responses API. */
function modelFor({ format, host }: Exchange): string {
  if (format === 'responses') return `${host.includes('azure') ? 'azure' : 'openai'}:gpt-5-pro`;
  if (format === 'converse') return 'bedrock:us.amazon.nova-micro-v1:0';
  if (host.includes('aiplatform'))
    return format === 'gemini' ? 'vertex:gemini-2.5-flash' : 'vertex:claude-haiku-4-5';
  if (format !== 'chat')
    return format === 'gemini' ? 'google:gemini-2.5-flash' : 'anthropic:claude-haiku-4-5';
  if (host === 'api.openai.com') return 'openai:gpt-4.1';
  return `${host.includes('azure') ? 'azure' : host === 'openrouter.ai' ? 'openrouter' : 'compatible'}:any`;
}

let current: Exchange;
const server = createServer((request, response) =>
  request
    .resume()
    .on('end', () => response.writeHead(current.status, { 'content-type': current.type }).end(current.body)),
);
await once(server.listen(0, '127.0.0.1'), 'listening');
const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

async function replay(exchange: Exchange): Promise<Reading & { detail?: string }> {
  current = exchange;
  const settings = { model: modelFor(exchange), baseUrl, keyVariable: 'KEY' };
  const model = await createModel(settings, { dir: '.', env: { KEY: 'made-up' } });
  try {
    const tools = [{ name: 'any', parameters: { type: 'object' } }];
    const options = { signal: AbortSignal.timeout(20_000), stream: exchange.stream };
    const { status, text, toolCall, stopReason } = await model.call({ prompt: 'Hello', tools }, options);
    return { outcome: status, text, tool: toolCall?.name, detail: stopReason };
  } catch (error) {
    return {
      outcome: error instanceof CallError ? error.failure : 'setup',
      detail: (error as Error).message,
    };
  } finally {
    await model.close?.();
  }
}

const results: { format: string; right: boolean }[] = [];
for (const folder of folders) {
  for (const exchange of exchangesIn(folder)) {
    const [wanted, got] = [referenceReading(exchange), await replay(exchange)];
    const wrong = !wanted.outcome.split('|').includes(got.outcome)
      ? `${got.outcome} in place of ${wanted.outcome}: ${got.detail?.replace(/\s+/g, ' ').slice(0, 160)}`
      : wanted.outcome === 'complete' &&
        (got.text !== wanted.text
          ? 'another text'
          : got.tool !== wanted.tool && `the tool ${got.tool} in place of ${wanted.tool}`);
    if (wrong) console.log(`${exchange.file} (${exchange.host}): ${wrong}`);
    results.push({ format: exchange.format, right: !wrong });
  }
}
server.close();

console.log('\n| Format | Exchanges | Read and classed rightly |\n| --- | --- | --- |');
for (const [format, all] of [
  ...tally(results.map((each) => each.format)),
  ['all', results.length] as const,
]) {
  const right = results.filter((each) => each.right && (format === 'all' || each.format === format)).length;
  console.log(`| ${format} | ${all} | ${right} (${((100 * right) / all).toFixed(1)}%) |`);
}
