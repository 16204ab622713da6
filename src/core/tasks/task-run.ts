import type { Db } from '../database/schema.ts';
import { transact } from '../database/transaction.ts';
import type { Logger } from '../logger.ts';
import { POINTER } from '../outbox/store.ts';
import { type TraceRow, traceRow } from '../traces/trace.ts';
import type { Ask } from '../types/ask.ts';
import type { OutgoingMessage } from '../types/chat.ts';
import type { Request } from '../types/request.ts';
import type { Step, TaskStatus } from '../types/task.ts';
import type { CallRecord, Effect } from '../types/tool.ts';
import type { TraceEvent } from '../types/trace.ts';
import { drawCard } from './card.ts';
import { hasWorkToShow, statusUpdates } from './conversation.ts';
import { unwatched } from './crash-witness.ts';
import { isWatched } from './route.ts';
import { createTasks, newTasks } from './store/create-tasks.ts';
import { type Saving, saveCheckpoints } from './store/save-checkpoints.ts';
import type { TaskStorage } from './store/storage.ts';
import { cardMessage, pointerMessages, redactFor, type StartedTask } from './task-messages.ts';
import { withdrawAsk } from './waits.ts';

const PROGRESS_EVERY_MS = 500;
/** A quicker answer is not worth letting another task in for. */
const BRIEF_WAIT_MS = 50;

/** The task was cancelled, or another worker took it over. */
export class Fenced extends Error {
  override readonly name = 'Fenced';
}

interface Commit {
  status: TaskStatus;
  /** Further rows for the same transaction. */
  also?(trx: Db): Promise<void>;
}

interface Changes {
  saving: Saving;
  requests: Request[];
  withdrawals: string[];
}

/** One worker's hold on a task: its state in memory, and the rows that wait for the next commit. */
export class TaskRun {
  readonly task: StartedTask;
  readonly log: Logger;
  readonly effects: Effect[];
  readonly asks: Ask[];
  readonly abort = new AbortController();
  /** Set when a commit has failed: memory can no longer be trusted, and nothing more may be written. */
  broken: unknown = null;
  /** Set before the checkpoint is changed for the last commit, so that no progress is saved with it. */
  concluding = false;
  /** Whether Slack's agent status shows that a conversing task is at work. */
  agentStatus: 'pending' | 'shown' | 'missing' = 'pending';
  /** Lets another task begin in this one's place. */
  freeSlot = (): void => {};

  readonly #storage: TaskStorage;
  readonly #changedEffects = new Set<Effect>();
  readonly #changedCalls = new Set<CallRecord>();
  readonly #messages = new Map<string, OutgoingMessage>();
  readonly #traces: TraceRow[] = [];
  readonly #requests: Request[] = [];
  readonly #withdrawals: string[] = [];
  #slow = false;
  #progressTimer: NodeJS.Timeout | undefined;
  #lastCommit: Promise<unknown> = Promise.resolve();

  constructor(storage: TaskStorage, task: StartedTask, history: { effects: Effect[]; asks: Ask[] }, log: Logger) {
    this.#storage = storage;
    this.task = task;
    this.effects = history.effects;
    this.asks = history.asks;
    this.log = log;
  }

  get step(): Step | undefined {
    return this.task.checkpoint.steps.at(-1);
  }

