import { fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { BIN, makeProject, withJson } from './project.ts';

const HOST = fileURLToPath(new URL('warm-host.js', import.meta.url));
/** The host ends each command's output with this and the exit code. */
const END = '<end of the command>';
const STREAMS = ['stdout', 'stderr'];

let idleHost = null;

/**
 * Like `makeProject`, but `run` and `json` reuse a process that has run the command before, which is several
 * times faster. `start` still makes a new process: use it for signals, crashes, races and start-up itself.
 */
export function warmProject(files = {}) {
  const project = makeProject(files);
  const run = (...args) => runWarm(project.dir, args);
  return { ...project, run, json: withJson(run) };
}

/** Runs the command in a folder, with more variables in its environment. */
export function runWarm(cwd, args, env = {}) {
  const host = idleHost?.connected ? idleHost : fork(HOST, [BIN, END], { execArgv: [], silent: true });
  idleHost = null;
  const output = { stdout: '', stderr: '' };
  return new Promise((resolve) => {
    // The host exits with the command if that calls `process.exit`, or leaves something behind.
    host.on('close', (code) => resolve({ code, ...output }));
    for (const name of STREAMS) {
      host[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
        const [[stdout, code], [stderr, sameCode]] = STREAMS.map((each) => output[each].split(END));
        if (!code || code !== sameCode) return;
        release(host);
        resolve({ code: Number(code), stdout, stderr });
      });
    }
    host.send({ args, cwd, env: { ...process.env, ...env } });
  });
}

/** One host is kept. It ends by itself when the tests' process does. */
function release(host) {
  host.removeAllListeners('close');
  for (const name of STREAMS) host[name].removeAllListeners('data');
  idleHost?.kill();
  idleHost = host;
}
