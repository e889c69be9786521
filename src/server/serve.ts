import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { InputError, messageOf } from '../errors.ts';
import { openProject, type ProjectOptions } from '../project/project.ts';
import { keepAddress, lastAddress } from './address.ts';
import { createApi } from './api.ts';
import { createApp } from './app.ts';
import { openReader } from './reader.ts';
import { createRunner } from './running.ts';

export interface ServeOptions extends ProjectOptions {
  /** Default: the project's last one, or any that is free. */
  port?: number;
  /** Who is recorded with each label. Default: git's user name. */
  by?: string;
}

export interface Workbench {
  /** The address to open. It holds the project's token. */
  url: string;
  /** Lets saves finish, and stops a running comparison with its replies kept. A second call gives up on those in flight. */
  close(): Promise<void>;
}

/** Serves the workbench on loopback. */
export async function serveWorkbench({ dir, port, by }: ServeOptions): Promise<Workbench> {
  if (port !== undefined && (!Number.isInteger(port) || port < 0 || port > 65_535)) {
    throw new InputError('--port must be a whole number from 0 to 65535.');
  }
  const project = openProject({ dir });
  const { token, port: lastPort } = lastAddress(project);
  const runner = createRunner();
  const api = createApi(openReader({ dir }), runner, by);
  const server = createServer(
    getRequestListener(createApp(api, token).fetch, { overrideGlobalObjects: false }),
  );
  const listen = (at: number) => once(server.listen(at, '127.0.0.1'), 'listening');
  await listen(port ?? lastPort).catch((error: unknown) => {
    if (port === undefined) return listen(0);
    throw new InputError(
      `Port ${port} cannot be used: ${messageOf(error)}. Choose another, or leave out --port.`,
    );
  });
  const taken = (server.address() as AddressInfo).port;
  // A second workbench leaves the address to the first.
  if (port !== undefined || lastPort === 0) keepAddress(project, { port: taken, token });
  // The first view is worked out while the browser starts. If that fails, the page's own call will say why.
  setImmediate(() => api.verdict({}).catch(() => {}));
  return {
    url: `http://127.0.0.1:${taken}/${token}/`,
    async close() {
      server.close();
      await runner.stop();
      // A save that is under way goes on without its connection, and keeps the process alive until it is done.
      server.closeAllConnections();
    },
  };
}
