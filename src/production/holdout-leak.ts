import type { ProjectOptions } from '../project/project.ts';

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
