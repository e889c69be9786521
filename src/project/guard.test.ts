import { describe, expect, test } from 'vitest';
import { casesNamed, guardHoldout } from './guard.ts';

const caseOf = (standing) => (entry, serial) => {
  const [query, ...names] = [entry].flat();
  const candidates = names.map((name, index) => ({ id: `${standing[0]}${index}`, name }));
  return { kind: 'select', serial, query, standing, candidates };
};
const setOf = (holdout, train = [], language = undefined) => ({
  format: 1,
  language,
  nextSerial: 99,
  cases: [...holdout.map(caseOf('holdout')), ...train.map(caseOf('train'))],
});
const leak = (set, text, template = true) =>
  guardHoldout({ set, texts: [{ file: 'p.md', text, template }], hintFiles: [] }).then(
    () => undefined,
    (error) => error.message,
  );

describe.each(['tr', undefined])('with the language %s', (language) => {
  test.each([
    ['ıspanak', 'ISPANAK'],
    ['ıspanak', 'Ispanağın'],
    ['lipton', 'LIPTON'],
    ['lipton', 'LİPTON'],
    ['lipton', "Lipton'un"],
    ['yoğurt', 'yoğurt'.normalize('NFD')],
    ['yoğurt'.normalize('NFD'), 'YOĞURT'],
    ['yoğurt', 'yoğurdun'],
    ['yoğurt', 'yogurt'],
    ['yumurta', 'yumurtanın'],
    ['yumurta', 'YUMURTALARI'],
    ['yumurta', 'yu\u00admurta'],
    ['süt', 'sütün'],
    ['süt', "'süt'"],
    ['un', 'unun'],
    ['çay', 'çaya'],
    ['makarna', 'makarnası'],
    ['maden suyu', 'Maden\n  suyunun'],
    ['maden suyu', 'maden suları'],
    ['domates salçası', 'domates salçaları'],
    ['noodle', 'noodles'],
    ['berries', 'berry'],
    ['coca-cola', 'Coca Cola'],
    ['eau', "l'eau"],
    ['牛乳', 'この牛乳は'],
  ])('%s is found in %j', async (term, written) => {
    expect(await leak(setOf([term], [], language), `Rules:\n- See ${written} here.`)).toMatch(
      /^p\.md:2: .* names the holdout term/,
    );
  });

  test.each([
    ['süt', 'sütlaç'],
    ['su', 'sucuk, sum, such, sure'],
    ['bal', 'balık'],
    ['un', "Lipton'un unit under"],
    ['tea', 'team'],
    ['tab', 'table'],
    ['thé', 'the'],
    ['maden suyu', '"maden", "suyu"'],
  ])('%s is not found in %j', async (term, written) => {
    expect(await leak(setOf([term], [], language), written)).toBeUndefined();
  });
});

test("endings follow the set's language", async () => {
  expect(await leak(setOf(['яблоко'], [], 'ru'), 'яблоками')).toMatch(/holdout term/);
  expect(await leak(setOf(['generator'], [], 'en-GB'), 'general rules')).toBeUndefined();
  expect(await leak(setOf(['generator'], [], 'en-GB'), 'generators')).toMatch(/holdout term/);
  expect(await leak(setOf(['x'], [], 'Turkish'), '')).toMatch(/must be a code/);
});

test('a holdout term within a longer train term is no leak, but beside it is', async () => {
  const set = setOf(['süt'], ['çikolatalı süt'], 'tr');
  expect(await leak(set, 'Çikolatalı sütün kutusu')).toBeUndefined();
  expect(await leak(set, 'çikolatalı süt\n\nsüt')).toMatch(/^p\.md:3:/);
  expect(await leak(set, 'Reject "çikolatalı", "süt".')).toMatch(/reword.*mihenk holdout burn süt/);
});

test('only the own text and the string literals of a template count', async () => {
  const set = setOf(['price']);
  const code = '{{ c.price }}{% if price %}\n{% endif %}{% comment %}price{% endcomment %}{% # "price" %}';
  expect(await leak(set, code)).toBeUndefined();
  expect(await leak(set, `${code}\n{%- if query == 'price' -%}{% endif %}`)).toMatch(/^p\.md:3:/);
  expect(await leak(set, '{% raw %}{{ price }}{% endraw %}')).toMatch(/^p\.md:1:/);
  expect(await leak(set, code, false)).toMatch(/^p\.md:1:/);
});

test('escapes in a schema hide nothing', async () => {
  expect(await leak(setOf(['süt']), '{\n"description": "Rules:\\ns\\u00fct"}', false)).toMatch(/^p\.md:2:/);
});

test('a product counts when it is found only in the holdout', async () => {
  const set = setOf([['soda', 'Sırma Limonlu 6x200 ml', 'Erikli Doğal 1 L']], [['su', 'Erikli Doğal 5 L']]);
  expect(await leak(set, 'Never SIRMA LİMONLU.')).toMatch(/"Sırma Limonlu 6x200 ml", a product found only/);
  expect(await leak(set, 'Erikli Doğal is fine. So is limonlu.')).toBeUndefined();
  expect(await leak(set, 'Erikli Doğal 1L')).toMatch(/burn soda/);
});

test('a policy is refused by its key', async () => {
  const guard = (policies) =>
    guardHoldout({
      set: setOf(['süt']),
      texts: [],
      hintFiles: [{ file: 'policies.json', text: JSON.stringify({ format: 1, policies }, null, 2) }],
    });
  await expect(guard({ 'çikolatalı süt': 'Reject "süt".' })).resolves.toBeUndefined();
  await expect(guard({ çay: '', SÜT: '' })).rejects.toThrow(/^policies\.json:5: there is a policy/);
});

test('the cases that a prompt names are known before a split', async () => {
  const set = setOf([], ['çay', 'yumurta', ['soda', 'Sırma Limonlu 200 ml']]);
  const named = await casesNamed(set, [{ file: 'p', text: 'Yumurtanın, Sırma limonlu', template: true }]);
  expect([...named].map(({ query }) => query)).toEqual(['yumurta', 'soda']);
});
