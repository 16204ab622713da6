import { z } from 'zod';
import type { Draft } from '../../../../servers/drafts/contract/draft.ts';
import { hasEnded } from '../../../core/types/task.ts';
import { HttpError } from '../listener.ts';
import type { Call } from './operation.ts';
import { taskSchema } from './shapes.ts';
import { readDraft, showDraft, shownDraftSchema } from './show-draft.ts';
import { showTask } from './show-task.ts';
import { showCause } from './show-view.ts';
import type { TaskRow } from './task-rows.ts';

export const draftTaskSchema = z.object({ draft: shownDraftSchema.describe('As it now stands'), task: taskSchema });
export type DraftTask = z.infer<typeof draftTaskSchema>;

/** The answer to a change of a draft. A task that did not make the change is an error, so that no caller misses it. */
export async function showDraftTask(call: Call, number: number, task: TaskRow): Promise<DraftTask> {
  const { id: taskId, status, checkpoint } = task;
  if (hasEnded(status) && status !== 'done') {
    const cause = (await showCause(call, checkpoint?.cause)) ?? `The task ended as ${status}.`;
    throw new HttpError(422, status === 'declined' ? 'refused' : `task_${status}`, cause, { taskId });
  }
  return { draft: await showDraft(call, await readDraft(call, number)), task: await showTask(call, task) };
}

export function requireCurrent({ latest }: Draft, version: number): void {
  if (version === latest) return;
  const message = `The current version is ${latest}, not ${version}. Read it before you go on.`;
  throw new HttpError(409, 'not_current', message, { latest });
}
