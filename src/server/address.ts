import { randomBytes } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { makePrivateFolder } from '../files/private-folder.ts';
import { readText } from '../files/read-text.ts';
import type { Project } from '../project/project.ts';
import { parseJson } from '../text/parse-json.ts';

const addressSchema = z.object({
  port: z.int().min(0).max(65_535),
  token: z.string().regex(/^[\da-f]{32}$/),
});
export type Address = z.infer<typeof addressSchema>;

const pathOf = ({ storePath }: Project) => join(dirname(storePath), 'workbench.json');

/** A project keeps its address, so that an open page with unsaved answers finds a restarted workbench. */
export function lastAddress(project: Project): Address {
  const path = pathOf(project);
  const kept = existsSync(path) ? addressSchema.safeParse(parseJson(readText(path))).data : undefined;
  return kept ?? { port: 0, token: randomBytes(16).toString('hex') };
}

export function keepAddress(project: Project, address: Address): void {
  try {
    makePrivateFolder(dirname(pathOf(project)));
    writeFileSync(pathOf(project), JSON.stringify(address), { mode: 0o600 });
  } catch {
    // Where nothing can be written, no answer can be saved either.
  }
}
