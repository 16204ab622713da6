import { sql } from 'kysely';
import type { Db } from '../../database/schema.ts';
import { IS_RETRACTED } from '../../outbox/store.ts';
import type { Ask } from '../../types/ask.ts';
import type { Identity, Origin, Request } from '../../types/request.ts';
import { isThing, type ListSubject, listSubjectOf, type Start, type Subject, type Thing } from '../../types/subject.ts';
import { hasEnded, TASK_STATUSES } from '../../types/task.ts';
import { type Workflows, workflowsUpTo } from '../../types/workflow.ts';
import { isNoneOf, summariesWhere, type TaskSummary } from './find.ts';

/** How far back a message outside any thread may refer. */
export const RECENT_MS = 3600_000;
const MAX_MESSAGES = 50;

/** What a reply can refer to. */
export interface Topic {
  /** The items of a list that "it" means. */
  subject: ListSubject | null;
  /** What "it" means otherwise. */
  thing?: Thing & { name: string };
  /** Errand has spoken in the thread, but of nothing that words can act on. */
  isAboutOther?: boolean;
  /** A question or approval that waits for this person. */
  ask: Ask | undefined;
  /** The person's task that spoke last, if it has not ended. */
  underWay?: string;
  /** That task only waits for Slack to take a message, so cancelling it undoes it. */
  isSending?: boolean;
  /** What Errand has just offered, in asking which thing was meant. */
  options?: Start[];
}

export const NO_TOPIC: Topic = { subject: null, ask: undefined };

/** What the task in `tasks` says that it is about: by its result, or until it has one, by its latest question. */
const TASK_SUBJECT = sql<Subject | null>`coalesce(tasks.checkpoint#>'{result,about}', (
  select question->'about' from asks where asks.task_id = tasks.id and question->'about' is not null
  order by asks.created_at desc limit 1))`;

/** Small talk, and tasks that nobody asked for. */
function notTopics(workflows: Workflows): string[] {
  return ['reply', ...workflowsUpTo(workflows, 'background')];
}

const OPTIONS = sql<
  Start[] | null
>`case when tasks.decision->>'intent' = 'which' then tasks.decision#>'{input,options}' end`;

/** A change that declares no subject takes no verb, but still stands between "undo" and whatever came before. */
export function undeclared(taskId: string): Thing {
  return { kind: 'task', id: taskId, verbs: {} };
}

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
  const [messages, ask] = await Promise.all([messagesIn(db, who, thread), openAsk(db, who, thread)]);
  const last = messages.find(({ workflow, status }) => workflow !== 'reply' && status !== 'declined');
  const underWay = last?.owner === who.person && !hasEnded(last.status) ? last.taskId : undefined;
  const [latest] = messages;
  // A click replaces the question with its answer.
  const options = (latest && latest.summary === latest.firstSummary && latest.options) || undefined;
  const open = { ask, underWay, isSending: underWay !== undefined && last?.isSending, options };
  for (const { about, taskId, status, owner, risk, title, summary, firstSummary } of messages) {
    if (isThing(about)) return { subject: about.items ?? null, thing: { name: summary, ...about }, ...open };
    if (about) return { subject: about, ...open };
    if (risk !== 'read' && (status === 'done' || status === 'failed')) {
      const name = (owner === who.person && firstSummary) || title;
      return { subject: null, thing: { ...undeclared(taskId), name }, ...open };
    }
  }
  return { subject: null, ...open, isAboutOther: latest !== undefined };
}

