import type { TemplateInput } from '../tasks/common/items.ts';

/** The quoted phrases of a text's accept rules and reject rules. */
export interface Rules {
  accept: string[];
  reject: string[];
}

/** English verbs stand before the words that they govern, and Turkish verbs after them. */
const VERBS: [pattern: string, verdict: keyof Rules, governs: 'next' | 'previous'][] = [
  ["(?:not|never|don['’]t) (?:accept|include|allow|keep|pick)", 'reject', 'next'],
  ["(?:not|never|don['’]t) (?:reject|exclude|skip|drop)", 'accept', 'next'],
  ['accept|include|allow|keep|pick', 'accept', 'next'],
  ['reject|exclude|skip|drop|leave out', 'reject', 'next'],
  ['(?:not be|never be|not|never) (?:accepted|included|allowed)', 'reject', 'previous'],
  ['(?:not be|never be|not|never) (?:rejected|excluded)', 'accept', 'previous'],
  ['(?:is|are|be) (?:accepted|included|allowed)', 'accept', 'previous'],
  ['(?:is|are|be) (?:rejected|excluded)', 'reject', 'previous'],
  ['kabul (?:et|edil)me(?:z|yin|meli|melidir|sin)?', 'reject', 'previous'],
  ['red(?:det|dedil)me(?:z|yin|meli|melidir|sin)?', 'accept', 'previous'],
  ['kabul(?: e[td]\\w*)?', 'accept', 'previous'],
  ['redde\\w+|ret', 'reject', 'previous'],
];

const QUOTED = '"((?:[^"\\\\\\n]|\\\\.)*)"(:?)|“([^“”\\n]*)”';
/** A sentence ends at its punctuation, an empty line or the next list item. It may wrap over lines. */
const END = '[.;!?](?!\\S)|\\n[ \\t]*(?=\\r?\\n|[-*#]|\\d+[.)])';
const PARTS = new RegExp(`${QUOTED}|${END}|\\b(?:${VERBS.map(([verb]) => `(${verb})`).join('|')})\\b`, 'gi');

export function readRules(text: string): Rules {
  const rules: Rules = { accept: [], reject: [] };
  let verdict: keyof Rules | undefined;
  let waiting: string[] = [];
  for (const [, straight, colon, curly, ...verbs] of text.replaceAll('İ', 'i').matchAll(PARTS)) {
    const phrase = straight ?? curly;
    if (phrase !== undefined) {
      // A quoted word before a colon is a key in a sample of JSON.
      if (!colon) (verdict ? rules[verdict] : waiting).push(phrase);
      continue;
    }
    const [, said, governs] = VERBS[verbs.findIndex(Boolean)] ?? [];
    const backwards = said && governs === 'previous' && waiting.length > 0;
    if (backwards) rules[said] = rules[said].concat(waiting);
    verdict = backwards ? undefined : said;
    waiting = [];
  }
  return rules;
}

/** The prompt without the case's own text, so that nothing in a product's name is read as a rule. */
export function ownText(rendered: string, { query, candidates, policy }: TemplateInput): string {
  let text = policy ? rendered.replaceAll(policy, '') : rendered;
  const values = [query, ...candidates.flatMap(Object.values)].filter((value) => typeof value === 'string');
  // The longest go first, since one name may hold another.
  for (const value of values.filter((value) => /["“”]/.test(value)).sort((a, b) => b.length - a.length)) {
    const oneLine = value.replace(/\s*[\r\n]\s*/g, ' ');
    for (const written of [JSON.stringify(value), value, oneLine]) text = text.replaceAll(written, '');
  }
  return text;
}
