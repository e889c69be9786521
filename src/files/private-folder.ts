import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Makes a folder that git ignores, whatever the project's own .gitignore says. */
export function makePrivateFolder(path: string): void {
  if (mkdirSync(path, { recursive: true })) writeFileSync(join(path, '.gitignore'), '*\n');
}
