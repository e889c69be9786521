import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

export interface Usage {
  /** Seconds of user and system time, children included. */
  cpu: number;
  /** Peak megabytes of the largest process. */
  memory: number;
  /** Seconds. */
  wall: number;
  status: number;
  stdout: string;
  stderr: string;
}

/** Runs a command under GNU time. */
export async function usageOf(command: string[], cwd: string, env = process.env): Promise<Usage> {
  const start = performance.now();
  const child = spawn('time', ['--quiet', '--format', '\n%U %S %M', ...command], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  const wall = (performance.now() - start) / 1000;
  const [user = 0, system = 0, kilobytes = 0] = (stderr.trim().split('\n').at(-1) ?? '')
    .split(' ')
    .map(Number);
  return { cpu: user + system, memory: kilobytes / 1024, wall, status, stdout, stderr };
}
