import type { Block } from './content/block-types.ts';

export interface Person {
  id: string;
  /** The handle, as typed after `@`. */
  name: string;
  displayName?: string;
  tz?: string;
  locale?: string;
  /** Another workspace's id makes this a Slack Connect outsider, unless `enterpriseId` is the sandbox's own. */
  teamId?: string;
  /** The Enterprise Grid organisation of that other workspace. */
  enterpriseId?: string;
  /** Another app's bot user. */
  bot?: boolean;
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
  groupDm?: boolean;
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

export const SESSION_STATUSES = ['processing', 'active', 'suspended', 'closed'] as const;
export type SessionStatus = (typeof SESSION_STATUSES)[number];

export interface SandboxMessage {
  channel: string;
  ts: string;
  /** Set on replies only. */
  thread_ts?: string;
  user: string;
  /** Set on the app's own messages only. */
  bot_id?: string;
  /** The name of another app that posted it, as a person or as its own bot user. */
  app?: string;
  text: string;
  blocks?: Block[];
  metadata?: Metadata;
  files?: SandboxFile[];
  /** Forwarded messages and pasted tables, as Slack sends them. */
  attachments?: Record<string, unknown>[];
  ephemeralTo?: string;
  /** Set on a message that began as a stream. */
  stream?: 'in_progress' | 'completed' | 'errored';
  /** The agent's status in the thread that this message starts. */
  agentStatus?: SessionStatus;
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
  /** The workspace has no agent status, streams, suggested prompts or feedback buttons. */
  noAgentFeatures: boolean;
  /** Every call of this method gets this error. */
  refusal: { method: string; error: string } | null;
}

export const COMMANDS = ['/todo', '/errand'];
/** As `errand manifest --agent` declares them. */
export const SUGGESTED_PROMPTS = [
  { title: 'Plan my day', message: 'Look at my to-dos and suggest an order for today.' },
  { title: 'What is slipping?', message: 'Which of my to-dos are overdue or at risk this week?' },
  { title: 'Draft a status update', message: 'Draft a short status update from what I finished this week.' },
  { title: 'What can you do?', message: 'What can you do for me, and with which tools?' },
];
export const SHORTCUTS = [{ name: 'Make a to-do', callbackId: 'make_todo' }];
