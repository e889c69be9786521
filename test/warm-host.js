// Runs the built command again and again in one process, for warm-command.ts. Most of a short command's
// time goes to compiling itself and loading its dependencies, and here that is done once.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { compileFunction } from 'node:vm';

const [bin, endOfOutput] = process.argv.slice(2);
const require = createRequire(bin);
const compiled = new Map();
const nodeConsole = console;

/** Evaluates a file of the build. Each command has its own `modules`, so that none sees another's state. */
function load(file, modules) {
  // Tuning V8 is for a process that runs one command: it leaves a timer behind.
  if (basename(file).startsWith('tune-v8-')) return { tuneV8() {} };
  if (modules.has(file)) return modules.get(file).exports;
  if (!compiled.has(file)) {
    const names = ['exports', 'require', 'module', '__filename', '__dirname'];
    compiled.set(file, compileFunction(readFileSync(file, 'utf8'), names, { filename: file }));
  }
  const module = { exports: {} };
  modules.set(file, module);
  const folder = dirname(file);
  const requireHere = (name) => (name.startsWith('.') ? load(join(folder, name), modules) : require(name));
  compiled.get(file)(module.exports, requireHere, module, file, folder);
  return module.exports;
}

/** The user's own code is loaded by jiti, and Node keeps what it has imported for good. */
const ranUserCode = () => Object.keys(require.cache).some((file) => /[/\\]jiti[/\\]/.test(file));

process.on('message', ({ args, cwd, env }) => {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  Object.assign(process.env, env);
  process.argv = [process.execPath, bin, ...args];
  const exitListeners = process.listenerCount('exit');

  // The command is over when its own process would end, which is when nothing is left to wait for.
  process.channel.unref();
  process.once('beforeExit', () => {
    if (ranUserCode() || process.listenerCount('exit') > exitListeners) return;
    const code = process.exitCode ?? 0;
    process.exitCode = undefined;
    globalThis.console = nodeConsole;
    process.removeAllListeners('uncaughtException');
    process.stdout.removeAllListeners('error');
    process.chdir(dirname(bin));
    process.channel.ref();
    for (const stream of [process.stdout, process.stderr]) stream.write(`${endOfOutput}${code}`);
  });
  load(join(dirname(bin), 'command/main.cjs'), new Map());
});
