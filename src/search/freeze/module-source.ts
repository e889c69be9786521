import { basename } from 'node:path';
import type { Fields } from '../../cases/case.ts';
import { InputError, messageOf } from '../../errors.ts';
import { shownPath } from '../../files/read-text.ts';
import { importFunction } from '../../files/user-module.ts';
import { CallError } from '../../models/model.ts';
import { withTimedRetries } from '../../models/retry.ts';
import { createRedactor } from '../../models/secrets.ts';
import type { Environment } from '../../models/settings.ts';
import { valueAt } from '../../text/dotted-path.ts';
import { productsOf, type SearchSource } from './product.ts';
import type { SearchSettings } from './settings.ts';

/**
 * What a `module` source exports by default. Keys beside `id`, `name` and `price` become fields.
 *
 * @example
 * const search: SearchFunction = async (term) => [{ id: 'a1', name: `${term} 1 kg`, price: 54.9 }];
 */
export type SearchFunction = (
  term: string,
  options: { context: Fields; limit: number; env: Environment; signal: AbortSignal },
) => object[] | Promise<object[]>;

export async function moduleSource(
  path: string,
  settings: SearchSettings,
  env: Environment,
): Promise<SearchSource> {
  const search = await importFunction<SearchFunction>(path);
  const redactor = createRedactor({ env });
  const ask = async (query: string, context: Fields, signal: AbortSignal) => {
    try {
      return await search(query, { context, limit: settings.limit, env, signal });
    } catch (error) {
      throw redactor.error(new CallError(`${basename(path)} threw: ${messageOf(error)}`, 'passing'));
    }
  };
  return {
    name: basename(path),
    async search(query, context, stop) {
      const returned = await withTimedRetries(settings, stop, (signal) => ask(query, context, signal));
      const results = settings.results ? valueAt(returned, settings.results) : returned;
      if (Array.isArray(results)) return redactor.data(productsOf(results, settings, true));
      throw new InputError('its function must return a list of products, each with an id.', {
        file: shownPath(path),
      });
    },
  };
}
