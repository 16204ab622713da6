import type { ColumnType, Dialect, Generated, Kysely } from 'kysely';
import type { Db as QueueConnection } from 'pg-boss';
import type { Language } from '../../lib/text/language.ts';
import type { Standing } from '../types/access.ts';
import type { Ask } from '../types/ask.ts';
import type { AuditEntry } from '../types/audit.ts';
import type { Address, Attachment, Urgency } from '../types/chat.ts';
import type { Preferences } from '../types/person.ts';
import type { Request } from '../types/request.ts';
import type { Subject } from '../types/subject.ts';
import type { Checkpoint, Decision, TaskStatus } from '../types/task.ts';
import type { Repeat, TimerAction, TimerState } from '../types/timer.ts';
import type { CallRecord, Effect } from '../types/tool.ts';
import type { ScreenRef, View } from '../types/view.ts';

export type ModelFailure = 'rate_limited' | 'unavailable' | 'rejected' | 'unreadable' | 'timed_out';

/** One request to a provider. A second try is another row. */
export interface ModelCallsTable {
  id: string;
  workspace: string;
  person: string;
  taskId: string;
  agent: string;
  model: string;
  inputTokens: number;
  outputTokens: number;
  /** US dollars. Null when the model has no price in the config. */
  cost: number | null;
  ms: number;
  outcome: 'done' | 'truncated' | 'cancelled' | ModelFailure;
  createdAt: Date;
}

/** While a workspace has a row, its latest config had rules, and Errand does not start without a config. */
export interface ConfigRulesTable {
  workspace: string;
  path: string;
  sections: string[];
}

/** Drivers disagree on whether a bigint is a string or a number, so it is only ever compared in SQL. */
type Sequence = ColumnType<unknown, never, never>;

export interface PeopleTable {
  workspace: string;
  id: string;
  name: string;
  slackZone: string | null;
  locale: string | null;
  /** Null where Slack has not said. */
  standing: Standing | null;
  lastLanguage: Language | null;
  preferences: Generated<Preferences>;
  directChannel: string | null;
  refreshedAt: Date;
}

export interface TasksTable {
  id: string;
  seq: Sequence;
  workspace: string;
  person: string;
  requestKey: string;
  request: Request;
  lane: string;
  thread: string | null;
  decision: Decision | null;
  workflowVersion: number | null;
  status: Generated<TaskStatus>;
  attempt: Generated<number>;
  recoveries: Generated<number>;
  jobId: string | null;
  checkpoint: Checkpoint | null;
  createdAt: Date;
  claimedAt: Date | null;
  touchedAt: Date;
}

export interface AsksTable extends Ask {
  createdAt: Date;
  expiresAt: Date;
  settledAt: Date | null;
}

/** A lock that a person holds, or that a task holds or waits for. */
export interface HeldLocksTable {
  workspace: string;
  /** In lower case. */
  key: string;
  /** The task's id, or `person`: only one person holds a key. */
  holder: string;
  person: string;
  taskId: string | null;
  granted: boolean;
  reason: string;
  since: Date;
  until: Date | null;
}

export interface OutboxTable {
  id: string;
  seq: Sequence;
  workspace: string;
  person: string;
  taskId: string | null;
  lane: string;
  address: Address;
  urgency: Urgency;
  view: View;
  shared: boolean;
  screen: ScreenRef | null;
  about: Subject | null;
  file: Attachment | null;
  version: number;
  sentVersion: number;
  channel: string | null;
  ts: string | null;
  /** `channel:ts` of the thread that the message is in, or starts. */
  thread: string | null;
  /** What Slack's stream of this message holds, while that is open. */
  streamed: string | null;
  /** Null when there is nothing to do. */
  dueAt: Date | null;
  lease: string | null;
  leasedUntil: Date | null;
  /** Posts begun that Slack has not clearly refused. Once there is a `ts`, 1 after an edit that got no answer. */
  unsureSends: number;
  /** Checks for a late duplicate or a late edit still to make. */
  sweeps: number;
  failures: number;
  error: string | null;
  exact: boolean;
  awaitedBy: string | null;
  /** When delivery of this version ended without success, for the reason in `error`. A new version is tried again. */
  undeliveredAt: Date | null;
  /** Until then, later messages of its lane need not wait for it. */
  passableUntil: Date | null;
  /** How bad the trouble with this version was when people were last told of it; 0 if they were not. */
  reported: number;
  createdAt: Date;
}

export interface TimersTable {
  id: Generated<string>;
  key: string;
  workspace: string;
  person: string;
  dueAt: Date;
  action: TimerAction;
  repeat: Repeat | null;
  state: Generated<TimerState>;
  firedAt: Date | null;
}

export interface TracesTable {
  id: Sequence;
  taskId: string | null;
  workspace: string;
  person: string;
  at: Date;
  kind: string;
  name: string;
  outcome: string;
  ms: number | null;
  detail: unknown;
}

/** Each feature and server adds its own tables to this, beside its store. */
export interface OauthLoginsTable {
  server: string;
  /** Empty for the login that `errand login` makes. */
  person: string;
  keyId: string;
  boundTo: string;
  sealed: string;
  revision: string;
  savedAt: Date;
  /** As JSON text, which keeps the order of a tool's arguments. */
  tools: string;
  claimedBy: string | null;
  claimedUntil: Date | null;
}

/** A person's sign-in to a server, from its link to the browser's return. */
export interface SignInsTable {
  workspace: string;
  person: string;
  server: string;
  /** Of the secret that its next stage needs. */
  hash: string;
  /** Null until the link has been used. */
  sealed: string | null;
  expiresAt: Date;
}

export interface Schema {
  configRules: ConfigRulesTable;
  modelCalls: ModelCallsTable;
  people: PeopleTable;
  tasks: TasksTable;
  effects: Effect & { taskId: string; createdAt: Date };
  toolCalls: CallRecord & { taskId: string; createdAt: Date };
  featureValues: { workspace: string; feature: string; key: string; person: string | null; value: unknown };
  /** Stretches of a large tool result or attachment. */
  textParts: { id: string; taskId: string; text: string; createdAt: Date };
  toolLocks: { workspace: string; key: string; holder: string; heldUntil: Date; taskId: string | null };
  heldLocks: HeldLocksTable;
  oauthLogins: OauthLoginsTable;
  signIns: SignInsTable;
  asks: AsksTable;
  audit: AuditEntry & { seq: Sequence };
  outbox: OutboxTable;
  timers: TimersTable;
  traces: TracesTable;
}

/** The database, or a transaction on it. */
export type Db = Kysely<Schema>;

export interface Backend {
  /** A pooler such as PgBouncer stands before the server. */
  pooled?: boolean;
  dialect: Dialect;
  /** The same connections, as pg-boss wants them. */
  forQueue: QueueConnection;
  /** Rejects if the database's disk, being this machine's, takes no more. */
  checkDisk?(): Promise<void>;
  close(): Promise<void>;
}
