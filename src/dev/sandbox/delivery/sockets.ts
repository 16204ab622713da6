import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { z } from 'zod';
import { APP } from '../identity.ts';
import { parseJson } from '../json.ts';
import { Grants } from '../state/grants.ts';
import type { Timers } from '../timers.ts';
import { ACK_DEADLINE_MS, type Attempt, type Envelope } from './envelope.ts';

const MAX_CONNECTIONS = 10;
const PING_INTERVAL_MS = 10_000;

const ackSchema = z.object({ envelope_id: z.string(), payload: z.unknown().optional() });

interface Connection {
  socket: WebSocket;
  silent: boolean;
  awaitingAck: Map<string, (attempt: Attempt) => void>;
}

/** Slack's end of Socket Mode. */
export class Sockets {
  // Tickets follow the real clock, so that a test that moves its own cannot break a reconnection.
  readonly tickets = new Grants<null>({ lifetimeMs: 30_000, uses: 1 }, () => new Date());
  readonly #server = new WebSocketServer({ noServer: true, autoPong: false, clientTracking: false });
  readonly #connections = new Set<Connection>();
  readonly #timers: Timers;
  readonly #changed: () => void;
  #turn = 0;

  constructor(timers: Timers, changed: () => void) {
    this.#timers = timers;
    this.#changed = changed;
  }

  count(): number {
    return this.#listening().length;
  }

  admits(ticket: string): boolean {
    return this.#connections.size < MAX_CONNECTIONS && 'subject' in this.tickets.redeem(ticket);
  }

  accept(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    this.#server.handleUpgrade(request, stream, head, (socket) => this.#greet(socket));
  }

  send({ type, payload, retry }: Envelope): Promise<Attempt> {
    const candidates = this.count() > 0 ? this.#listening() : [...this.#connections];
    const connection = candidates[this.#turn++ % candidates.length];
    if (!connection) return Promise.resolve({ acked: false, error: 'not_connected' });
    const envelope_id = randomUUID();
    return new Promise((resolve) => {
      const cancelDeadline = this.#timers.after(ACK_DEADLINE_MS, () => settle({ acked: false, error: 'timeout' }));
      const settle = (attempt: Attempt): void => {
        cancelDeadline();
        connection.awaitingAck.delete(envelope_id);
        resolve(attempt);
      };
      connection.awaitingAck.set(envelope_id, settle);
      if (connection.silent) return;
      const retryFields = { retry_attempt: retry?.attempt ?? 0, retry_reason: retry?.reason ?? '' };
      const fields = type === 'events_api' ? retryFields : {};
      const accepts_response_payload = type === 'slash_commands' || payload.type === 'view_submission';
      connection.socket.send(JSON.stringify({ envelope_id, type, payload, accepts_response_payload, ...fields }));
    });
  }

  drop(): void {
    for (const connection of this.#connections) {
      connection.socket.terminate();
      this.#forget(connection);
    }
  }

  silence(): void {
    for (const connection of this.#connections) connection.silent = true;
    this.#changed();
  }

  #listening(): Connection[] {
    return [...this.#connections].filter((connection) => !connection.silent);
  }

  #greet(socket: WebSocket): void {
    const connection: Connection = { socket, silent: false, awaitingAck: new Map() };
    this.#connections.add(connection);
    socket.on('error', () => socket.terminate());
    socket.on('close', () => this.#forget(connection));
    socket.on('ping', (data) => {
      if (!connection.silent) socket.pong(data);
    });
    socket.on('message', (data) => {
      const ack = ackSchema.safeParse(parseJson(String(data))).data;
      if (ack && !connection.silent) connection.awaitingAck.get(ack.envelope_id)?.(acked(ack.payload));
    });
    socket.send(JSON.stringify({ type: 'hello', num_connections: this.count(), connection_info: { app_id: APP.id } }));
    this.#keepPinging(connection);
    this.#changed();
  }

  #keepPinging(connection: Connection): void {
    this.#timers.after(PING_INTERVAL_MS, () => {
      if (connection.silent || !this.#connections.has(connection)) return;
      connection.socket.ping();
      this.#keepPinging(connection);
    });
  }

  #forget(connection: Connection): void {
    if (!this.#connections.delete(connection)) return;
    for (const settle of connection.awaitingAck.values()) settle({ acked: false, error: 'connection_failed' });
    this.#changed();
  }
}

/** Bolt sends `{}` for an ack without a payload, where over HTTP it sends no body. Both come out the same here. */
function acked(payload: unknown): Attempt {
  return Object.keys(payload ?? {}).length === 0 ? { acked: true } : { acked: true, response: payload };
}
