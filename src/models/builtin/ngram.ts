import { type Random, seededRandom } from '../../stats/random.ts';
import { termKey } from '../../text/term.ts';
import type { ModelRequest, Reply } from '../model.ts';
import { inputLength, tokensOf } from './tokens.ts';

export interface Example {
  query: string;
  reply: string;
}

/** What followed one history: the tokens in code point order, each with its count. */
type Followers = [token: string, count: number][];

/** For each condition, the followers of each history. */
export type Learned = Map<string, Map<string, Followers>>;

/** No token is empty, so the start mark can't be mistaken for one. */
const START = '';
const STOP = '.';

/** Ends a reply that loops, when the variant sets no limit. */
const DEFAULT_LIMIT = 256;

/** The last two tokens, then the last one. */
function historiesOf(tokens: string[], position: number): string[] {
  const last = tokens[position - 1] ?? START;
  return position === 0 ? [START] : [`${tokens[position - 2] ?? START} ${last}`, last];
}

export function learn(examples: Example[]): Learned {
  const counts = new Map<string, Map<string, Map<string, number>>>();
  for (const { query, reply } of examples) {
    const histories = within(counts, termKey(query));
    const tokens = tokensOf(reply);
    tokens.forEach((token, position) => {
      for (const history of historiesOf(tokens, position)) {
        const followers = within(histories, history);
        followers.set(token, (followers.get(token) ?? 0) + 1);
      }
    });
  }
  return mapValues(counts, (histories) => mapValues(histories, inCodePointOrder));
}

function within<Value>(outer: Map<string, Map<string, Value>>, key: string): Map<string, Value> {
  const inner = outer.get(key) ?? new Map();
  outer.set(key, inner);
  return inner;
}

function mapValues<From, To>(map: Map<string, From>, convert: (value: From) => To): Map<string, To> {
  return new Map([...map].map(([key, value]) => [key, convert(value)]));
}

/** UTF-8 bytes sort as code points do; JavaScript's own UTF-16 order does not. */
function inCodePointOrder(followers: Map<string, number>): Followers {
  return [...followers].sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
}

/** Makes a reply for the case's query, one token at a time. */
export function generate(learned: Learned, request: ModelRequest): Reply {
  const { temperature = 0, maxTokens = DEFAULT_LIMIT, seed = 0 } = request;
  const histories = learned.get(termKey(request.input?.query ?? ''));
  const input = inputLength(request);
  const random = seededRandom(seed + input);
  const tokens: string[] = [];
  const started = performance.now();
  let first: number | undefined;
  while (tokens.length < maxTokens && tokens.at(-1) !== STOP) {
    const followers = historiesOf(tokens, tokens.length)
      .map((history) => histories?.get(history))
      .find(Boolean);
    tokens.push(followers ? choose(followers, temperature, random) : STOP);
    first ??= performance.now() - started;
  }
  return {
    status: tokens.at(-1) === STOP ? 'complete' : 'truncated',
    text: tokens.join(' '),
    usage: { input, cached: 0, reasoning: 0, output: tokens.length },
    latency: { first, last: performance.now() - started },
  };
}

function choose(followers: Followers, temperature: number, random: Random): string {
  const [likeliest, most] = followers.reduce((best, next) => (next[1] >= best[1] ? next : best));
  if (temperature === 0) return likeliest;
  // Dividing by the top count changes no ratio, and keeps a tiny temperature from making every weight 0.
  let sum = 0;
  const runningSums = followers.map(([, count]) => {
    sum += (count / most) ** (1 / temperature);
    return sum;
  });
  const draw = random() * sum;
  return followers[runningSums.findIndex((running) => running > draw)]?.[0] ?? likeliest;
}
