import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { InputError, messageOf } from '../errors.ts';
import type { ProjectOptions } from '../project/project.ts';
import { createApi } from './api.ts';
import { createApp } from './app.ts';
import { openReader } from './reader.ts';
import { createRunner } from './running.ts';

export interface ServeOptions extends ProjectOptions {
  /** Default: any free one. */
  port?: number;
  /** Who is recorded with each label. Default: git's user name. */
  by?: string;
}

export interface Workbench {
  /** The address to open. It holds this launch's token. */
  url: string;
  /** Lets saves finish, and stops a running comparison with its replies kept. A second call gives up on those in flight. */
  close(): Promise<void>;
}

/** Serves the workbench on loopback. */
export async function serveWorkbench({ dir, port = 0, by }: ServeOptions): Promise<Workbench> {
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw new InputError('--port must be a whole number from 0 to 65535.');
  }
  const token = randomBytes(16).toString('hex');
  const runner = createRunner();
  const api = createApi(openReader({ dir }), runner, by);
  const server = createServer(
    getRequestListener(createApp(api, token).fetch, { overrideGlobalObjects: false }),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw new InputError(
      `Port ${port} cannot be used: ${messageOf(error)}. Choose another, or leave out --port.`,
    );
  });
  // The first view is worked out while the browser starts. If that fails, the page's own call will say why.
  setImmediate(() => api.verdict({}).catch(() => {}));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`,
    async close() {
      server.close();
      await runner.stop();
      // A save that is under way goes on without its connection, and keeps the process alive until it is done.
      server.closeAllConnections();
    },
  };
}
