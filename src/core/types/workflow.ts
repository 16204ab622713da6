import type { Logger } from 'pino';
import type { z } from 'zod';
import type { Language } from '../../lib/text/language.ts';
import type { Answer, ApprovalRule, Choice, Question } from './ask.ts';
import type { Attachment, Chat } from './chat.ts';
import type { HookEvents } from './hook-events.ts';
import type { Person, Preferences } from './person.ts';
import type { Audience, EventName, Origin, Quoted } from './request.ts';
import type { Fallback, Result } from './task.ts';
import type { Effect, PlannedCall, Risk, ToolArguments, ToolResult } from './tool.ts';
import type { TraceEvent } from './trace.ts';
import type { Form, FormValues, View } from './view.ts';

/** One wording, or one for each language. */
export type Wording = string | ((language: Language) => string);

export type WaitFor = <Value>(work: Promise<Value>) => Promise<Value>;

export interface CallOptions {
  /** How a card names this write among those already made. */
  label?: string;
  /** What the approval shows, if the call needs one. By default, the tool and its arguments. */
  approval?: Approval;
  /** The agent whose model chose the call. It then shows on the card, and the limits on agents apply. */
  agent?: string;
  /** Shows a call of an internal server on the card too. Calls of other servers always show. */
  shown?: boolean;
  /** Keeps a read that is safe to repeat off the card. */
  quiet?: boolean;
  /** Someone other than the requester must approve: one of these, or else an admin. The config cannot be loosened. */
  secondPerson?: boolean | string[];
  /** Further people who have approved the work, for the tool to be told of. They approve nothing here. */
  approvers?: string[];
  /** It is made even while an admin has frozen outside writes. */
  duringFreeze?: boolean;
  /** Exit codes, besides 0 and those that the config allows, with which a command returns and does not throw. */
  allowExitCodes?: number[];
}

export interface Approval {
  view: View;
  /** Labels for the buttons. */
  approve?: string;
  reject?: string;
  danger?: boolean;
}

/** An approval of calls that later steps will make. Its view must show all that they will do. */
export interface PlanApproval extends Approval, Pick<Question, 'private' | 'shared' | 'about'> {
  calls: PlannedCall[];
  /** Who decides. The requester by default. */
  rule?: ApprovalRule;
  /** How long it waits, if not the config's `approvalExpiryDays`. */
  expiryMinutes?: number;
  /** Further buttons, such as Edit. They approve nothing. */
  others?: Choice[];
}

/** Reads as one person. Screens, forms and hooks get this much. */
export interface Reader {
  person: Person;
  /** In a step, the time at which it began: the same each time that the step is run. */
  now: Date;
  language: Language;
  workflows: Workflows;
  /** The people for whom member ids, user groups and names such as `rota:oncall` stand at present. */
  peopleIn(names: string[], options?: { fresh: boolean }): Promise<string[]>;
  /** Calls `server.tool`. */
  call(tool: string, args?: ToolArguments, options?: CallOptions): Promise<ToolResult>;
}

/**
 * What a step can do. A step that waits for a person or for Slack is run again from its top on the answer; its earlier
 * writes, questions and messages then return what they returned before.
 */
