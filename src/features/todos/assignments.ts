import { type Selectable, sql } from 'kysely';
import { type AssignmentsTable, assignmentId, overdueTimer } from '../../../servers/todos/contract/assignment.ts';
import type { NewTodo } from '../../../servers/todos/contract/tools.ts';
import {
  changeTimers,
  type Db,
  isService,
  json,
  mayCall,
  type Reader,
  type StepContext,
  transact,
} from '../../index.ts';
import { deadlineOf } from '../../lib/time/due.ts';
import { callTodos } from './call.ts';
import { messages } from './wording/index.ts';

export type Assignment = Selectable<AssignmentsTable>;

/** How long what has ended stays in view. */
const RECENT_MS = 7 * 86_400_000;

/** An offer whose task was stopped, as when Slack refused it, waits for nobody. */
export const IS_AWAITED = sql<boolean>`(state = 'open' or (state = 'offered'
  and exists (select from asks where task_id = offer and status = 'pending')))`;

/** Run in the holder's task. A further run changes nothing. */
export async function recordOffer(db: Db, task: StepContext, asker: string, todos: NewTodo[]): Promise<void> {
  const { workspace, id: holder, zone } = task.person;
  const rows = todos.map(({ title, due = null }, index) => {
    return { id: assignmentId(task.id, index), title, due, deadline: due && deadlineOf(due, zone).getTime() };
  });
  await transact(db, async (trx) => {
    const added = await sql<Pick<Assignment, 'id' | 'due'>>`
      insert into assignments (id, workspace, asker, holder, offer, title, state, due, deadline, updated_at)
      select id, ${workspace}, ${asker}, ${holder}, ${task.id}, title, 'offered', due, to_timestamp(deadline / 1000), ${task.now}
      from jsonb_to_recordset(${json(rows)}) as t(id text, title text, due text, deadline float8)
      on conflict (id) do nothing returning id, due`.execute(trx);
    const set = added.rows.flatMap((row) => overdueTimer({ ...row, workspace, asker }, zone, task.now) ?? []);
    if (set.length > 0) await changeTimers(trx, { set });
  });
}

export async function closeOffer(db: Db, { id, now }: StepContext, state: Assignment['state']): Promise<void> {
  await db
    .updateTable('assignments')
    .set({ state, updatedAt: now })
    .where('offer', '=', id)
    .where('state', '=', 'offered')
    .execute();
}

export interface AssignmentQuery {
  id?: string;
  holders?: string[];
  /** Also those that have ended lately, after the others. */
  withEnded?: boolean;
  offset?: number;
  limit: number;
}

/** What the reader has asked of others, the most pressing first. */
export async function askedBy(
  db: Db,
  { person, now }: Pick<Reader, 'person' | 'now'>,
  { id, holders, withEnded, offset = 0, limit }: AssignmentQuery,
): Promise<{ rows: Assignment[]; total: number }> {
  const endedLately = sql<boolean>`state <> 'offered' and (state <> 'withdrawn' or channel is not null)
    and updated_at > ${new Date(now.getTime() - RECENT_MS)}`;
  let query = db
    .selectFrom('assignments')
    .selectAll()
    .select(sql<number>`(count(*) over ())::integer`.as('total'))
    .where('workspace', '=', person.workspace)
    .where('asker', '=', person.id)
    .where(withEnded ? sql<boolean>`(${IS_AWAITED} or ${endedLately})` : IS_AWAITED);
  if (id !== undefined) query = query.where('id', '=', id);
  if (holders) query = query.where(sql<boolean>`holder = any(${holders}::text[])`);
  const order = sql`state not in ('open', 'offered'), deadline, title, holder, id`;
  const rows = await query.orderBy(order).offset(offset).limit(limit).execute();
  return { rows, total: rows[0]?.total ?? 0 };
}

export function isLate({ state, deadline }: Assignment, now: Date): boolean {
  return (state === 'open' || state === 'offered') && deadline !== null && deadline <= now;
}

/** A digest starts with a list's first write, which somebody who only asks others never makes. */
export async function startDigest(task: StepContext): Promise<void> {
  const { person, language } = task;
  const mayStart = ['todos.settings', 'todos.configure'].every((name) => mayCall(person, { name, personal: true }));
  if (isService(person.id) || !mayStart) return;
  const { digest, nextDigest } = await callTodos(task, 'settings', {});
  if (digest.enabled && !nextDigest) await callTodos(task, 'configure', {}, { label: messages(language).title.digest });
}
