import { resolve } from 'node:path';
import { InputError } from '../../errors.ts';
import {
  type Settled,
  SOURCE_DEFAULTS,
  SOURCE_KINDS,
  type SourceSettings,
  sourceSettings,
} from '../../golden/freeze/settings.ts';
import { checkOptions } from './check-options.ts';

/**
 * The source in mihenk.yaml with the caller's settings over it. When those name a source of their own,
 * the file's is not used at all, so that its key never goes to another server.
 */
export function settleSource(saved: SourceSettings = {}, given: SourceSettings = {}, dir = '.'): Settled {
  const flags: SourceSettings = Object.fromEntries(
    Object.entries(checkOptions(sourceSettings, given)).filter(([, value]) => value !== undefined),
  );
  const base = SOURCE_KINDS.some((kind) => flags[kind]) ? {} : saved;
  const source = { ...SOURCE_DEFAULTS, ...base, ...flags };
  for (const key of ['headers', 'fields', 'context'] as const) {
    Object.assign(source, { [key]: { ...base[key], ...flags[key] } });
  }
  for (const key of ['module', 'catalog'] as const) if (flags[key]) source[key] = resolve(dir, flags[key]);

  const kinds = SOURCE_KINDS.filter((kind) => source[kind]);
  if (kinds.length === 1) return source;
  throw new InputError(
    kinds.length === 0
      ? 'There is no search to ask. Give --url, --module or --catalog, or set `source` in mihenk.yaml.'
      : `The source has both ${kinds.join(' and ')}. Keep one.`,
  );
}
