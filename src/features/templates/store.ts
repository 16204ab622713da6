import {
  type Db,
  findTask,
  json,
  type Person,
  type Reader,
  storableText,
  type TaskRecord,
  workflowsUpTo,
} from '../../index.ts';
import type { Template } from './template.ts';

export type PastTask = Pick<TaskRecord, 'id' | 'request' | 'decision' | 'status' | 'checkpoint' | 'workflowVersion'>;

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
export function latestTask(
  db: Db,
  { person, workflows }: Reader,
  thread: string | null,
): Promise<PastTask | undefined> {
  return findTask(db, {
    workspace: person.workspace,
    person: person.id,
    bodyKinds: ['text', 'command', 'edit'],
    except: workflowsUpTo(workflows, 'setup'),
    decided: true,
    ...(thread === null ? { byHand: true } : { talkedIn: thread }),
  });
}

declare module '../../core/database/schema.ts' {
  interface Schema {
    /** `key` is the name, whatever its case and spacing. */
    templates: Template & { key: string };
  }
}
