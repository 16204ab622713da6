import { messages } from '../wording/index.ts';
import { conclude } from './conclude.ts';
import type { Runtime } from './runtime.ts';
import type { TaskRun } from './task-run.ts';
import { languageOf } from './turn-away.ts';

const MAX_RECOVERIES = 5;

/**
 * Goes on with an interrupted task, under watch. One that was itself running when a process ended again is set aside,
 * and so is one that is interrupted too often, whatever the cause.
 */
export async function recover(runtime: Runtime, run: TaskRun, work: () => Promise<void>): Promise<void> {
  const { witness } = runtime;
  const { id, recoveries, checkpoint, decision, request } = run.task;
  const isToBlame = recoveries >= 2 && witness.sawCrashIn(id);
  if (!isToBlame && recoveries <= MAX_RECOVERIES) return witness.watch(id, work);

  if (!decision && languageOf(request, 'en') === 'zh') {
    Object.assign(checkpoint, { language: 'zh', title: messages('zh').task.untitled });
  }
  const t = messages(checkpoint.language);
  const cause = isToBlame ? t.operations.setAside : t.task.tooManyRecoveries(recoveries);
  run.log.error({ state: checkpoint.state, recoveries, isToBlame }, 'set aside a task that keeps being interrupted');
  // With no person the ending runs no hook, and a hook may be what is at fault.
  await conclude(runtime, run, null, { kind: 'end', status: 'failed', cause });
  witness.forget(id);
}
