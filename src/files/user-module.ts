import { existsSync } from 'node:fs';
import { InputError, messageOf } from '../errors.ts';
import { shownPath } from './read-text.ts';

/** Loads the function that a user's TypeScript or JavaScript file exports (by default, as `default`). */
export async function importFunction<Fn>(path: string, name = 'default'): Promise<Fn> {
  const place = { file: shownPath(path) };
  if (!existsSync(path)) throw new InputError('no such file.', place);
  const { createJiti } = await import('jiti');
  let exported: unknown;
  try {
    // Uncached, so that a long-lived process such as the workbench sees edits.
    const loaded = await createJiti(import.meta.url, { moduleCache: false }).import(path, {
      default: name === 'default' ? true : undefined,
    });
    exported = name === 'default' ? loaded : (loaded as Record<string, unknown>)[name];
  } catch (error) {
    throw new InputError(`cannot be loaded: ${messageOf(error)}`, place);
  }
  if (typeof exported !== 'function') {
    throw new InputError(`its export "${name}" must be a function.`, place);
  }
  return exported as Fn;
}
