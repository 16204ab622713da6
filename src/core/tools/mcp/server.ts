import type { Tool as McpTool } from '@modelcontextprotocol/sdk/types.js';
import type { Tool } from './tool.ts';

export interface Health {
  /**
   * `down` is being restarted. `paused` failed too often in a row, and calls fail at once until its next try.
   * `signed_out` lists its tools only once a person has signed in.
   */
  state: 'ready' | 'connecting' | 'down' | 'paused' | 'disabled' | 'signed_out';
  /** Why it last failed, with the tail of its stderr. Empty while it is ready. */
  problem: string;
}

export interface HostedServer {
  readonly name: string;
  /** By `server.tool`. Those last listed are kept while the server is down. */
  readonly tools: ReadonlyMap<string, Tool>;
  /** An outside server's tools as it describes them, with those that the config leaves out. */
  readonly listed?: McpTool[];
  /** Its last start failed for want of a login, which may have been made since. */
  readonly needsLogin?: boolean;
  health(): Health;
  /** Gives a server that is not ready a brief chance to become so. Never rejects. */
  settle(ms: number): Promise<void>;
  /** Waits a while for the next start to succeed, without bringing it forward. */
  awaitRestart?(): Promise<void>;
  close(): Promise<void>;
}

export function describeHealth(name: string, { state, problem }: Health): string {
  if (state === 'signed_out') return `Nobody has signed in to ${name} yet. To do so: /errand tools ${name} signin`;
  const words = { connecting: 'still connecting', paused: 'paused after repeated failures' };
  const is = state === 'connecting' || state === 'paused' ? words[state] : state;
  return `The server ${name} is ${is}. ${problem}`.trim();
}
