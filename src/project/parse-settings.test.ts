import { expect, test } from 'vitest';
import { parseSettings } from './parse-settings.ts';

const BASE =
  'variants:\n  a:\n    prompt: a.md\n    model: compatible:x\n    baseUrl: http://127.0.0.1:1/v1\n';
const parse = (more) => parseSettings(BASE + more, 'mihenk.yaml');

test.each([
  ['    temperature: warm\n  b: { extends: a }', 'mihenk.yaml:6: variants.a.temperature'],
  [
    '    max_tokens: 5',
    'mihenk.yaml:6: variants.a.max_tokens: unknown setting. Settings are written like "maxTokens"',
  ],
  ['    apiKey: secret', 'Keys belong in the environment'],
  ['  b:\n    extends: c', 'mihenk.yaml:7: variants.b.extends: there is no variant "c"'],
  ['  b: { extends: c }\n  c: { extends: b }', 'extend each other: b → c → b'],
  ['  b: { model: gpt-5, prompt: a.md }', 'mihenk.yaml:6: variants.b.model: must be PROVIDER:NAME'],
  ['    module: x.ts', 'mihenk.yaml:6: variants.a.module: cannot be used together with model'],
  ['    prompt: again.md', 'mihenk.yaml:6: Map keys must be unique'],
  ['facets:\n  pack: "(\\\\d"', 'mihenk.yaml:7: facets.pack: Invalid regular expression'],
])('%j is refused with its line', (more, message) => {
  expect(() => parse(more)).toThrow(message);
});

test("an heir on another provider does not inherit its parent's server", () => {
  const { b, c } = parse(
    '    seed: 1\n  b: { extends: a, model: "openai:y" }\n  c: { extends: a, model: "compatible:y", seed: }',
  ).variants;
  expect(b).toEqual({ prompt: 'a.md', model: 'openai:y', seed: 1 });
  expect(c).toEqual({ prompt: 'a.md', model: 'compatible:y', baseUrl: 'http://127.0.0.1:1/v1' });
});

test('a key stays with the server that it was named for', () => {
  const heirs =
    '  b: { extends: a, baseUrl: "http://127.0.0.1:2/v1" }\n  c: { extends: a, baseUrl: "http://127.0.0.1:1/v2" }';
  const { b, c } = parse(`    keyVariable: KEY\n${heirs}`).variants;
  expect([b.keyVariable, c.keyVariable]).toEqual([undefined, 'KEY']);
});