/** In a DM people answer the last thing said without opening its thread. Only a single item is ever assumed. */
export async function topicOfDirect(db: Db, request: Request, workflows: Workflows): Promise<Topic> {
  const latest = await db
    .selectFrom('tasks')
    .select(['id', 'request', 'checkpoint', 'touchedAt', OPTIONS.as('options')])
    .where('workspace', '=', request.workspace)
    .where('person', '=', request.person)
    .where('status', 'not in', ['queued', 'running'])
    .where(sql<boolean>`(tasks.decision is not null and ${isNoneOf(notTopics(workflows))} or ${OPTIONS} is not null)`)
    .orderBy('seq', 'desc')
    .limit(1)
    .executeTakeFirst();
  if (!latest?.request.origin.direct) return NO_TOPIC;
  if (Date.parse(request.receivedAt) - latest.touchedAt.getTime() > RECENT_MS) return NO_TOPIC;
  if (latest.options) return { ...NO_TOPIC, options: latest.options };
  const about = listSubjectOf(latest.checkpoint?.result?.about);
  const ask = await db
    .selectFrom('asks')
    .selectAll()
    .where('taskId', '=', latest.id)
    .where('status', '=', 'pending')
    .executeTakeFirst();
  return { subject: about && { list: about.list, numbers: about.numbers.length === 1 ? about.numbers : [] }, ask };
}

/** Errand's messages in the thread that this person may act on, latest first. */
function messagesIn(db: Db, who: Identity, thread: string) {
  const all = db
    .selectFrom('outbox')
    .innerJoin('tasks', 'tasks.id', 'outbox.taskId')
    .select([
      'outbox.seq',
      'tasks.id as taskId',
      'tasks.person as owner',
      'tasks.status',
      // A task may tell somebody else, who learns nothing of its subject by that.
      sql<Subject | null>`coalesce(outbox.about,
        case when outbox.shared or outbox.person = tasks.person then ${TASK_SUBJECT} end)`.as('about'),
      sql<string>`outbox.view->>'summary'`.as('summary'),
      sql<string | null>`tasks.checkpoint#>>'{result,view,summary}'`.as('firstSummary'),
      OPTIONS.as('options'),
      sql<boolean>`tasks.checkpoint#>'{waitingFor,messages}' is not null`.as('isSending'),
      sql<string>`tasks.checkpoint->>'title'`.as('title'),
      sql<string | null>`tasks.decision->>'workflow'`.as('workflow'),
      sql<string | null>`tasks.decision->>'risk'`.as('risk'),
    ])
    .where('outbox.workspace', '=', who.workspace)
    .where(IS_RETRACTED, 'is not', true);
  const posted = all
    .where('outbox.thread', '=', thread)
    .where((where) => where.or([where('outbox.person', '=', who.person), where('outbox.shared', '=', true)]));
  // An ephemeral answer belongs to no thread, but its task does.
  const answered = all.where('tasks.person', '=', who.person).where('tasks.thread', '=', thread);
  return posted.unionAll(answered).orderBy('seq', 'desc').limit(MAX_MESSAGES).execute();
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

/** The person's latest tasks that are at rest, each with what it is about. */
export function recentTopics(
  db: Db,
  { workspace, person }: Identity,
  workflows: Workflows,
  limit: number,
): Promise<(TaskSummary & { about: Subject | null })[]> {
  const statuses = TASK_STATUSES.filter((status) => status !== 'queued' && status !== 'running');
  return summariesWhere(db, { workspace, person, statuses, except: notTopics(workflows), decided: true, limit })
    .select(TASK_SUBJECT.as('about'))
    .execute();
}

/** Where the request came from whose task spoke last in the thread, among the person's that are done or failed. */
export async function lastOriginIn(db: Db, who: Identity, thread: string): Promise<Origin | undefined> {
  const latest = await db
    .selectFrom('outbox')
    .innerJoin('tasks', 'tasks.id', 'outbox.taskId')
    .select(sql<Origin>`tasks.request->'origin'`.as('origin'))
    .where('outbox.thread', '=', thread)
    .where('tasks.workspace', '=', who.workspace)
    .where('tasks.person', '=', who.person)
    .where('tasks.status', 'in', ['done', 'failed'])
    .orderBy('outbox.seq', 'desc')
    .limit(1)
    .executeTakeFirst();
  return latest?.origin;
}
