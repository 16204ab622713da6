import { setTimeout as sleep } from 'node:timers/promises';
import { hasEnded } from '../../../core/types/task.ts';
import type { ApiApproval, ApiTask } from '../../http/api/shapes.ts';
import { type ApiClient, ApiError } from './client.ts';
import { Progress } from './progress.ts';
import { promptFor } from './prompt.ts';
import type { Screen } from './terminal.ts';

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

async function readAgain({ client, screen, interrupted }: Following, task: ApiTask): Promise<ApiTask> {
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
