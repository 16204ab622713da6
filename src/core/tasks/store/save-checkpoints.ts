import { randomUUID } from 'node:crypto';
import { type RawBuilder, type Selectable, sql } from 'kysely';
import { aloneInLane } from '../../../lib/async/batch.ts';
import { json } from '../../database/json.ts';
import type { Db, OutboxTable } from '../../database/schema.ts';
import { type NewMessage, type OutboxSender, saveMessagesSql } from '../../outbox/store.ts';
import { saveTracesSql, type TraceRow } from '../../traces/trace.ts';
import type { OutgoingMessage } from '../../types/chat.ts';
import type { TaskRecord } from '../../types/task.ts';
import type { CallRecord, Effect } from '../../types/tool.ts';

/** A task's checkpoint, and the rows that ride on it. */
export interface Saving {
  task: TaskRecord;
  effects: Effect[];
  calls: CallRecord[];
  messages: OutgoingMessage[];
  traces: TraceRow[];
}

/** A task that was still held, with the message that was leased for it, or nulls. */
type Held = { heldTask: string; heldAttempt: number } & Selectable<OutboxTable>;

/**
 * One statement for all of them. False means that the task has changed hands, and only its traces were written. Outside
 * a transaction, a `sender` is handed the messages that can go at once, which spares it a claim.
 */
export async function saveCheckpoints(db: Db, savings: Saving[], sender?: OutboxSender): Promise<boolean[]> {
  const tasks = savings.map(({ task: { request: _neverChanges, ...task } }) => task);
  const effects = savings.flatMap(({ task, effects }) => effects.map((effect) => ({ ...effect, ...holder(task) })));
  const calls = savings.flatMap(({ task, calls }) => calls.map((call) => ({ ...call, ...holder(task) })));
  const messages = savings.flatMap(({ task, messages }) =>
    messages.map((message) => ({ ...message, ...holder(task) })),
  );
  const lease = randomUUID();
  const leasable = aloneInLane<NewMessage>(messages).filter(({ urgency }) => urgency === 'reply');
  for (const message of leasable.slice(0, Math.max(0, sender?.free ?? 0))) message.lease = lease;
  const traces = savings.flatMap((saving) => saving.traces);
  const isHeld = sql`holder in (select id || ':' || attempt from held)`;
  const savedEffects = sql`, saved_effects as (
    insert into effects (id, key, step, tool, args, label, status, calls, result, task_id, created_at)
    select id, key, step, tool, args, label, status, calls, result, left(holder, 36)::uuid, at
    from jsonb_to_recordset(${json(effects)}) as e(
      id uuid, key text, step int, tool text, args jsonb, label text, status text, calls int, result jsonb,
      holder text, at timestamptz)
    where ${isHeld}
    on conflict (id) do update
      set args = excluded.args, status = excluded.status, calls = excluded.calls, result = excluded.result)`;
  const savedCalls = (): RawBuilder<unknown> => sql`, saved_calls as (
    insert into tool_calls (id, step, agent, tool, args, status, result, cause, ms, task_id, created_at)
    select id, step, agent, tool, args, status, result, cause, ms, left(holder, 36)::uuid, at
    from jsonb_to_recordset(${json(calls)}) as c(
      id text, step int, agent text, tool text, args jsonb, status text, result jsonb, cause text, ms int,
      holder text, at timestamptz)
    where ${isHeld}
    on conflict (id) do update set
      args = excluded.args, status = excluded.status, result = excluded.result, cause = excluded.cause,
      ms = excluded.ms)`;
  const withLeased = sql`, m.* from held left join saved_messages m on m.task_id = held.id and m.lease = ${lease}`;
  const { rows } = await sql<Held>`
    with held as (
      update tasks set
        status = t.status, checkpoint = t.checkpoint, decision = t.decision, workflow_version = t."workflowVersion",
        recoveries = t.recoveries, touched_at = t."touchedAt"
      from jsonb_to_recordset(${json(tasks)}) as t(
        id uuid, attempt int, status text, checkpoint jsonb, decision jsonb, "workflowVersion" int, recoveries int,
        "touchedAt" timestamptz)
      where tasks.id = any(${tasks.map(({ id }) => id)}::uuid[])
        and tasks.id = t.id and tasks.attempt = t.attempt and tasks.status = 'running'
      returning tasks.id, tasks.attempt
    )
    ${effects.length > 0 ? savedEffects : sql``}
    ${calls.length > 0 ? savedCalls() : sql``}
    ${messages.length > 0 ? sql`, saved_messages as (${saveMessagesSql(messages, isHeld)} returning *)` : sql``}
    ${traces.length > 0 ? sql`, saved_traces as (${saveTracesSql(traces)})` : sql``}
    select held.id as held_task, held.attempt as held_attempt
    ${messages.length > 0 ? withLeased : sql`from held`}`.execute(db);
  const leased = rows.filter((row) => row.lease === lease);
  sender?.sendLeased(leased);
  if (leased.length < messages.length) sender?.wake();
  return tasks.map(({ id, attempt }) => rows.some((row) => row.heldTask === id && row.heldAttempt === attempt));
}

function holder({ id, attempt, touchedAt }: TaskRecord): { holder: string; at: Date } {
  return { holder: `${id}:${attempt}`, at: touchedAt };
}
