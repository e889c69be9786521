import { expect, test } from 'vitest';
import { makeProject } from '../../test/project.ts';
import { modelIdentity } from './create-model.ts';

const identity = (settings, env = {}, dir = '.') => modelIdentity(settings, { dir, env });

test.each([
  ['openai:a', {}, 'https://api.openai.com/v1'],
  ['openai:a', { OPENAI_BASE_URL: 'http://localhost:1/v1/chat/completions/' }, 'http://localhost:1/v1'],
  ['anthropic:a', { ANTHROPIC_BASE_URL: 'http://localhost:1' }, 'http://localhost:1/v1'],
  ['ollama:a', { OLLAMA_HOST: '0.0.0.0' }, 'http://127.0.0.1:11434'],
  ['ollama:a', { OLLAMA_HOST: 'localhost:8' }, 'http://localhost:8'],
])('%s with %j is at %s', (model, env, baseUrl) => {
  expect(identity({ model }, env)).toEqual({ model, baseUrl });
});

test('an address that is missing or mistyped is named', () => {
  expect(() => identity({ model: 'compatible:a' }, { OPENAI_BASE_URL: 'http://localhost:1' })).toThrow(
    'Add baseUrl',
  );
  expect(() => identity({ model: 'openai:a' }, { OPENAI_BASE_URL: 'localhost:1' })).toThrow(
    'OPENAI_BASE_URL must be',
  );
});

test('an identity holds what routes a call, and no secret', () => {
  const settings = {
    model: 'openai:a',
    baseUrl: 'http://me:hush@localhost:1/v1?key=hush&pool=b',
    headers: { 'X-Api-Key': 'hush', 'X-Route': 'fast' },
  };
  expect(identity(settings, { OPENAI_API_KEY: 'hush' })).toEqual({
    model: 'openai:a',
    baseUrl: 'http://localhost:1/v1',
    routing: ['pool: b', 'x-route: fast'],
  });
});

test("builtin:ngram is known by its examples' content", () => {
  const { dir } = makeProject({ 'a.csv': 'one', 'b.csv': 'one', 'c.csv': 'two' });
  const [a, b, c] = ['a.csv', 'b.csv', 'c.csv'].map((examples) =>
    identity({ model: 'builtin:ngram', examples }, {}, dir),
  );
  expect(a).toEqual(b);
  expect(a).not.toEqual(c);
});
