import { sql } from 'kysely';
import type { Ask } from '../domain/ask.ts';
import type { Subject } from '../domain/chat.ts';
import type { Identity, Request } from '../domain/request.ts';
import type { Db } from '../infra/database/schema.ts';

/** How far back a message outside any thread may refer. */
const RECENT_MS = 3600_000;

/** What a reply can refer to. */
export interface Topic {
  /** What "it" means. */
  subject: Subject | null;
  /** A question or approval that waits for this person. */
  ask: Ask | undefined;
}

export const NO_TOPIC: Topic = { subject: null, ask: undefined };

/** Whether the person has asked Errand for something in this thread. Anyone else's talk is never stored. */
export async function isRequesterIn(db: Db, { workspace, person }: Identity, thread: string): Promise<boolean> {
  const mine = { workspace, person, thread };
  const asked = db
    .selectFrom('tasks')
    .select('person')
    .where((where) => where.and(mine));
  const answered = db
    .selectFrom('outbox')
    .select('person')
    .where((where) => where.and(mine));
  return (await asked.unionAll(answered).limit(1).execute()).length > 0;
}

export async function topicOfThread(db: Db, who: Identity, thread: string): Promise<Topic> {
  const [subject, ask] = await Promise.all([subjectOf(db, who, thread), openAsk(db, who, thread)]);
  return { subject, ask };
}

/** In a DM people answer the last thing said without opening its thread. Only a single to-do is ever assumed. */
export async function topicOfDirect(db: Db, request: Request): Promise<Topic> {
  const latest = await db
    .selectFrom('tasks')
    .select(['id', 'request', 'decision', 'checkpoint', 'touchedAt'])
    .where('workspace', '=', request.workspace)
    .where('person', '=', request.person)
    .where('status', 'not in', ['queued', 'running'])
    .where(sql<boolean>`decision->>'workflow' not in ('reply', 'todo.home', 'todo.rezone')`)
    .orderBy('seq', 'desc')
    .limit(1)
    .executeTakeFirst();
  if (!latest?.request.origin.direct) return NO_TOPIC;
  if (Date.parse(request.receivedAt) - latest.touchedAt.getTime() > RECENT_MS) return NO_TOPIC;
  const about = latest.checkpoint?.result?.about;
  const ask = await db
    .selectFrom('asks')
    .selectAll()
    .where('taskId', '=', latest.id)
    .where('status', '=', 'pending')
    .executeTakeFirst();
  if (!about) return { subject: null, ask };
  // Outside a thread, a second "undo" goes one change further back.
  const change = latest.decision?.workflow === 'todo.undo' ? undefined : about.change;
  return { subject: { list: about.list, numbers: about.numbers.length === 1 ? about.numbers : [], change }, ask };
}

/** The to-dos of Errand's latest message in the thread that this person may act on. */
async function subjectOf(db: Db, who: Identity, thread: string): Promise<Subject | null> {
  const about = db
    .selectFrom('outbox')
    .select(['outbox.about', 'outbox.seq'])
    .where('outbox.workspace', '=', who.workspace)
    .where('outbox.about', 'is not', null);
  const posted = about
    .where('outbox.thread', '=', thread)
    .where((where) => where.or([where('outbox.person', '=', who.person), where('outbox.shared', '=', true)]));
  // An ephemeral answer belongs to no thread, but its task does.
  const answered = about
    .innerJoin('tasks', 'tasks.id', 'outbox.taskId')
    .where('tasks.workspace', '=', who.workspace)
    .where('tasks.person', '=', who.person)
    .where('tasks.thread', '=', thread);
  const row = await posted.unionAll(answered).orderBy('seq', 'desc').limit(1).executeTakeFirst();
  return row?.about ?? null;
}

function openAsk(db: Db, who: Identity, thread: string): Promise<Ask | undefined> {
  return db
    .selectFrom('outbox')
    .innerJoin('asks', 'asks.taskId', 'outbox.taskId')
    .selectAll('asks')
    .where('outbox.thread', '=', thread)
    .where('outbox.workspace', '=', who.workspace)
    .where('outbox.person', '=', who.person)
    .where('asks.status', '=', 'pending')
    .orderBy('asks.createdAt', 'desc')
    .limit(1)
    .executeTakeFirst();
}
