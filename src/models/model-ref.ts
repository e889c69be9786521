import { digest } from '../text/digest.ts';
import { createModel, modelIdentity } from './create-model.ts';
import type { LanguageModel } from './language-model.ts';
import type { Model } from './model.ts';
import { findPrice, mayBill, type Price } from './price.ts';
import type { ModelSettings, Surroundings } from './settings.ts';

/** Names a model or the user's own system. Nothing loads until `open`, so stored replies are scored without it. */
export interface ModelRef {
  /** Such as `openai:gpt-5-mini`. Rate limits are looked up by it. */
  name: string;
  /** A digest of all that decides a reply besides the request. */
  identity: string;
  builtin: boolean;
  /** Someone may charge for its calls. */
  billed: boolean;
  /** It runs in this process, where calls in flight together slow each other down. */
  inProcess?: boolean;
  /** Seconds to wait for one reply. */
  timeout?: number;
  /** Dollars for a reply's tokens; undefined when the price is unknown. */
  price(): Promise<Price | undefined>;
  open(): Promise<Model>;
}

export function createModelRef(settings: ModelSettings, surroundings: Surroundings): ModelRef {
  return {
    name: settings.model,
    identity: digest(modelIdentity(settings, surroundings)),
    builtin: settings.model.startsWith('builtin:'),
    billed: mayBill(settings),
    timeout: settings.timeout,
    price: () => findPrice(settings),
    open: () => createModel(settings, surroundings),
  };
}

/** An AI SDK language model that a program gave to the library. */
export function languageModelRef(
  model: LanguageModel,
  settings: Partial<ModelSettings> & { version?: string | number } = {},
  variant = '',
): ModelRef {
  const name = `${model.provider.split('.')[0]}:${model.modelId}`;
  return {
    name,
    // Its server and settings cannot be inspected, so no two variants may share its replies.
    identity: digest([model.provider, model.modelId, variant, settings.version]),
    builtin: false,
    billed: true,
    timeout: settings.timeout,
    price: () => findPrice({ model: name, price: settings.price }),
    open: async () => (await import('./language-model.ts')).fromLanguageModel(model),
  };
}
