import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A path in the installed package's dist/. */
export function builtPath(...parts: string[]): string {
  const manifest = createRequire(import.meta.url).resolve('mihenk/package.json');
  return join(dirname(manifest), 'dist', ...parts);
}
