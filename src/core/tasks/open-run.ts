import type { Checkpoint, TaskRecord } from '../types/task.ts';
import { messages } from '../wording/index.ts';
import { routeFor } from './route.ts';
import type { Runtime } from './runtime.ts';
import { asksOf } from './store/asks.ts';
import { effectsOf } from './store/changes.ts';
import { TaskRun } from './task-run.ts';
import { voidLiveAsks } from './waits.ts';

const STALE_AFTER_MS = 3600_000;

/** Loads what earlier workers left of a claimed task. */
export async function openRun(runtime: Runtime, task: TaskRecord): Promise<TaskRun> {
  const { db, clock } = runtime;
  const resumed = task.checkpoint !== null;
  const history = resumed
    ? { effects: await effectsOf(db, task.id), asks: await asksOf(db, task.id) }
    : { effects: [], asks: [] };
  const orphans = history.asks
    .filter(({ kind, status }) => kind === 'live' && status === 'pending')
    .map(({ id }) => id);
  if (orphans.length > 0) await voidLiveAsks(runtime, task.id, orphans);
  const checkpoint = task.checkpoint ?? firstCheckpoint(task);
  checkpoint.stale ||= clock.now().getTime() - task.touchedAt.getTime() > STALE_AFTER_MS;
  const run = new TaskRun(runtime, { ...task, checkpoint }, history, runtime.log.child({ taskId: task.id }));
  // The request itself is in the task's row.
  if (!resumed) run.trace({ kind: 'request', name: task.request.origin.via, outcome: 'saved' });
  return run;
}

/** Until the request is decided, the only thing to show is a failure, and that goes to the requester alone. */
function firstCheckpoint({ id, request }: TaskRecord): Checkpoint {
  return {
    title: messages('en').task.untitled,
    language: 'en',
    route: routeFor(id, request, 'private'),
    state: null,
    data: null,
    steps: [],
    tries: 0,
    shown: false,
    stale: false,
    notes: [],
    engagedAt: request.receivedAt,
    waitingFor: null,
    result: null,
    cause: null,
  };
}
