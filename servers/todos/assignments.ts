import { type RawBuilder, sql } from 'kysely';
import { isErased } from '../../src/core/data/erase.ts';
import { json } from '../../src/core/database/json.ts';
import type { TimerChanges } from '../../src/core/timers/store.ts';
import { isService } from '../../src/core/types/service-account.ts';
import { mapGivingWay } from '../../src/lib/async/give-way.ts';
import { newId } from '../../src/lib/ids.ts';
import { deadlineOf, hasTime } from '../../src/lib/time/due.ts';
import type { Access, IsMember } from './access.ts';
import {
  type AssignmentEvent,
  type AssignmentNews,
  type AssignmentState,
  overdueKey,
  overdueTimer,
} from './contract/assignment.ts';
import type { Asked, StoredTodo } from './contract/list.ts';
import type { Draft } from './draft.ts';
import { refuse } from './refuse.ts';

const EVENTS_TOLD = 10;
/** Each is looked up in Slack. */
const MOST_ASSIGNEES = 50;
const STATES: Record<StoredTodo['status'], AssignmentState> = {
  open: 'open',
  done: 'done',
  archived: 'done',
  deleted: 'dropped',
};

interface Row extends Asked {
  holder: string;
  number: number;
  state: AssignmentState;
  due: string | null;
  /** In milliseconds. */
  deadline: number | null;
}

export async function checkAssignees(
  { list, shared }: Access,
  todos: { assignee?: string | null }[],
  isMember: IsMember,
): Promise<void> {
  const people = new Set(todos.flatMap(({ assignee }) => assignee ?? []));
  const why = `Only a channel's to-do has an assignee, who must be a member. One call can name ${MOST_ASSIGNEES}.`;
  if (people.size > (shared ? MOST_ASSIGNEES : 0)) refuse('bad_assignee', why);
  for (const person of people) if (!(await isMember(person, list))) refuse('bad_assignee', why);
}

/** Who asked comes from the offer's rows and never from the caller, who could otherwise have anybody notified. */
export async function askedIn({ db, access }: Draft, offer: string): Promise<Map<string, Asked>> {
  const rows = await db
    .selectFrom('assignments')
    .select(['id', 'asker as by', 'title'])
    .where('offer', '=', offer)
    .where('workspace', '=', access.workspace)
    .where('holder', '=', access.list)
    .where('state', '=', 'offered')
    .execute();
  return new Map(rows.map((asked) => [asked.id, asked]));
}

/** Whoever gives a channel's to-do to somebody else has asked them for it. */
export function withAsker(todo: StoredTodo, before: StoredTodo | undefined, by: string): StoredTodo {
  if ((todo.assignee ?? null) === (before?.assignee ?? null)) return todo;
  const asks = todo.assignee && todo.assignee !== by;
  return { ...todo, asked: asks ? { id: newId(), by, title: todo.title } : undefined };
}

