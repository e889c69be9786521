import { InputError } from '../../errors.ts';
import type { Model, ModelRequest } from '../model.ts';
import type { ModelSettings, Surroundings } from '../settings.ts';
import { answerByKeywords, type Scored } from './keywords.ts';
import { generate, learn } from './ngram.ts';

/** The models that need no key, server or download. Neither is a language model. */
export async function createBuiltin(
  name: string,
  settings: ModelSettings,
  surroundings: Surroundings,
): Promise<Model> {
  if (name === 'keywords') {
    const scored: Scored = new Map();
    return {
      call: async (request) => answerByKeywords(request, scored),
      whyUnsupported: async (request) =>
        request.input.candidates.length === 0
          ? 'builtin:keywords only picks among candidates, so it cannot take an answer case.'
          : ignoredSetting(name, request),
    };
  }
  if (name === 'ngram') {
    const { readExamples } = await import('./ngram-examples.ts');
    const learned = learn(await readExamples(settings, surroundings));
    return {
      call: async (request) => generate(learned, request),
      whyUnsupported: async (request) => ignoredSetting(name, request),
    };
  }
  throw new InputError(`There is no model builtin:${name}. Use builtin:keywords or builtin:ngram.`);
}

function ignoredSetting(name: string, request: ModelRequest): string | undefined {
  const setting = (['topP', 'topK', 'tools', 'options'] as const).find((key) => request[key] !== undefined);
  return setting && `builtin:${name} would ignore ${setting}. It takes temperature, maxTokens and seed.`;
}
