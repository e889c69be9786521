import { once } from 'node:events';
import { onTestFinished } from 'vitest';

/** Runs `mihenk view` in a project until the test ends. */
export async function startWorkbench(project, ...flags) {
  const { child, done, output } = project.start(['view', '--json', '--by', 'tester', ...flags]);
  const stop = () => {
    child.kill();
    return done;
  };
  onTestFinished(stop);
  await Promise.race([once(child.stdout, 'data'), done]);
  if (output.stdout === '') throw new Error(output.stderr);
  const { url } = JSON.parse(output.stdout);
  const call = async (name, input = {}) =>
    (await fetch(`${url}api/${name}`, { method: 'POST', body: JSON.stringify(input) })).json();
  return { url, call, stop };
}
