import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { waitAtMost } from '../../lib/async/deadline.ts';
import { SetupError } from '../../lib/errors.ts';
import type { HttpApp } from './app.ts';

export interface Listener {
  url: string;
  /** Lets the requests in progress finish. */
  close(): Promise<void>;
}

/** Errand's one HTTP listener. */
export async function listen({ host, port }: { host: string; port: number }, app: HttpApp): Promise<Listener> {
  const server = createServer(
    getRequestListener(app.fetch, {
      // Extensions and SDKs in this process need the real Request and Response.
      overrideGlobalObjects: false,
      // Hono would hang up on an unread body after half a second. `discardBody` gives a slow client longer.
      autoCleanupIncoming: false,
      // A health check over HTTP/1.0 may send no Host.
      hostname: 'localhost',
    }),
  );
  await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new SetupError(
      error.code === 'EADDRINUSE' || error.code === 'EACCES'
        ? `PORT: ${port} cannot be used (${error.code}). Stop what is using it, or set PORT to another.`
        : `HOST: cannot listen on "${host}" (${error.code}). Use an address of this machine, such as 127.0.0.1.`,
    );
  });
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      await waitAtMost(new Promise((resolve) => server.close(resolve)), 3000);
      server.closeAllConnections();
    },
  };
}
