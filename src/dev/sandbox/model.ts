import type { Block } from './content/block-types.ts';

export interface Person {
  id: string;
  /** The handle, as typed after `@`. */
  name: string;
  displayName?: string;
  tz?: string;
  locale?: string;
  /** Another workspace's id makes this a Slack Connect outsider. */
  teamId?: string;
  guest?: boolean;
  deactivated?: boolean;
}

export interface UserGroup {
  id: string;
  members: string[];
}

export interface Channel {
  id: string;
  name: string;
  members: string[];
  botIsMember: boolean;
  private?: boolean;
  /** Set on a DM: the person whom the bot talks with. */
  dmWith?: string;
}

export interface SandboxFile {
  id: string;
  name: string;
  title: string;
  size: number;
  user: string;
}

export interface Metadata {
  event_type: string;
  event_payload: Record<string, unknown>;
}

export interface SandboxMessage {
  channel: string;
  ts: string;
  /** Set on replies only. */
  thread_ts?: string;
  user: string;
  bot_id?: string;
  text: string;
  blocks?: Block[];
  metadata?: Metadata;
  files?: SandboxFile[];
  /** Forwarded messages and pasted tables, as Slack sends them. */
  attachments?: Record<string, unknown>[];
  ephemeralTo?: string;
  edits: number;
  editedTs?: string;
  /** Whom the message notified when it was posted: ids, `here`, `channel` or `everyone`. Edits notify nobody. */
  pings: string[];
  /** Whom it mentions now, after any edits. */
  mentions: string[];
  unfurls: boolean;
}

export interface MessageFilter {
  channel?: string;
  /** The thread's first message and its replies. */
  threadTs?: string;
  visibleTo?: string;
  fromBot?: boolean;
}

export interface Delivery {
  acked: boolean;
  /** The app's HTTP status, when delivering over HTTP. */
  status?: number;
  /** The payload of the ack. */
  response?: unknown;
  /** Why it was not acked, or why the ack's payload was refused. */
  error?: string;
}

export interface Call {
  method: string;
  args: Record<string, unknown>;
  ok: boolean;
  error?: string;
}

export type Fault = { method: string; times?: number; channel?: string } & (
  | { kind: 'rate_limit'; retryAfter: number }
  | { kind: 'drop_reply' }
  | { kind: 'drop_request' }
  | { kind: 'late'; ms: number }
  | { kind: 'delay'; ms: number }
  | { kind: 'error'; error: string }
  | { kind: 'http_500' }
);

/** Standing misbehaviour, as switched on the page. */
export interface Trouble {
  rateLimits: boolean;
  droppedReplies: boolean;
  doubleDelivery: boolean;
  /** Every call of this method gets this error. */
  refusal: { method: string; error: string } | null;
}

export const COMMANDS = ['/todo', '/errand'];
export const SHORTCUTS = [{ name: 'Make a to-do', callbackId: 'make_todo' }];