export interface StepContext extends Reader {
  id: string;
  origin: Origin;
  /** The forwarded messages and pasted tables that came with the request. */
  quoted: Quoted[];
  /** Others can read the task's thread, so nothing private may go into it. */
  inChannel: boolean;
  /** How often a person has pressed Retry in this task. */
  retries: number;
  /** Aborted on Cancel, time-out and shutdown. */
  signal: AbortSignal;
  log: Logger;
  chat: Chat;
  /** Waits for the requester's choice. Throws `NotApproved` if they cancel or never answer. */
  ask(question: Question): Promise<Answer>;
  /** Like `ask`. After the choice `approve`, each of these exact calls can be made once without asking again. */
  approve(plan: PlanApproval): Promise<Answer>;
  /** Takes back what another task waits on, when the step commits. Its ask then throws `NotApproved('withdrawn')`. */
  withdraw(taskId: string): void;
  /** The writes of all its steps so far, oldest first. */
  effects(): Effect[];
  /** The tools that it has called as reads on their own server's word, and which may have changed something. */
  unvouchedTools(): string[];
  /** Whether outside content has come in. No write whose arguments a model chose is then waived. */
  hasReadOutside(): boolean;
  /** Says that outside content has come in by some way other than a tool, such as an upload. */
  markReadOutside(): void;
  /** Runs the hooks around an agent, and returns the value as they left it. */
  runHooks<Point extends 'beforeAgent' | 'afterAgent'>(
    point: Point,
    event: Omit<HookEvents[Point], 'workflow'>,
  ): Promise<HookEvents[Point]['value']>;
  trace(event: TraceEvent): void;
  /** Names the task on its card, in lists and in the audit log, which can never be erased. */
  retitle(title: string): void;
  /** Holds a lock until the task ends or fails. It waits for another task, and fails if a person holds the lock. */
  lock(key: string): Promise<void>;
  /** If each person signs in to this server, or to this tool's, waits until this one has. `call` does so by itself. */
  signIn(serverOrTool: string): Promise<void>;
  /** Gives this step another name on the card. */
  relabel(label: string): void;
  /**
   * Shows the text so far, all of it, in a message of this step's own. Call it for each token. It does nothing unless the
   * workflow converses and a person asked in Slack. The text is removed unless `say` or the result takes its place.
   */
  stream(markdownSoFar: string): void;
  /** When the step commits, takes the place of what it streamed, or else is a new message in the task's thread. */
  say(view: View): void;
  /** Posts another message in the task's thread when the step commits. */
  post(view: View, file?: Attachment): string;
  /** Posts in a channel when the step commits. It goes there whole or not at all, and never to a DM in its place. */
  postTo(channel: string, view: View): string;
  /** Sends a DM when the step commits. */
  tell(person: string, view: View): string;
  /** Starts a task for another person when the step commits. */
  start(person: string, workflow: string, input: unknown): string;
  /**
   * Waits until Slack has taken what `post`, `postTo`, `tell` or `start` returned, in this step or an earlier one; of a started
   * task, its first message. Throws `Undelivered` if Slack refuses for good, and `NotApproved` on Cancel.
   */
  delivered(...ids: string[]): Promise<void>;
  /** Awaits something slow, such as a `fetch`, without keeping other tasks from starting. */
  waitFor: WaitFor;
  savePreferences(preferences: Preferences): Promise<void>;
}

export interface Progress {
  /** Names the next step in place of its state's label. If this step has that label too, they share a line. */
  label?: string;
  /** Labels of the steps after that. They show until another outcome replaces them. */
  ahead?: string[];
  /** Labels of writes that were meant and are not made yet. If the task stops in the next step, its card lists them. */
  unmade?: string[];
  /** This step did not do what its label says, and is not ticked. */
  failed?: boolean;
}

export type Outcome<States> =
  /** Go to a state, at once or `at` a time. */
  | ({ [Name in keyof States]: { next: Name; data: States[Name]; at?: Date } }[keyof States] & Progress)
  /** End the task. With null it says nothing. */
  | { done: Result | string | null }
  /** Leave the request to another workflow, as if this one had never begun. It must not have written or asked. */
  | { instead: Instead };

export interface Instead {
  workflow: string;
  input: unknown;
  /** That workflow's own by default. */
  audience?: Audience;
  /** Shown under that workflow's answer. */
  note?: string;
}

export interface State<Data, States> {
  label: Wording;
  /** It only reads, or writes through idempotent tools, so its checkpoint can wait for the next commit. */
  repeatable?: boolean;
  /** Tries in all, and the wait before the second, which doubles each time. */
  retry?: { attempts: number; seconds?: number };
  /** 15 minutes by default. */
  timeoutSeconds?: number;
  run(task: StepContext, data: Data): Promise<Outcome<States>> | Outcome<States>;
  /** A button for when the task stops in this state, which goes on at another: Roll back, say. */
  fallback?(data: Data, language: Language): Fallback | null;
}

