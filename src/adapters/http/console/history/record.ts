import type { Selectable } from 'kysely';
import type { AsksTable, Db, ModelCallsTable, TracesTable } from '../../../../core/database/schema.ts';
import type { StoredTask } from '../../../../core/tasks/store/find.ts';
import type { CallRecord, Effect } from '../../../../core/types/tool.ts';

export const MAX_EVENTS = 1000;

export type Trace = Omit<Selectable<TracesTable>, 'id' | 'taskId' | 'workspace'>;
/** All that is kept of one task. */
export interface TaskHistory {
  task: StoredTask;
  /** The first ones, and one more if there are too many. */
  traces: Trace[];
  effects: Effect[];
  asks: AsksTable[];
  /** Only where retention has taken the traces. */
  calls: (CallRecord & { createdAt: Date })[];
  modelCalls: ModelCallsTable[];
  feedback: boolean[];
}

export async function recordOf(db: Db, task: StoredTask): Promise<TaskHistory> {
  const [traces, effects, asks, modelCalls, feedback] = await Promise.all([
    db
      .selectFrom('traces')
      .select(['person', 'at', 'kind', 'name', 'outcome', 'ms', 'detail'])
      .where('taskId', '=', task.id)
      // Not by the bare column, or the planner may walk every trace in the primary key's order.
      .orderBy((eb) => eb('id', '+', 0))
      .limit(MAX_EVENTS + 1)
      .execute(),
    db.selectFrom('effects').selectAll().where('taskId', '=', task.id).execute(),
    db.selectFrom('asks').selectAll().where('taskId', '=', task.id).execute(),
    db.selectFrom('modelCalls').selectAll().where('taskId', '=', task.id).execute(),
    db.selectFrom('feedback').select('helpful').where('taskId', '=', task.id).execute(),
  ]);
  const allCalls = db.selectFrom('toolCalls').selectAll().where('taskId', '=', task.id).orderBy('createdAt');
  const calls = traces.length > 0 ? [] : await allCalls.limit(MAX_EVENTS).execute();
  return { task, traces, effects, asks, calls, modelCalls, feedback: feedback.map(({ helpful }) => helpful) };
}
