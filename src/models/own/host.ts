// Runs a user's module from a git revision in a process of its own, started in that revision's checkout,
// so that the files which the module opens are also that revision's.
import { createInterface } from 'node:readline';
import { messageOf } from '../../errors.ts';
import { moduleSystem } from './module.ts';

globalThis.console = new console.Console(process.stderr);
const system = moduleSystem(process.argv[2] ?? '', { dir: process.cwd(), env: {} });

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, ...question } = JSON.parse(line);
  try {
    const result = await system.ask(question, new AbortController().signal, () => {});
    process.stdout.write(`\n${JSON.stringify({ ...Object(result), id })}\n`);
  } catch (error) {
    console.error(messageOf(error));
    process.exit(1);
  }
});
