import { resolve } from 'node:path';
import type { Surroundings } from '../../models/settings.ts';
import type { SearchSource } from './product.ts';
import type { SearchSettings } from './settings.ts';

/** Loads only the kind of source that the settings name. */
export async function openSource(
  settings: SearchSettings,
  { dir, env }: Surroundings,
): Promise<SearchSource> {
  const { url, module, catalog = '' } = settings;
  if (url) return (await import('./http-source.ts')).httpSource({ ...settings, url }, env);
  if (module) return (await import('./module-source.ts')).moduleSource(resolve(dir, module), settings, env);
  return (await import('./catalog-source.ts')).catalogSource(resolve(dir, catalog), settings);
}
