import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createBuiltin as create } from '../models/builtin/index.ts';
import { readRules } from './keyword-rules.ts';
import { answerByKeywords } from './keywords.ts';
import { selectTask } from './task.ts';

const createBuiltin = (name, settings) => create(name, settings, { builtins: selectTask.builtins });

function request(query, names, { rules = '', policy = null, ...settings } = {}) {
  const candidates = names.map((name, index) => ({ n: index + 1, id: `p${index}`, name }));
  const list = candidates.map(({ n, name }) => `${n}. ${name}`).join('\n');
  const prompt = `${rules}\n\nQuery: ${query}\n${policy ?? ''}\n${list}`;
  return { input: { query, candidates, policy }, prompt, ...settings };
}

const accepted = (...args) => JSON.parse(answerByKeywords(request(...args)).text).accept;

describe('rules', () => {
  test.each([
    ['Accept "a", "b". Reject "c".', ['a', 'b'], ['c']],
    ['Accept "a" but never accept “b” or "c"', ['a'], ['b', 'c']],
    ['- Reject these:\n  "a",\n  "b"\n- "c" is a word', [], ['a', 'b']],
    ['Names with "a" should be rejected. "b" must not be accepted. Don\'t reject "c".', ['c'], ['a', 'b']],
    ['"a" ve "b" olanları reddet, "c" olanları kabul et.', ['c'], ['a', 'b']],
    ['"a" KABUL EDİLMEZ. "b" ürünlerini reddetme. Şunları reddedin: "c"', ['b'], ['a', 'c']],
    ['List what you accept as {"accept": [1]}', [], []],
    ['Reject "no. 5", "keep cool", "b".', [], ['no. 5', 'keep cool', 'b']],
  ])('%j', (text, accept, reject) => expect(readRules(text)).toEqual({ accept, reject }));
});

describe('builtin:keywords', () => {
  test("accepts names that carry the query's words, in any letter case and with endings", () => {
    expect(accepted('ıspanak', ['ISPANAK 1 kg', 'Ispanaklı Börek', 'Pazı'])).toEqual([1, 2]);
    expect(accepted('red berry', ['Berries, red', 'Red wine', 'Berry red jam'])).toEqual([1, 3]);
    expect(accepted('緑茶', ['静岡の緑茶100g', '紅茶'])).toEqual([1]);
  });

  test('obeys rules in the prompt and in the system text', () => {
    const names = ['Milk 1 L', 'Milk 6x200ml', 'Milk 2 x 1.6 L', 'Semi-skimmed milk'];
    expect(accepted('milk', names, { rules: 'Reject "6x".' })).toEqual([1, 3, 4]);
    expect(accepted('milk', names, { system: 'Reject "skimmed".' })).toEqual([1, 2, 3]);
    expect(accepted('milk', names, { rules: 'Reject "skimmed". Accept "semi-skimmed".' })).toEqual([
      1, 2, 3, 4,
    ]);
  });

  test('a rule never rejects what the query asks for', () => {
    expect(accepted('çilekli süt', ['Çilekli Süt'], { rules: 'Reject "çilekli".' })).toEqual([1]);
  });

  test('the policy comes before the general rules', () => {
    const names = ['Süzme Yoğurt', 'Meyveli Yoğurt', 'Tava Yoğurdu', 'Labne'];
    const rules = 'Reject "süzme". Accept "meyveli".';
    expect(accepted('yoğurt', names, { rules })).toEqual([2, 3]);
    const policy = 'Accept "süzme", "labne". Reject "meyveli".';
    expect(accepted('yoğurt', names, { rules, policy })).toEqual([1, 3, 4]);
  });

  test("quotes in a product's name are no rule", () => {
    expect(accepted('tea', ['Green tea', 'Tea mug, reject "green"', 'Tea 5" tin'])).toEqual([1, 2, 3]);
    const names = ['Green tea', 'Tea "Mini"'];
    const prompt = `Reject what does not fit among ${JSON.stringify(names)}`;
    expect(accepted('tea', names, { prompt })).toEqual([1, 2]);
  });

  test('reports usage and is cut at the output limit', () => {
    const reply = (maxTokens) => answerByKeywords(request('tea', ['tea', 'jam', 'tea'], { maxTokens }));
    expect(reply(4)).toEqual({
      status: 'complete',
      text: '{"accept":[1,3]}',
      usage: { input: 8, cached: 0, reasoning: 0, output: 4 },
    });
    expect(reply(3)).toMatchObject({ status: 'truncated', text: '{"accept":[1,3', usage: { output: 3 } });
  });

  test('samples from the seed, and independently for two prompts', () => {
    const names = Array(4000).fill('tea');
    const sample = (rules, seed) => accepted('tea', names, { rules, seed, temperature: 1.75 });
    const first = sample('One wording.', 0);
    expect(sample('One wording.', 0)).toEqual(first);
    // The log-odds are 1.75 / 1.75, so p = 0.731, and two independent samples share p² = 0.534.
    expect(first.length / 4000).toBeCloseTo(0.731, 1);
    const taken = new Set(first);
    for (const other of [sample('One wording.', 1), sample('Another wording.', 0)]) {
      expect(other.filter((n) => taken.has(n)).length / 4000).toBeCloseTo(0.534, 1);
    }
  });

  test('any text gives a list of known numbers', () => {
    const text = fc.string({
      unit: fc.constantFrom('"', '“', '\\', '\n', ' ', 'a', 'reject ', '.', 'İ', '6x'),
    });
    fc.assert(
      fc.property(text, text, fc.array(text), (query, rules, names) =>
        accepted(query, names, { rules }).every((n) => n >= 1 && n <= names.length),
      ),
      { seed: 1 },
    );
  });

  test('objects to what it cannot do', async () => {
    const model = await createBuiltin('keywords', {}, {});
    expect(await model.whyUnsupported(request('tea', ['tea'], { temperature: 1 }))).toBeUndefined();
    expect(await model.whyUnsupported(request('tea', ['tea'], { topP: 0.9 }))).toMatch(/ignore topP/);

    await expect(createBuiltin('gpt', {}, {})).rejects.toThrow(/no model builtin:gpt/);
  });
});
