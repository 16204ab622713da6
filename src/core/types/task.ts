import type { Language } from '../../lib/text/language.ts';
import type { Address } from './chat.ts';
import type { Audience, Identity, Request } from './request.ts';
import type { Subject } from './subject.ts';
import type { CallRecord, Risk } from './tool.ts';
import type { ScreenRef, View } from './view.ts';

export const TASK_STATUSES = [
  'queued',
  'running',
  'waiting',
  'done',
  'declined',
  'failed',
  'cancelled',
  'expired',
] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];
export const OPEN_STATUSES = ['queued', 'running', 'waiting'] as const;

/** `declined` is a request that could not be done as asked; only `failed` offers Retry. */
export type Ending = Exclude<TaskStatus, 'queued' | 'running' | 'waiting'>;

export interface Decision {
  intent: string;
  /** Null when the request needs no answer. */
  workflow: string | null;
  input: unknown;
  audience: Audience;
  language: Language;
  agent: string | null;
  model: string | null;
  skills: string[];
  tools: string[];
  risk: Risk;
}

export interface Route {
  /** Where the card goes. */
  card: Address;
  /** Where the answer goes instead when the task ends before it needs a card. */
  quick: Address | null;
  lane: string;
}

export interface Step {
  state: string;
  label: string;
  status: 'running' | 'waiting' | 'done' | 'failed' | 'stopped';
  startedAt: string;
  /** Time spent working, without waits. */
  ms: number;
  /** Its outcome gave it the label of the step before, and so they show as one. */
  continues?: boolean;
  calls?: ShownCall[];
}

export interface ShownCall extends Pick<CallRecord, 'id' | 'tool' | 'status' | 'ms'> {
  shortArgs: string;
  /** The latest output while it runs. */
  progress?: string;
}

export interface Result {
  view: View;
  screen?: ScreenRef;
  about?: Subject;
  /** Any member of the channel may press the buttons. */
  shared?: boolean;
  /** What was asked for has not come about, as after a roll-back. The task then ends as cancelled. */
  calledOff?: boolean;
  /** For a caller that is a program. Never shown. */
  output?: unknown;
  /** What a template of this task runs, if not the task's own workflow and input. */
  replay?: { workflow: string; input: unknown };
}

/** Another way on for a task that has stopped. */
export interface Fallback {
  /** Of its button. */
  label: string;
  next: string;
  data: unknown;
}

/** What a task that converses has put in its thread. */
export interface Conversation {
  /** Slack was asked to show the agent status, which must then follow the task to its end. */
  hasStatus?: boolean;
  /** Calls that set the status and have had no answer. One may land after the task's end, when its replica is gone. */
  openStatusCalls?: number;
  /** The message of a stream that the task's ending cut short. */
  cutShort?: string;
  /** An outcome has named steps ahead. */
  planned?: boolean;
  /** The task has sent more to its thread than the card. */
  hasReplies?: boolean;
  /** The message that the current step streams into. `overtaken` once the task has posted another below it. */
  stream?: { id: string; overtaken?: boolean };
  /** The card starts the thread and had nothing else to show, so it has become the answer. */
  answerOnCard?: boolean;
}

/** All that is needed to go on with a task, and to draw its card. */
export interface Checkpoint {
  title: string;
  /** Its workflow chose the title for the record. */
  titled?: boolean;
  /** A colleague may take it over. */
  transferable?: boolean;
  /** Set if its workflow converses, and a person asked in Slack. */
  conversation?: Conversation;
  /** That of the current state. */
  fallback?: Fallback;
  /** Set from a press of the fallback's button until its state is entered. */
  fallsBack?: boolean;
  /** Set while the step waits for a lock. `since` is in milliseconds. */
  postponed?: { since: number; label: string };
  language: Language;
  route: Route;
  /** Null until the request has been decided. */
  state: string | null;
  data: unknown;
  steps: Step[];
  /** Failed tries of the current step. */
  tries: number;
  /** How often a person has pressed Retry. */
  retries?: number;
  /** The message that told of the latest failure, beside the card. */
  failureNotice?: string;
  /** By call id, the calls sent to tools that only their own server says are read-only, with `retries` at the time. */
  unvouchedReads?: Record<string, { tool: string; retries: number }>;
  /** Set while the task sleeps until Slack answers a read. `since` is in milliseconds. */
  slackWait?: { since: number; tries: number; told: boolean };
  /** The card is in the outbox, so later changes edit it. */
  shown: boolean;
  /** The task lay interrupted for so long that its next outside write asks first. */
  stale: boolean;
  /** The task has read outside content, so no write whose arguments a model chose is waived. */
  readOutside?: boolean;
  /** It was cancelled while a message that it waited for may have reached Slack. */
  mayBeOut?: boolean;
  /** Labels of the steps still to come. */
  ahead?: string[];
  /** Labels of writes that were still to be made when that step began. */
  unmade?: { step: number; labels: string[] };
  /** Lines from hooks, shown under the answer. */
  notes: string[];
  /** When the requester last did something with the task. */
  engagedAt: string;
  waitingFor: { askId: string; inline: boolean; onOthers?: boolean } | { until: string; label: string } | null;
  result: Result | null;
  /** Why it did not end as `done`. */
  cause: string | null;
}

export interface TaskRecord extends Identity {
  id: string;
  request: Request;
  decision: Decision | null;
  workflowVersion: number | null;
  status: TaskStatus;
  /** Rises whenever the task changes hands. A worker writes only while it holds the current one. */
  attempt: number;
  recoveries: number;
  checkpoint: Checkpoint | null;
  touchedAt: Date;
}

export function unvouchedTools({ unvouchedReads = {} }: Checkpoint): string[] {
  return [...new Set(Object.values(unvouchedReads).map(({ tool }) => tool))];
}

export function hasEnded(status: TaskStatus): status is Ending {
  return status !== 'queued' && status !== 'running' && status !== 'waiting';
}
