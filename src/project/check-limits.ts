import { join } from 'node:path';
import { limitNames } from '../calls/rate-limit.ts';
import { InputError } from '../errors.ts';
import { shownPath } from '../files/read-text.ts';
import { shownUrl } from '../models/secrets.ts';
import { PROVIDERS } from '../models/settings.ts';
import { examples } from '../text/phrases.ts';
import { type Project, SETTINGS_FILE } from './project.ts';

/** A misspelt key would silently limit nothing. `others` are models that the settings do not name. */
export function checkLimits({ dir, settings }: Project, others: string[] = []): void {
  const variants = Object.values(settings.variants);
  const models = [...variants, settings.grader].flatMap((each) => each?.model ?? []).concat(others);
  const systems = variants.flatMap(
    ({ module, url, command }) =>
      module ?? (url && shownUrl(url)) ?? (command && [command].flat().join(' ')) ?? [],
  );
  const used = [...new Set(models.flatMap(limitNames))];
  const known = new Set<string>([...PROVIDERS, ...used, ...systems]);
  const unknown = Object.keys(settings.limits).find((key) => !known.has(key));
  if (unknown === undefined) return;
  throw new InputError(
    `limits.${unknown} would limit nothing. Name a provider or a model` +
      `${used.length > 0 ? ` (here ${examples(used, 6)})` : ''}, or the module, url or command of your own system.`,
    { file: shownPath(join(dir, SETTINGS_FILE)) },
  );
}
