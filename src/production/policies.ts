import { resolve } from 'node:path';
import { readText, shownPath } from '../files/read-text.ts';
import type { ProjectOptions } from '../project/project.ts';
import { type Policies, parsePolicies, policyFor as policyIn } from '../search/policies.ts';

const loaded = new Map<string, Policies>();

/**
 * The policy line for a term as a user typed it, or null. The file is read once.
 *
 * @example
 * const line = policyFor('Yoğurt');
 */
export function policyFor(term: string, file = 'policies.json'): string | null {
  const path = resolve(file);
  const policies = loaded.get(path) ?? parsePolicies(readText(path), shownPath(path));
  loaded.set(path, policies);
  return policyIn(policies, term);
}

/**
 * For your own tests: rejects, naming the file and line, if a policy or prompt gives a holdout case away.
 *
 * @example
 * test('the holdout is safe', () => assertNoHoldoutLeak());
 */
export async function assertNoHoldoutLeak(options: ProjectOptions = {}): Promise<void> {
  const { openProject, readSet } = await import('../project/project.ts');
  const { guardProject } = await import('../project/variants.ts');
  const project = openProject(options);
  await guardProject(project, readSet(project));
}
