import { sql } from 'kysely';
import { json, storableText } from '../../core/database/json.ts';
import type { Db } from '../../core/database/schema.ts';
import type { Person } from '../../core/types/person.ts';
import type { Task } from '../../core/types/task.ts';
import type { Template } from './template.ts';

export type PastTask = Pick<Task, 'id' | 'request' | 'decision' | 'status' | 'checkpoint' | 'workflowVersion'>;

/** Tasks that are talk about other tasks, and never what "this" means. */
const ASIDES = /^(reply|status|tasks|templates?|schedules?)(\.|$)/.source;

function keyOf(name: string): string {
  return storableText(name).normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
}

function ownedBy(db: Db, { workspace, id }: Person) {
  return db
    .selectFrom('templates')
    .selectAll()
    .where((where) => where.and({ workspace, person: id }));
}

export function templatesOf(db: Db, person: Person): Promise<Template[]> {
  return ownedBy(db, person).orderBy('key').execute();
}

export function findTemplate(db: Db, person: Person, name: string): Promise<Template | undefined> {
  return ownedBy(db, person).where('key', '=', keyOf(name)).executeTakeFirst();
}

/** It takes the place of one with the same name. */
export async function saveTemplate(db: Db, template: Template): Promise<void> {
  const { name, recipe, parameters } = template;
  const row = { ...template, name: storableText(name), recipe: json(recipe), parameters: json(parameters) };
  await db
    .insertInto('templates')
    .values({ ...row, key: keyOf(name) })
    .onConflict((conflict) => conflict.columns(['workspace', 'person', 'key']).doUpdateSet(row))
    .execute();
}

export async function deleteTemplate(db: Db, person: Person, id: string): Promise<void> {
  await db
    .deleteFrom('templates')
    .where((where) => where.and({ workspace: person.workspace, person: person.id, id }))
    .execute();
}

/** The person's latest task that was asked for in words: of one thread, or with null of any. */
export function latestTask(db: Db, person: Person, thread: string | null): Promise<PastTask | undefined> {
  const asked = db
    .selectFrom('tasks')
    .select(['id', 'request', 'decision', 'status', 'checkpoint', 'workflowVersion'])
    .where((where) => where.and({ workspace: person.workspace, person: person.id }))
    .where(sql<boolean>`request#>>'{body,kind}' in ('text', 'command', 'edit') and decision->>'workflow' !~ ${ASIDES}`)
    .orderBy('seq', 'desc')
    .limit(1);
  if (thread === null) return asked.where(sql<boolean>`request#>>'{origin,via}' <> 'timer'`).executeTakeFirst();
  // A command has no message of its own, so its thread is that of its card.
  const answered = db.selectFrom('outbox').select('taskId').where('thread', '=', thread);
  return asked
    .where((where) => where.or([where('thread', '=', thread), where('id', 'in', answered)]))
    .executeTakeFirst();
}
