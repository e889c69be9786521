import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { makeProject } from '../../../test/project.ts';
import { readGolden } from '../../set/file.ts';
import { createBuiltin } from './index.ts';
import { generate, learn } from './ngram.ts';

const load = (dir, examples) => createBuiltin('ngram', { examples }, { dir });

describe('on the support example', async () => {
  const dir = fileURLToPath(new URL('../../../examples/support', import.meta.url));
  const model = await load(dir, 'replies.csv');
  const { cases } = readGolden(`${dir}/golden.json`);

  const run = (settings, repeat = 0) =>
    Promise.all(
      cases.map(async ({ query, serial, checks }) => {
        const seed = 20260218 + 1000 * repeat + serial;
        const request = { input: { query }, prompt: 'word '.repeat(30), maxTokens: 16, seed, ...settings };
        const { status, text, usage } = await model.call(request);
        const passed = status === 'complete' && checks.every(({ value }) => text.includes(value));
        const { input: n, output: m } = usage;
        return {
          text,
          passed,
          truncated: status === 'truncated',
          tokens: m,
          comparisons: m * n + (m * (m - 1)) / 2,
        };
      }),
    );
  const mean = (rows, key) => rows.reduce((sum, row) => sum + Number(row[key]), 0) / rows.length;
  const expectCost = (rows, tokens, comparisons) => {
    expect(Math.abs(mean(rows, 'tokens') - tokens)).toBeLessThan(0.00501);
    expect(Math.abs(mean(rows, 'comparisons') - comparisons)).toBeLessThan(0.0501);
  };

  test('the first case', async () => {
    const first = async (temperature, seed) => (await run({ temperature, seed }))[0].text;
    const usual = 'sayac kaydi incelendi ve itiraz kaydi acildi .';
    expect(cases[0].query).toBe('sayac yuksek');
    expect([await first(0, 20260218), await first(0, 20260219), await first(1, 20260218)]).toEqual([
      usual,
      usual,
      usual,
    ]);
    expect(await first(1, 20260219)).toBe('sayac durumu icin itiraz kaydi acildi .');
  });

  test.each([
    [4, 4.0, 126.0, 1, 0],
    [6, 5.79, 187.7, 0.455, 0.545],
    [7, 6.25, 204.0, 0.19, 0.81],
    [8, 6.43, 211.1, 0, 1],
    [12, 6.43, 211.1, 0, 1],
  ])('output limit %d', async (maxTokens, tokens, comparisons, truncated, accuracy) => {
    const rows = await run({ maxTokens });
    expectCost(rows, tokens, comparisons);
    expect([mean(rows, 'truncated'), mean(rows, 'passed')]).toEqual([truncated, accuracy]);
  });

  test.each([
    [0, 1, 1, 0, 6.43, 211.1],
    [0.2, 0.99, 0.99, 0.555, 6.47, 212.5],
    [0.5, 0.95, 0.94, 0.665, 6.53, 214.3],
    [0.8, 0.88, 0.875, 0.72, 6.5, 213.5],
    [1, 0.79, 0.82, 0.765, 6.47, 212.2],
    [1.5, 0.625, 0.67, 0.855, 6.47, 212.1],
    [2, 0.56, 0.56, 0.86, 6.46, 211.5],
  ])('temperature %d', async (temperature, first, second, changed, tokens, comparisons) => {
    const [one, two] = [await run({ temperature }), await run({ temperature }, 1)];
    expectCost(one, tokens, comparisons);
    expect([mean(one, 'passed'), mean(two, 'passed')]).toEqual([first, second]);
    expect(one.filter(({ text }, index) => text !== two[index].text).length / 200).toBe(changed);
  });
});

describe('generation', () => {
  const reply = (replies, settings) =>
    generate(learn(replies.map((text) => ({ query: 'q', reply: text }))), {
      input: { query: 'q' },
      prompt: '',
      ...settings,
    });

  test('a tie goes to the last token by code point', () => {
    expect(reply(['ｚ .', '😀 .', 'a .']).text).toBe('😀 .');
  });

  test('a tiny temperature takes the likeliest token', () => {
    expect(reply(['a .', 'a .', 'b .'], { temperature: 1e-6 }).text).toBe('a .');
  });

  test('an unknown history or query ends the reply', () => {
    expect(reply(['__proto__ b'])).toMatchObject({ status: 'complete', text: '__proto__ b .' });
    expect(reply(['a .'], { input: { query: 'other' } }).text).toBe('.');
  });

  test('a loop ends without a limit', () => {
    expect(reply(['a a a a a .'])).toMatchObject({ status: 'truncated', usage: { output: 256 } });
  });
});

test('the examples may be any table, and its faults are named', async () => {
  const { dir } = makeProject({
    'saved.csv': '\ufeffReplies\r\n\r\nQuestion;Answer\r\nHello;hi there .\r\n',
    'gap.csv': 'query,reply\na,b .\nc,\n',
    'bare.csv': 'query,reply\n',
  });
  const model = await load(dir, 'saved.csv');
  expect((await model.call({ input: { query: 'hello' }, prompt: '' })).text).toBe('hi there .');
  await expect(load(dir, 'gap.csv')).rejects.toThrow(/gap\.csv:3: the reply is empty/);
  await expect(load(dir, 'bare.csv')).rejects.toThrow(/no examples/);
  await expect(load(dir)).rejects.toThrow(/needs "examples"/);
});
