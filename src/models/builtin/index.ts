import { InputError } from '../../errors.ts';
import type { Model, ModelRequest } from '../model.ts';
import type { ModelSettings, Surroundings } from '../settings.ts';
import { generate, learn } from './ngram.ts';

/** The models that need no key, server or download. None is a language model. */
export async function createBuiltin(
  name: string,
  settings: ModelSettings,
  surroundings: Surroundings,
): Promise<Model> {
  const ngram = async (): Promise<Model> => {
    const { readExamples } = await import('./ngram-examples.ts');
    const learned = learn(await readExamples(settings, surroundings));
    return { call: async (request) => generate(learned, request) };
  };
  const builtins = new Map(Object.entries({ ...surroundings.builtins, ngram }));
  const model = await builtins.get(name)?.();
  if (!model) {
    const known = [...builtins.keys()].map((each) => `builtin:${each}`);
    throw new InputError(`There is no model builtin:${name}. Use ${known.join(' or ')}.`);
  }
  return {
    call: model.call,
    whyUnsupported: async (request) =>
      (await model.whyUnsupported?.(request)) ?? ignoredSetting(name, request),
  };
}

function ignoredSetting(name: string, request: ModelRequest): string | undefined {
  const setting = (['topP', 'topK', 'tools', 'options'] as const).find((key) => request[key] !== undefined);
  return setting && `builtin:${name} would ignore ${setting}. It takes temperature, maxTokens and seed.`;
}
