import { modelServer } from './model-server.ts';
import { warmProject } from './warm-command.ts';

export const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');

/** Imports a table of answer cases. `answer` gets the variant's letter and the case's number. */
export async function answerProject(table, answer, more = {}) {
  const { baseUrl, calls } = await modelServer(({ prompt, serial }) => answer(prompt[0], serial));
  const variant = (name) => ({ model: 'compatible:m', baseUrl, prompt: `${name}.md`, ...more[name] });
  const project = warmProject({
    'cases.csv': table,
    'mihenk.yaml': { variants: { a: variant('a'), b: variant('b'), c: variant('c') } },
    ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`${name}.md`, `${name} {{ query }}`])),
  });
  await project.json('import', 'cases.csv');
  return { ...project, calls };
}

export const yesNo = (size) => `query,contains\n${lines(size, (n) => `term ${n},yes`)}`;
