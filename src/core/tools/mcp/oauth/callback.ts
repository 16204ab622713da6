import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, SetupError } from '../../../../lib/errors.ts';

export interface Callback {
  url: string;
  /** The query of the first visit that carries the right state. */
  answer: Promise<URLSearchParams>;
  close(): void;
}

/** Listens on loopback for the browser's return from the authorization server. */
export async function listenForCallback(port: number, state: string): Promise<Callback> {
  const { promise: answer, resolve } = Promise.withResolvers<URLSearchParams>();
  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? '', 'http://127.0.0.1');
    const isOurs = url?.pathname === '/callback' && url.searchParams.get('state') === state;
    response.writeHead(isOurs ? 200 : 400, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' });
    if (!isOurs) return void response.end('This is not the login that Errand is waiting for.');
    response.end('You can close this page and go back to the terminal.', () => resolve(url.searchParams));
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    throw new SetupError(`Cannot listen for the login on port ${port}: ${messageOf(error)}`);
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    answer,
    close: () => server.close().closeAllConnections(),
  };
}
