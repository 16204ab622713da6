import { hideSecrets } from '../../lib/text/secrets.ts';
import type { Db } from '../database/schema.ts';
import type { CallWatch } from '../tools/scope.ts';
import type { ShownCall, Step } from '../types/task.ts';
import type { CallChannel, CallRecord, ToolArguments } from '../types/tool.ts';
import { shorten } from '../wording/format.ts';
import type { TaskRun } from './task-run.ts';

const SHORT_ARGS_LENGTH = 120;
const TAIL_LENGTH = 800;

interface Watching {
  db: Db;
  run: TaskRun;
  step: Step;
  /** Aborted once the step's try is over. */
  over: AbortSignal;
  elicit: NonNullable<CallChannel['elicit']>;
}

/** Keeps a call's row and its line on the card up to date. Nothing shows until its first update. */
export function watchCall(
  { db, run, step, over, elicit }: Watching,
  call: Pick<CallRecord, 'id' | 'step' | 'agent' | 'tool' | 'args'>,
): CallWatch {
  const { id, tool } = call;
  const shownBefore = (): ShownCall | undefined => step.calls?.find((other) => other.id === id);
  const record: CallRecord = { ...call, status: 'running', result: null, cause: null, ms: shownBefore()?.ms ?? 0 };
  const show = (progress?: string): void => {
    const shown: ShownCall = {
      id,
      tool,
      shortArgs: shortArgs(call.args, run),
      status: record.status,
      ms: record.ms,
      progress,
    };
    const before = shownBefore();
    if (before) Object.assign(before, shown);
    else step.calls = [...(step.calls ?? []), shown];
    if (record.status === 'running') run.showProgressSoon();
  };
  const { checkpoint } = run.task;
  const { retries = 0 } = checkpoint;
  const commit = async (): Promise<void> => {
    over.throwIfAborted();
    await run.commit({ status: 'running' });
  };
  return {
    id,
    elicit,
    commit,
    async markSent() {
      checkpoint.unvouchedReads ??= {};
      const reads = checkpoint.unvouchedReads;
      const before = reads[id];
      reads[id] = { tool, retries };
      run.recordCall(record);
      await commit();
      return () => {
        if (before) reads[id] = before;
        else delete reads[id];
      };
    },
    async earlier() {
      if (checkpoint.unvouchedReads?.[id]?.retries !== retries) return null;
      const row = await db.selectFrom('toolCalls').select(['result', 'cause']).where('id', '=', id).executeTakeFirst();
      return row ?? { result: null, cause: null };
    },
    update(change) {
      if (over.aborted) return;
      Object.assign(record, change, change.cause ? { cause: hideSecrets(change.cause) } : {});
      run.recordCall(record);
      show();
    },
    onProgress(text) {
      if (!over.aborted && record.status === 'running') show(run.redacted(text).slice(-TAIL_LENGTH).toWellFormed());
    },
  };
}

function shortArgs(args: ToolArguments, run: TaskRun): string {
  const pairs = Object.entries(args).map(
    ([name, value]) => `${name}: ${shorten(run.redacted(JSON.stringify(value)), 60)}`,
  );
  return shorten(pairs.join(', '), SHORT_ARGS_LENGTH);
}
