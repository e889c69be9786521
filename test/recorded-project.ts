import { importTable } from '../src/index.ts';
import { warmProject } from './warm-command.ts';

/** A project of these cases, with recordings as its variants. */
export async function recorded(cases, files) {
  const variants = Object.fromEntries(Object.keys(files).map((name) => [name, { decisions: `${name}.csv` }]));
  const project = warmProject({
    'cases.csv': cases,
    'mihenk.yaml': { variants },
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`${name}.csv`, text])),
  });
  await importTable({ dir: project.dir, file: 'cases.csv' });
  return { ...project, ab: { dir: project.dir, baseline: 'a', candidate: 'b' } };
}
