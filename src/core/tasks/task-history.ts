import { sql } from 'kysely';
import type { Db } from '../database/schema.ts';
import type { Person } from '../types/person.ts';
import type { TaskStatus } from '../types/task.ts';

export interface TaskSummary {
  title: string;
  summary: string | null;
  status: TaskStatus;
  createdAt: Date;
}

function tasksOf(db: Db, person: Person, except: string) {
  return db
    .selectFrom('tasks')
    .where('workspace', '=', person.workspace)
    .where('person', '=', person.id)
    .where('id', '<>', except);
}

/** The person's latest tasks that showed something, newest first. */
export function recentTasks(db: Db, person: Person, except: string, limit: number): Promise<TaskSummary[]> {
  return tasksOf(db, person, except)
    .select([
      sql<string>`checkpoint->>'title'`.as('title'),
      sql<string | null>`coalesce(checkpoint#>>'{result,view,summary}', checkpoint->>'cause')`.as('summary'),
      'status',
      'createdAt',
    ])
    .where(sql<boolean>`decision->>'workflow' not in ('reply', 'status', 'tasks', 'todo.home', 'todo.rezone')`)
    .orderBy('seq', 'desc')
    .limit(limit)
    .execute();
}

export async function countOpenTasks(db: Db, person: Person, except: string): Promise<number> {
  const { open } = await tasksOf(db, person, except)
    .select(sql<number>`count(*)::int`.as('open'))
    .where('status', 'in', ['queued', 'running', 'waiting'])
    .executeTakeFirstOrThrow();
  return open;
}