  trace(event: TraceEvent): void {
    const row = traceRow(this.task, this.task.id, this.#storage.clock.now(), event, this.#storage.personalData());
    this.#traces.push(row);
    this.#storage.observe?.(row, this.task.request);
  }

  /** Waits on something outside. If that is slow, the task goes on without a slot, and so keeps nobody else out. */
  async waitFor<Value>(work: Promise<Value>): Promise<Value> {
    const timer = setTimeout(this.freeSlot, BRIEF_WAIT_MS);
    return work.finally(() => clearTimeout(timer));
  }

  /** For text on the card that no `beforeOutput` hook sees. */
  redacted(text: string): string {
    return redactFor(this.task, this.#storage.personalData(), text);
  }

  send(...messages: OutgoingMessage[]): void {
    for (const message of messages) {
      this.#messages.set(message.id, message);
      this.#noteInThread(message);
    }
  }

  #noteInThread({ id, lane }: OutgoingMessage): void {
    const { conversation, route, shown } = this.task.checkpoint;
    const isCard = id === this.task.id;
    if (!conversation || lane !== route.lane || (isCard && shown) || id.endsWith(POINTER)) return;
    if (!isCard) conversation.hasReplies = true;
    if (conversation.stream && conversation.stream.id !== id) conversation.stream.overtaken = true;
  }

  start(...requests: Request[]): void {
    this.#requests.push(...requests);
  }

  record(effect: Effect): void {
    if (!this.effects.includes(effect)) this.effects.push(effect);
    this.#changedEffects.add(effect);
  }

  recordCall(call: CallRecord): void {
    this.#changedCalls.add(call);
  }

  withdraw(...taskIds: string[]): void {
    this.#withdrawals.push(...taskIds);
  }

  /** Posts the card with the next commit, or edits it. */
  showCard(status: TaskStatus, inlineAsk?: Ask): void {
    const { id, checkpoint } = this.task;
    const hide = (text: string): string => this.redacted(text);
    const card = cardMessage(
      this.task,
      drawCard({ taskId: id, status, checkpoint, effects: this.effects, inlineAsk, hide }),
    );
    if (inlineAsk?.question.shared) card.shared = true;
    if (checkpoint.shown && status === 'running') card.urgency = 'progress';
    if (!checkpoint.shown) this.send(...pointerMessages(this.task));
    this.send(card);
    checkpoint.shown = true;
  }

  /** From now on the card shows each step. */
  becomeSlow(): void {
    this.#slow = true;
    this.commitProgress();
  }

  /** For what changes many times a second. */
  showProgressSoon(): void {
    this.#progressTimer ??= setTimeout(() => {
      this.#progressTimer = undefined;
      this.commitProgress();
    }, PROGRESS_EVERY_MS).unref();
  }

  commitProgress(): void {
    // The step's own next commit reports a failure of this one.
    if (this.showProgress()) this.commit({ status: 'running' }).catch(() => {});
  }

  /** Tells whether the card was drawn. Nobody watches for the progress of a reminder, or of App Home. */
  showProgress(): boolean {
    const { request, checkpoint } = this.task;
    // A program reads the task's row, so its progress is committed with no card.
    if (request.origin.via === 'api' && !checkpoint.shown)
      return this.#slow && !this.concluding && checkpoint.state !== null;
    if (this.concluding || checkpoint.state === null || !(checkpoint.shown || this.#isCardDue())) return false;
    this.showCard('running');
    return true;
  }

  #isCardDue(): boolean {
    const { request, checkpoint } = this.task;
    if (!checkpoint.conversation) return this.#slow && isWatched(request);
    if (hasWorkToShow(checkpoint)) return true;
    const lacksStatus = this.agentStatus === 'missing' || (this.agentStatus === 'pending' && this.#slow);
    // Text that streams is a sign of life too.
    return lacksStatus && !checkpoint.conversation.stream;
  }

  /** Commits run one at a time: the card of a slow task is committed while its step goes on. */
  async commit({ status, also }: Commit): Promise<void> {
    // Half of an ending, saved as a running task, could not be taken up again.
    if (this.concluding && status === 'running') throw new Fenced();
    const changes = this.#takeChanges(status);
    const next = unwatched(() => this.#lastCommit.then(() => this.#write(changes, also)));
    this.#lastCommit = next.catch(() => {});
    return next;
  }

  /** A copy, so that the rows show this moment, however far the task has come when their turn does. */
  #takeChanges(status: TaskStatus): Changes {
    if (status !== 'running') this.send(...statusUpdates(this.task));
    const checkpoint = structuredClone(this.task.checkpoint);
    const task = { ...this.task, status, checkpoint, touchedAt: this.#storage.clock.now() };
    const effects = [...this.#changedEffects].map((effect) => ({ ...effect }));
    const calls = [...this.#changedCalls].map((call) => ({ ...call }));
    const saving = { task, effects, calls, messages: [...this.#messages.values()], traces: this.#traces.splice(0) };
    this.#changedEffects.clear();
    this.#changedCalls.clear();
    this.#messages.clear();
    return { saving, requests: this.#requests.splice(0), withdrawals: this.#withdrawals.splice(0) };
  }

  async #write({ saving, requests, withdrawals }: Changes, also: Commit['also']): Promise<void> {
    if (this.broken) throw this.broken;
    if (this.task.status !== 'running') throw new Fenced();
    const { db, queue } = this.#storage;
    const { task } = saving;
    const saveWithMore = async (trx: Db): Promise<boolean> => {
      const [held = false] = await saveCheckpoints(trx, [saving]);
      if (!held) return false;
      await createTasks(trx, queue, newTasks(requests));
      for (const taskId of withdrawals) await withdrawAsk(trx, this.#storage, task.workspace, taskId);
      await also?.(trx);
      return true;
    };
    const queuesWork = requests.length + withdrawals.length > 0;
    const alone = also !== undefined || queuesWork;
    try {
      if (!(await (alone ? transact(db, saveWithMore) : this.#storage.saveCheckpoint(saving)))) throw new Fenced();
    } catch (error) {
      this.broken = error;
      this.abort.abort(error);
      throw error;
    }
    this.task.status = task.status;
    if (alone && saving.messages.length + withdrawals.length > 0) this.#storage.wakeOutbox();
    if (queuesWork) queue.wake('interactive');
  }
}
