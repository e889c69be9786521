import { crc32 } from 'node:zlib';
import { inputLength } from '../models/builtin/tokens.ts';
import type { Model, ModelRequest, Reply } from '../models/model.ts';
import { seededRandom } from '../stats/random.ts';
import type { TemplateInput } from '../tasks/common/items.ts';
import { digest } from '../text/digest.ts';
import { termKey } from '../text/term.ts';
import { ownText, readRules } from './keyword-rules.ts';

/** Words, with numbers apart from letters: "6x200ml" is 6, x, 200 and ml. */
type Words = string[];

/** The share of the query's words that a name must carry. */
const ENOUGH = 0.65;
/** What a word counts for when only its ending differs. */
const OTHER_ENDING = 0.8;
/** Scores are log-odds at temperature 1: the query's words give −3.25 to 1.75, and a rule ±2. */
const SCALE = 5;
const RULED = 2;
/** Scripts that put no spaces between words. */
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** The scores of the requests seen so far, which a case's repeats share. */
type Scored = Map<string, { scores: number[]; length: number }>;

type SelectRequest = ModelRequest & { input: TemplateInput };

/** `builtin:keywords`. */
export function createKeywordModel(): Model {
  const scored: Scored = new Map();
  return {
    call: async (request) => answerByKeywords(request as SelectRequest, scored),
  };
}

/** Picks items by the query's words and the quoted words of the prompt's rules and the policy. */
export function answerByKeywords(request: SelectRequest, scored: Scored = new Map()): Reply {
  const { input, system = '', prompt, temperature = 0, seed = 0, maxTokens = Infinity } = request;
  const rendered = `${system}\n\n${prompt}`;
  const names = input.candidates.map(({ name }) => name);
  const key = digest([rendered, input.query, input.policy, names]);
  const { scores, length } = scored.get(key) ?? {
    scores: names.map(split).map(scorer(request, rendered)),
    length: inputLength(request),
  };
  scored.set(key, { scores, length });

  // The text joins the seed, so that two variants are as independent as two samples of a real model.
  const random = seededRandom(crc32(`${seed} ${temperature} ${key}`));
  const taken = scores.map((odds) =>
    temperature === 0 ? odds > 0 : random() < 1 / (1 + Math.exp(-odds / temperature)),
  );
  const accepted = input.candidates.filter((_, index) => taken[index]);

  const whole = ['{"accept":[', ...accepted.map(({ n }, index) => (index ? `,${n}` : n)), ']}'];
  const tokens = whole.slice(0, maxTokens);
  return {
    status: tokens.length < whole.length ? 'truncated' : 'complete',
    text: tokens.join(''),
    usage: { input: length, cached: 0, reasoning: 0, output: tokens.length },
  };
}

function scorer({ input }: SelectRequest, rendered: string): (name: Words) => number {
  const query = split(input.query);
  const values = new Set(input.candidates.flatMap(({ id, name }) => [id, name]));
  // A rule that only repeats the query says nothing new, and must not reject what was asked for.
  const telling = (phrases: string[]) => phrases.map(split).filter((words) => !carries(query, words));
  const general = readRules(ownText(rendered, input));
  const policy = readRules(input.policy ?? '');
  const generalAccept = telling(general.accept.filter((phrase) => !values.has(phrase)));
  const generalReject = telling(general.reject.filter((phrase) => !values.has(phrase)));
  const policyAccept = telling(policy.accept);
  const policyReject = telling(policy.reject);

  return (name) => {
    const carried = (phrases: Words[]) => phrases.filter((words) => carries(name, words));
    const byPolicy = carried(policyAccept);
    const byPrompt = carried(generalAccept);
    // A rejection gives way to an acceptance that holds its words: "juice" to "lemon juice".
    const stands = (words: Words, exceptions: Words[]) => !exceptions.some((other) => carries(other, words));
    if (carried(policyReject).some((words) => stands(words, byPolicy))) return -RULED;
    if (carried(generalReject).some((words) => stands(words, [...byPolicy, ...byPrompt]))) return -RULED;

    const share = query.reduce((sum, word) => sum + presence(name, word), 0) / Math.max(1, query.length);
    // The policy is about this query. A general rule is about all, so it needs a word of the query too.
    const ruledIn = byPolicy.length > 0 || (byPrompt.length > 0 && share > 0);
    return ruledIn ? RULED : SCALE * (share - ENOUGH);
  };
}

function split(text: string): Words {
  return termKey(text).match(/\p{N}+(?:[.,]\p{N}+)*|[\p{L}\p{M}]+/gu) ?? [];
}

function carries(name: Words, phrase: Words): boolean {
  return phrase.every((word) => presence(name, word) > 0);
}

function presence(name: Words, word: string): number {
  if (name.includes(word)) return 1;
  if (UNSPACED.test(word)) return name.some((other) => other.includes(word)) ? 1 : 0;
  if (word.length < 3 || /\d/.test(word)) return 0;
  // An ending adds up to three letters and may change the last one: "berry", "berries"; "ekmek", "ekmeği".
  const stem = word.length > 4 ? word.slice(0, -1) : word;
  return name.some((other) => other.startsWith(stem) && other.length <= word.length + 3) ? OTHER_ENDING : 0;
}
