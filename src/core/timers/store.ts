import { type RawBuilder, sql } from 'kysely';
import { json } from '../database/json.ts';
import type { Db } from '../database/schema.ts';
import type { NewTimer } from '../types/timer.ts';

export interface TimerChanges {
  set: NewTimer[];
  /** Keys to cancel; none of them may be in `set`. */
  cancel: string[];
}

/** Two common table expressions, so that timers change in the same statement as what they are for. */
export function timerChangesSql({ set, cancel }: TimerChanges): RawBuilder<unknown> {
  // Key by key: for a whole array, a kept plan may read every pending timer instead.
  // The `|| ''` below keeps it from the same index.
  const isAmong = sql`id = any(array(
    select (select id from timers where state = 'pending' and key = wanted) from unnest(${cancel}::text[]) as wanted))`;
  return sql`
    cancelled_timers as (
      update timers set state = 'cancelled' where state || '' = 'pending' and ${isAmong}
    ), set_timers as (
      insert into timers (key, workspace, person, due_at, action, repeat)
      select * from jsonb_to_recordset(${json(set)})
        as t(key text, workspace text, person text, "dueAt" timestamptz, action jsonb, repeat jsonb)
      on conflict (key) where state = 'pending' and key is not null do update
        set person = excluded.person, due_at = excluded.due_at, action = excluded.action, repeat = excluded.repeat
    )`;
}

export async function changeTimers(db: Db, changes: Partial<TimerChanges>): Promise<void> {
  await sql`with ${timerChangesSql({ set: [], cancel: [], ...changes })} select 1`.execute(db);
}