/** `States` maps each state's name to the data that it starts with, which must survive JSON. */
export interface Workflow<States = Record<string, unknown>> {
  name: string;
  /** Raise it when states or their data change. Tasks begun under another version then fail, and say so. */
  version: number;
  title: Wording;
  /** `private` by default: the answer never shows in a channel. */
  audience?: Audience;
  /** The riskiest thing that it may do, and the tools that it uses: recorded with each decision. */
  risk?: Risk;
  tools?: string[];
  /** A request that matches starts it, with `{ text, ...named groups }` as its input. */
  trigger?: RegExp;
  /** `/errand COMMAND …` starts it, with `{ text }`: what follows the word, as Slack sent it. */
  command?: string;
  /** The event starts it, with an empty input. Each event has one such workflow. */
  on?: EventName;
  /** Which lists of tasks show it. `work` by default. */
  significance?: Significance;
  /** Whatever the config says, it is for admins alone, or for everyone with a role. */
  access?: 'admins' | 'everyone';
  /** Who may see the answer to a click or a rerun, where that depends on the input. */
  audienceOf?(input: unknown, origin: Origin): Audience;
  /** It shows a sign of life at once, may stream, and gives its result in a message of its own, last in the thread. */
  converses?: boolean;
  /** In a channel, a colleague may take it over. Its steps must then work for whoever `task.person` is. */
  transferable?: boolean;
  /** It shows people's own words, in which only what is surely a secret is hidden. */
  quotesOwnWords?: boolean;
  /** What a channel is advised to do when a timer would start it for someone who has lost their role. */
  ifOwnerIsGone?: Wording;
  /** Its buttons work on other people's messages too, so it must itself check who is asking. */
  anyoneMayClick?: boolean;
  /** Its output is not redacted: for a workflow whose job is to hand a secret to its owner. */
  showsSecrets?: boolean;
  /** Checks the input, which is the data of the `start` state. */
  input?: z.ZodType;
  start: keyof States & string;
  states: { [Name in keyof States]: State<States[Name], States> };
}

/** Every workflow of the running bot, by name. */
export type Workflows = ReadonlyMap<string, Workflow>;

/**
 * The least first. Each list of tasks leaves out those up to some level.
 * - `background`: nobody asked for it, so no list shows it.
 * - `aside`: small talk, or a question about other tasks. It is not among a person's recent tasks.
 * - `setup`: it arranges other requests, and is not itself one to run again.
 * - `chore`: it keeps house, and is not work to report.
 */
export const SIGNIFICANCES = ['background', 'aside', 'setup', 'chore', 'work'] as const;
export type Significance = (typeof SIGNIFICANCES)[number];

/** The names of the workflows of this significance or less. */
export function workflowsUpTo(workflows: Workflows, level: Significance): string[] {
  const levels = SIGNIFICANCES.slice(0, SIGNIFICANCES.indexOf(level) + 1);
  return [...workflows.values()].flatMap(({ name, significance = 'work' }) =>
    levels.includes(significance) ? name : [],
  );
}

/** Draws a view from current rows. */
export type Screen = (reader: Reader, params: Record<string, unknown>) => Promise<Result>;

/** A modal. Both halves run while Slack waits, so they only read. */
export interface FormDefinition {
  /** Its button works on other people's messages too. */
  anyoneMayClick?: boolean;
  open(reader: Reader, params: Record<string, unknown>): Promise<{ form: Form; state: Record<string, unknown> }>;
  /** Null means that there is nothing to do. */
  submit(
    reader: Reader,
    values: FormValues,
    state: Record<string, unknown>,
  ): { errors: Record<string, string> } | { workflow: string; input: unknown } | null;
}

/** Gives each workflow these properties, unless it has its own. */
export function withDefaults(defaults: Partial<Workflow>, workflows: Workflow[]): Workflow[] {
  return workflows.map((workflow) => ({ ...defaults, ...workflow }));
}

export function inLanguage(wording: Wording, language: Language): string {
  return typeof wording === 'string' ? wording : wording(language);
}