/** The rows and notices that a write calls for. They commit with it, so each notice comes once whoever made the call. */
export async function assignmentChanges(draft: Draft, tool: string): Promise<TimerChanges & { rows: Row[] }> {
  const { workspace, list, shared, caller } = draft.access;
  const { zone } = draft.list;
  const changes: TimerChanges & { rows: Row[] } = { rows: [], set: [], cancel: [] };
  const news = new Map<string, AssignmentNews>();
  const tell = (person: string, event: AssignmentEvent): void => {
    if (person === caller.person) return;
    const theirs = news.get(person) ?? { by: caller.person, channel: shared ? list : null, events: [], more: 0 };
    if (theirs.events.length < EVENTS_TOLD) theirs.events.push(event);
    else theirs.more += 1;
    news.set(person, theirs);
  };
  const rowOf = (asked: Asked, { assignee, number, status, due }: StoredTodo): Row => {
    const deadline = due === null ? null : deadlineOf(due, zone).getTime();
    return { ...asked, holder: assignee ?? list, number, state: STATES[status], due, deadline };
  };

  const followed = draft.changed().filter(({ before, after }) => before?.asked || before?.assignee || after.asked);
  await mapGivingWay(followed, ({ before, after }) => {
    const { asked, due } = after;
    if (before?.asked && before.asked.id !== asked?.id) {
      changes.rows.push({ ...rowOf(before.asked, before), state: 'withdrawn' });
      changes.cancel.push(overdueKey(before.asked.id));
    }
    if (before?.assignee && before.assignee !== after.assignee && before.status === 'open') {
      const { title, assignee } = after;
      for (const person of [before.assignee, before.asked?.by])
        if (person && person !== assignee && !isErased(person))
          tell(person, { what: 'reassigned', title, due, assignee });
    }
    // Or a change would bring back the row that erasure deleted.
    if (!asked || [asked.by, after.assignee ?? list].some(isErased)) return;
    changes.rows.push(rowOf(asked, after));
    const earlier = before?.asked?.id === asked.id ? before : null;
    const what = earlier && whatHappened(earlier, after, tool);
    if (what) tell(asked.by, { what, title: asked.title, due });
    if (!earlier && after.assignee) tell(after.assignee, { what: 'assigned', title: after.title, due });
    if (earlier && !what && earlier.paused === after.paused) return;
    const isRunning = after.status === 'open' && !after.paused;
    const timer = isRunning && overdueTimer({ id: asked.id, workspace, asker: asked.by, due }, zone, draft.now);
    if (timer) changes.set.push(timer);
    else if (earlier) changes.cancel.push(overdueKey(asked.id));
  });

  const dueAt = draft.now.toISOString();
  for (const [to, theirs] of news) {
    const isWatched = !isService(caller.person) && theirs.events.some(({ what }) => what === 'assigned');
    const [person, input] = isWatched ? [caller.person, { ...theirs, to }] : [to, theirs];
    const action = { kind: 'start', workflow: 'todo.news', input, channel: null, bulk: false } as const;
    changes.set.push({ key: `news:${draft.id}:${to}`, workspace, person, dueAt, action, repeat: null });
  }
  return changes;
}

function whatHappened(before: StoredTodo, after: StoredTodo, tool: string): AssignmentEvent['what'] | null {
  const [was, is] = [STATES[before.status], STATES[after.status]];
  if (was !== is) return is === 'open' ? 'reopened' : was !== 'open' ? null : is === 'done' ? 'done' : 'dropped';
  const moment = ({ due }: StoredTodo): unknown => (due && hasTime(due) ? Date.parse(due) : due);
  if (is !== 'open' || moment(before) === moment(after)) return null;
  return tool === 'complete' ? 'doneOnce' : 'moved';
}

/** A further common table expression, or nothing. Tidying away what was done long ago brings back no row. */
export function assignmentsSql({ access, now }: Draft, rows: Row[]): RawBuilder<unknown> {
  if (rows.length === 0) return sql``;
  return sql`, saved_assignments as (
    insert into assignments as a (id, workspace, asker, holder, channel, number, title, state, due, deadline, updated_at)
    select id, ${access.workspace}, "by", holder, ${access.shared ? access.list : null}, number, title, state, due,
      to_timestamp(deadline / 1000), ${now}
    from jsonb_to_recordset(${json(rows)})
      as t(id text, "by" text, holder text, number integer, title text, state text, due text, deadline float8)
    where state = 'open' or exists (select from assignments kept where kept.id = t.id)
    on conflict (id) do update set
      number = excluded.number, due = excluded.due, deadline = excluded.deadline,
      state = case when a.state = 'done' and excluded.state = 'dropped' then a.state else excluded.state end,
      nudges = case when a.due is distinct from excluded.due then 0 else a.nudges end,
      updated_at = case when a.state in (excluded.state, 'done') then a.updated_at else excluded.updated_at end
  )`;
}
