import { type RawBuilder, sql } from 'kysely';
import { changeTimers, type Db, json, type Person, storableText, summariseTasks, transact } from '../../index.ts';
import { inZone, wallClock } from '../../lib/time/due.ts';
import type { Schedule, ScheduleRun } from './schedule.ts';

type Owner = Pick<Person, 'workspace' | 'id' | 'zone'>;

/** `nextAt` is null when it is paused, or has had its last run. */
export type ListedSchedule = Schedule & { nextAt: Date | null };

const timerKey = (id: string): string => `schedule:${id}`;

function withNextRun(db: Db) {
  return db
    .selectFrom('schedules')
    .selectAll()
    .select(
      sql<Date | null>`(
        select due_at from timers where key = 'schedule:' || schedules.id and state = 'pending')`.as('nextAt'),
    );
}

export function schedulesOf(db: Db, owner: Owner): Promise<ListedSchedule[]> {
  return withNextRun(db)
    .where((where) => where.and({ workspace: owner.workspace, person: owner.id }))
    .where('status', '<>', 'removed')
    .orderBy('number')
    .execute();
}

export function findSchedule(db: Db, workspace: string, id: string): Promise<ListedSchedule | undefined> {
  return withNextRun(db)
    .where((where) => where.and({ workspace, id }))
    .executeTakeFirst();
}

/** Adding the same id again changes nothing. */
export function addSchedule(db: Db, given: Omit<Schedule, 'number' | 'status'>, firstAt: Date): Promise<void> {
  return transact(db, async (trx) => {
    const number = nextNumber(given.workspace, given.person);
    const added = await trx
      .insertInto('schedules')
      .values({
        ...given,
        text: storableText(given.text),
        series: json(given.series),
        scopes: given.scopes && json(given.scopes),
        number,
        status: 'active',
      })
      .onConflict((conflict) => conflict.column('id').doNothing())
      .returningAll()
      .executeTakeFirst();
    if (added) await setTimer(trx, added, firstAt);
  });
}

export function stopSchedule(db: Db, id: string, status: 'paused' | 'removed'): Promise<void> {
  return transact(db, async (trx) => {
    await trx.updateTable('schedules').set({ status }).where('id', '=', id).where('status', '<>', 'removed').execute();
    await changeTimers(trx, { cancel: [timerKey(id)] });
  });
}

/** It then runs within the `scopes` of whoever resumed it, as if they had made it. */
export function resumeSchedule(db: Db, id: string, nextAt: Date, scopes: Schedule['scopes']): Promise<void> {
  return transact(db, async (trx) => {
    const resumed = await trx
      .updateTable('schedules')
      .set({ status: 'active', scopes: scopes && json(scopes) })
      .where((where) => where.and({ id, status: 'paused' }))
      .returningAll()
      .executeTakeFirst();
    if (resumed) await setTimer(trx, resumed, nextAt);
  });
}

/** Gives a schedule to another person of its workspace. It then runs as them, on their clock, under a new number. */
export function changeOwner(db: Db, id: string, owner: Owner): Promise<void> {
  return transact(db, async (trx) => {
    const schedule = await trx
      .updateTable('schedules')
      .set({ person: owner.id, number: nextNumber(owner.workspace, owner.id) })
      .where((where) => where.and({ workspace: owner.workspace, id }))
      .where('person', '<>', owner.id)
      .returningAll()
      .executeTakeFirst();
    if (schedule) await moveToZone(trx, schedule, owner.zone);
  });
}

export function followZone(db: Db, owner: Owner): Promise<void> {
  return transact(db, async (trx) => {
    const behind = await trx
      .selectFrom('schedules')
      .selectAll()
      .where((where) => where.and({ workspace: owner.workspace, person: owner.id }))
      .where('status', '<>', 'removed')
      .where(sql<string>`series->>'zone'`, '<>', owner.zone)
      .forUpdate()
      .execute();
    for (const schedule of behind) await moveToZone(trx, schedule, owner.zone);
  });
}

/** The latest due times, newest first. The cause of a failure stays with whoever owned the schedule then. */
export async function runsOf(db: Db, { id, workspace, person }: Schedule, limit: number): Promise<ScheduleRun[]> {
  const { rows } = await sql<{ id: string; dueAt: Date; timer: ScheduleRun['timer'] }>`
    select id, due_at, state as timer from timers
    where key = ${timerKey(id)} and key like 'schedule:%' and state not in ('pending', 'cancelled')
    order by due_at desc limit ${limit}`.execute(db);
  const runs = rows.map(async ({ id: timerId, ...due }) => {
    const [task] = await summariseTasks(db, { workspace, requestKey: `timer:${timerId}` });
    return { ...due, status: task?.status ?? null, cause: task?.person === person ? task.cause : null };
  });
  return Promise.all(runs);
}

/**
 * The pending run of a repeat keeps its local date and time, so a journey neither repeats a day nor drops one. A single
 * run keeps its moment.
 */
async function moveToZone(trx: Db, schedule: Schedule, zone: string): Promise<void> {
  const series = { ...schedule.series, zone };
  await trx
    .updateTable('schedules')
    .set({ series: json(series) })
    .where('id', '=', schedule.id)
    .execute();
  const pending = await trx
    .selectFrom('timers')
    .select('dueAt')
    .where('key', '=', timerKey(schedule.id))
    .where('state', '=', sql.lit('pending' as const))
    .forUpdate()
    .executeTakeFirst();
  if (!pending) return;
  const local = wallClock(pending.dueAt.toISOString(), schedule.series.zone);
  await setTimer(trx, { ...schedule, series }, series.rule ? inZone(local, zone).toJSDate() : pending.dueAt);
}

function setTimer(
  trx: Db,
  { id, workspace, person, text, channel, series, scopes }: Schedule,
  dueAt: Date,
): Promise<void> {
  const repeat = series.rule === null ? null : { ...series, rule: series.rule, leadMinutes: 0 };
  const action = { kind: 'request', schedule: id, text, channel, scopes: scopes ?? undefined } as const;
  return changeTimers(trx, {
    set: [{ key: timerKey(id), workspace, person, dueAt: dueAt.toISOString(), action, repeat }],
  });
}

function nextNumber(workspace: string, person: string): RawBuilder<number> {
  return sql`(select coalesce(max(number), 0) + 1 from schedules where workspace = ${workspace} and person = ${person})`;
}

declare module '../../core/database/schema.ts' {
  interface Schema {
    schedules: Schedule;
  }
}
