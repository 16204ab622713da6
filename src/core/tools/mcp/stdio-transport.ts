import type { ChildProcessWithoutNullStreams, spawn as nodeSpawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { getDefaultEnvironment } from '@modelcontextprotocol/sdk/client/stdio.js';
import { deserializeMessage, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { waitAtMost } from '../../../lib/async/deadline.ts';
import { networkVariables } from '../../../lib/proxy/index.ts';
import type { Endpoint } from '../../config/mcp-servers.ts';
import { lineMessages } from './read-messages.ts';

/** On Windows, Node's own cannot start `npx`. */
const spawn: typeof nodeSpawn = createRequire(import.meta.url)('cross-spawn');

const GRACE_MS = 2000;
const STDERR_REST_MS = 5;
const MAX_UNREAD_BYTES = 50_000_000;

type Program = Extract<Endpoint, { kind: 'stdio' }>;

/** The SDK's own closes the session on a large message, and reads a flood without a pause. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #program: Program;
  readonly #onStderr: (text: string) => void;
  #child: ChildProcessWithoutNullStreams | undefined;
  #ended: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;

  constructor(program: Program, onStderr: (text: string) => void) {
    this.#program = program;
    this.#onStderr = onStderr;
  }

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.#program;
    const variables = { ...getDefaultEnvironment(), ...networkVariables(env), ...env };
    const child = spawn(command, args, { cwd, env: variables, windowsHide: true });
    this.#child = child;
    const report = (error: Error): void => this.onerror?.(error);
    child.on('error', report).stdin.on('error', report);
    const exited = new Promise((resolve) => child.once('close', resolve));
    const reading = [this.#readMessages(child.stdout), this.#readStderr(child.stderr)].map((read) =>
      read.catch((error: Error) => {
        report(error);
        void this.close();
      }),
    );
    // What it wrote before it ended comes first: an answer, or the reason.
    this.#ended = Promise.all([exited, ...reading]).then(() => {
      this.#child = undefined;
      this.onclose?.();
    });
    await once(child, 'spawn');
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const stdin = this.#closing ? undefined : this.#child?.stdin;
    // A server that has stopped reading must not fill Errand's memory.
    if (!stdin || stdin.writableLength > MAX_UNREAD_BYTES) throw new Error('Not connected');
    stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.#closing ??= this.#end();
    return this.#closing;
  }

  async #end(): Promise<void> {
    this.#child?.stdin.end();
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      await waitAtMost(this.#ended, GRACE_MS);
      this.#child?.kill(signal);
    }
  }

  async #readMessages(stdout: Readable): Promise<void> {
    for await (const json of lineMessages(stdout)) {
      // Many servers print a banner, or their log.
      if (!/^\s*\{/.test(json)) continue;
      try {
        this.onmessage?.(deserializeMessage(json));
      } catch (error) {
        this.onerror?.(error as Error);
      }
    }
  }

  async #readStderr(stderr: Readable): Promise<void> {
    for await (const text of stderr.setEncoding('utf8')) {
      this.#onStderr(text);
      await sleep(STDERR_REST_MS);
    }
  }
}
