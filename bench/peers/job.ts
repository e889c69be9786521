import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { GoldenSet } from '../../src/cases/case.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { GROCERY, madeUpSet } from '../made-up-set.ts';

export const REPEATS = 5;
export const CONCURRENCY = 32;

export interface Totals {
  falseAccepts: number;
  misses: number;
}

/** A case as the peers get it: the list already written out, which spares them the template's loop. */
export interface PeerCase {
  query: string;
  products: string;
  /** A letter a candidate: `a` must be accepted, `r` rejected, and `-` is unlabelled. */
  labels: string;
}

/** What every tool has to do. */
export interface Job {
  set: GoldenSet;
  cases: PeerCase[];
  /** The prompt up to the term. */
  rules: string;
  /** The replies to each prompt, one a repeat. */
  replies: Map<string, string[]>;
  /** Over all repeats. */
  totals: Totals;
}

export function promptOf(rules: string, { query, products }: Pick<PeerCase, 'query' | 'products'>): string {
  return `${rules}Term: ${query}\n\nProducts:\n${products}`;
}

export function makeJob(size: number): Job {
  const set = madeUpSet(size);
  const [rules = ''] = readFileSync(new URL('prompts/baseline.md', GROCERY), 'utf8').split('Term: ');
  const cases = set.cases.map(({ query, candidates }) => ({
    query,
    products: candidates.map(({ name }, index) => `${index + 1}. ${name}`).join('\n'),
    labels: candidates.map(({ label }) => label?.[0] ?? '-').join(''),
  }));
  const random = seededRandom(1);
  const totals = { falseAccepts: 0, misses: 0 };
  const reply = ({ labels }: PeerCase) => {
    const accept = [...labels].flatMap((label, index) => {
      const wrong = label !== '-' && random() < 0.02;
      if (wrong) totals[label === 'a' ? 'misses' : 'falseAccepts']++;
      return (label === 'a') === wrong ? [] : [index + 1];
    });
    return JSON.stringify({ accept });
  };
  const replies = new Map(
    cases.map((found) => [promptOf(rules, found), Array.from({ length: REPEATS }, () => reply(found))]),
  );
  return { set, cases, rules, replies, totals };
}

/** A chat server that knows only the job's prompts, and gives each of their replies once. */
export async function serve({ replies }: Job, delayMs: number) {
  const asked = new Map<string, number>();
  const seen = { calls: 0, mostAtOnce: 0 };
  let open = 0;
  const server = createServer((request, response) => {
    const pieces: Buffer[] = [];
    request.on('data', (piece) => pieces.push(piece));
    request.on('end', () => {
      seen.calls++;
      const prompt: string = JSON.parse(Buffer.concat(pieces).toString()).messages.at(-1).content.trim();
      const repeat = asked.get(prompt) ?? 0;
      asked.set(prompt, repeat + 1);
      const content = replies.get(prompt)?.[repeat];
      if (content === undefined) return response.writeHead(400).end('Not a call of this job.');
      seen.mostAtOnce = Math.max(seen.mostAtOnce, ++open);
      const answer = () => {
        open--;
        response.writeHead(200, { 'content-type': 'application/json' }).end(completion(prompt, content));
      };
      return delayMs > 0 ? setTimeout(answer, delayMs) : answer();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return { baseUrl, seen, close: () => server.close() };
}

function completion(prompt: string, content: string): string {
  const [input, output] = [Math.ceil(prompt.length / 3), Math.ceil(content.length / 2)];
  return JSON.stringify({
    id: 'chatcmpl-1',
    object: 'chat.completion',
    created: 1,
    model: 'local',
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }],
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
  });
}
