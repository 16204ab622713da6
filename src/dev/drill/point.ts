import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { ToolArguments } from '../../core/types/tool.ts';

/** A moment in one person's run at which a fault can strike. */
export interface Point {
  person: string;
  /** `server` is an MCP server outside the bot's process, and `built-in` one inside it. */
  kind: 'message' | 'command' | 'click' | 'step' | 'built-in' | 'server' | 'slack' | 'model';
  side: 'before' | 'after';
  name: string;
  /** A Slack call that a receipt may rest on: an upload, or a message to a channel or to someone else. */
  refusable?: boolean;
  /** The bot that reached it, where that is known. */
  pid?: number;
}

/** What becomes of the message, call or reply that waits at a point. `refuse` is for now, and `deny` for good. */
export type Order = 'go' | 'drop' | 'refuse' | 'deny' | 'late' | 'twice';

export interface Call {
  person: string;
  tool: string;
  args: ToolArguments;
  /** Empty for a read. */
  key: string;
}

/** A write that a tool server carried out. */
export interface Write extends Call {
  /** The server takes a repeat under the same key for the same write. */
  idempotent: boolean;
}

/** What every part of the stage reports to. */
export interface Witness {
  reach(point: Point): Promise<Order>;
  wrote(write: Write): void;
  /** What a stand-in says to this call. */
  answer(call: Call): CallToolResult;
  /** One of Slack's published rate limits holds a call back for this long. */
  toldToWait(ms: number): void;
}

export type FaultSite = Pick<Point, 'kind' | 'side' | 'refusable'>;
