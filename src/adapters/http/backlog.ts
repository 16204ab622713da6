import { sql } from 'kysely';
import type { Db } from '../../core/database/schema.ts';
import { IN_TROUBLE } from '../../core/outbox/delivery-trouble.ts';
import { ACTIVE_TASKS } from '../../core/tasks/store/find.ts';
import type { Standing } from '../../core/traces/prometheus.ts';

type Backlog = NonNullable<Standing['backlog']>;

/** Each count is served by a partial index, so it stays quick however long the history. */
export async function readBacklog(db: Db, now: Date): Promise<Backlog | null> {
  const { rows } = await sql<Backlog>`select
    ${ACTIVE_TASKS} as active_tasks,
    (select count(*)::int from asks where status = 'pending' and expires_at is not null) as pending_asks,
    (select count(*)::int from outbox where due_at is not null and lane > '' and sent_version < version) as unsent_messages,
    (select count(distinct seq)::int from outbox where ${IN_TROUBLE} and undelivered_at is not null) as undelivered_messages,
    (select count(*)::int from timers where state = 'pending' and due_at < ${now}::timestamptz - interval '30 s')
      as overdue_timers`.execute(db);
  return rows[0] ?? null;
}
