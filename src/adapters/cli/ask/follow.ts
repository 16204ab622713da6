import { setTimeout as sleep } from 'node:timers/promises';
import { hasEnded } from '../../../core/types/task.ts';
import { formatDuration } from '../../../core/wording/format.ts';
import type { ApiApproval, ApiTask } from '../../http/api/shapes.ts';
import { type ApiClient, ApiError } from './client.ts';
import { promptFor } from './prompt.ts';
import type { Screen } from './terminal.ts';
import { oneLine } from './terminal.ts';

const MARKS: Partial<Record<string, string>> = { done: '✓', failed: '✗', stopped: '■', unknown: '?' };

/** Prints each step and call once, when it ends, and keeps what is running on the last line. */
export class Progress {
  readonly #screen: Screen;
  readonly #printed = new Set<string>();

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  show({ steps, messages, approval }: ApiTask): void {
    for (const [index, step] of steps.entries()) {
      for (const [place, { tool, args, status, ms }] of step.calls.entries()) {
        this.#printEnded(`${index}.${place}`, status, `↳ ${tool} ${args}`, ms);
      }
      this.#printEnded(`${index}`, step.status, step.label, step.ms);
    }
    for (const [index, { text }] of messages.entries()) this.#printOnce(`message ${index}`, text);

    const step = steps.at(-1);
    const call = step?.calls.findLast(({ status }) => status === 'running');
    const doing = [step?.label ?? 'Starting', call?.tool, call?.progress?.trimEnd().split('\n').at(-1)];
    this.#screen.showStatus(approval || MARKS[step?.status ?? ''] ? '' : `… ${doing.filter(Boolean).join('  ·  ')}`);
  }

  #printEnded(key: string, status: string, label: string, ms: number): void {
    const mark = MARKS[status];
    if (mark) this.#printOnce(`${key} ${status}`, `${mark} ${oneLine(label).trim()}  ·  ${formatDuration(ms)}`);
  }

  #printOnce(key: string, text: string): void {
    if (!this.#printed.has(key)) this.#screen.print(text);
    this.#printed.add(key);
  }
}

const POLL_MS = 200;
const POLL_WHILE_PROMPTING_MS = 1000;
/** A task that sleeps for longer is left to it. */
const LONGEST_SLEEP_MS = 60_000;
/** The task outlives a restart of the bot, so following it should too. */
const PATIENCE_MS = 30_000;

export interface Following {
  client: ApiClient;
  screen: Screen;
  /** A person is at the terminal. */
  canPrompt: boolean;
  interrupted: AbortSignal;
}

/** Shows the task's steps until it ends, or waits for something that cannot be given here. */
export async function follow(following: Following, first: ApiTask): Promise<ApiTask> {
  const { screen, canPrompt, interrupted } = following;
  const progress = new Progress(screen);
  for (let task = first; ; task = await readAgain(following, task)) {
    const { status, approval, resumesAt, updatedAt } = task;
    progress.show(task);
    if (hasEnded(status) || interrupted.aborted) return task;
    if (resumesAt && Date.parse(resumesAt) - Date.parse(updatedAt) > LONGEST_SLEEP_MS) return task;
    if (!approval) {
      await sleep(POLL_MS);
      continue;
    }
    screen.print(`\n${approval.view.text}\n`);
    if (!canPrompt || !approval.canDecide || !(await settle(following, approval))) return task;
  }
}

export async function readAgain(
  { client, screen, interrupted }: Omit<Following, 'canPrompt'>,
  task: ApiTask,
): Promise<ApiTask> {
  for (const deadline = Date.now() + PATIENCE_MS; !interrupted.aborted; await sleep(POLL_MS)) {
    try {
      return await client.read(task.id);
    } catch (error) {
      const mayPass = error instanceof ApiError && (error.status === null || error.status >= 500);
      if (!mayPass || Date.now() > deadline) throw error;
      screen.showStatus('… Errand is not answering');
    }
  }
  return task;
}

/** Tells whether it was decided, here or anywhere else. */
async function settle({ client, screen, interrupted }: Following, approval: ApiApproval): Promise<boolean> {
  const elsewhere = new AbortController();
  const watch = setInterval(async () => {
    const task = await client.read(approval.taskId).catch(() => null);
    if (task && task.approval?.id !== approval.id) elsewhere.abort();
  }, POLL_WHILE_PROMPTING_MS);
  try {
    for (;;) {
      const decision = await promptFor(screen, approval, AbortSignal.any([interrupted, elsewhere.signal]));
      if (!decision) {
        if (elsewhere.signal.aborted) screen.print('That was settled elsewhere.');
        return elsewhere.signal.aborted;
      }
      const status = await client.decide(approval.id, decision).catch((error: unknown) => {
        if (!(error instanceof ApiError) || (error.status !== 400 && error.status !== 409)) throw error;
        screen.print(error.message);
        return error.status;
      });
      if (status !== 400) return true;
    }
  } finally {
    clearInterval(watch);
  }
}
