import { z } from 'zod';
import type { AnswerPart, TaskDetail, TaskPage } from '../../../console/contract.ts';
import type { Scope } from '../../../core/access/scope.ts';
import { storableText } from '../../../core/database/json.ts';
import type { Db } from '../../../core/database/schema.ts';
import { spentOnTask } from '../../../core/models/cost.ts';
import { findTask, type StoredTask } from '../../../core/tasks/store/find.ts';
import { searchTasks } from '../../../core/tasks/store/search.ts';
import type { TaskService } from '../../../core/tasks/task-service.ts';
import type { Identity } from '../../../core/types/request.ts';
import { wordsOf } from '../../../core/types/request.ts';
import { TASK_STATUSES } from '../../../core/types/task.ts';
import type { Part } from '../../../core/types/view.ts';
import { draftOfTask } from '../../../features/drafts/store/find.ts';
import { mapStrings } from '../../../lib/text/map-strings.ts';
import { hideSecrets } from '../../../lib/text/secrets.ts';
import { HttpError } from '../errors.ts';
import { checked, notFound } from './errors.ts';
import { MAX_EVENTS, recordOf } from './history/record.ts';
import { shown, timelineOf } from './history/timeline.ts';
import { type Wording, wordingFor } from './names.ts';

const querySchema = z.object({
  q: z.string().max(200).default('').transform(storableText),
  status: z
    .string()
    .default('')
    .transform((list) => list.split(',').filter(Boolean))
    .pipe(z.array(z.enum(TASK_STATUSES))),
  before: z.guid().nullable().default(null),
});

export async function listTasks(db: Db, scope: Scope, except: string[], query: unknown): Promise<TaskPage> {
  const { q, status, before } = checked(querySchema, query);
  const { tasks, next } = await searchTasks(db, scope, { search: q, statuses: status, before, except });
  const { nameOf, said } = await wordingFor(db, scope.workspace, tasks);
  return {
    tasks: tasks.map((task) => ({
      ...task,
      person: nameOf(task.person),
      words: said(task.words),
      createdAt: task.createdAt.toISOString(),
    })),
    next,
  };
}

export async function readTask(db: Db, task: StoredTask): Promise<TaskDetail> {
  const { id, workspace, request, decision, checkpoint, status } = task;
  const record = await recordOf(db, task);
  const timeline = timelineOf(record);
  const pending = record.asks.find((ask) => ask.status === 'pending');
  const wording = await wordingFor(db, workspace, [task.person, request.body, checkpoint, timeline, pending]);
  const { nameOf, plain, said } = wording;
  const { tokens, dollars } = await spentOnTask(db, workspace, id);
  const helpful = record.feedback.filter(Boolean).length;
  return {
    id,
    status,
    person: nameOf(task.person),
    title: checkpoint?.title ?? null,
    words: said(wordsOf(request)),
    command: request.body.kind === 'command' ? request.body.command : null,
    workflow: decision?.workflow ?? null,
    via: request.origin.via,
    createdAt: task.createdAt.toISOString(),
    ms: checkpoint?.steps.reduce((sum, step) => sum + step.ms, 0) ?? 0,
    input: shown(decision?.input) ?? null,
    answer: checkpoint?.result?.view.parts.flatMap((part) => answerParts(part, wording)) ?? [],
    cause: checkpoint?.cause ? plain(checkpoint.cause) : null,
    question: pending ? { text: plain(pending.question.view.summary), deciders: pending.deciders.map(nameOf) } : null,
    timeline: mapStrings(timeline, (text, key) => (key === 'by' || key === 'name' ? plain(text) : text)),
    cut: record.traces.length > MAX_EVENTS,
    tokens,
    dollars,
    feedback: { helpful, unhelpful: record.feedback.length - helpful },
    draft: await draftOfTask(db, workspace, id),
  };
}

export async function actOnTask(
  tasks: TaskService,
  who: Identity,
  kind: 'cancel' | 'retry',
  taskId: string,
): Promise<void> {
  const outcome = await tasks.act(who, { kind, taskId });
  if (outcome === 'ok') return;
  if (outcome === 'gone') throw new HttpError(409, 'not_started', 'The task has not started. Try again in a moment.');
  if (outcome !== 'already') throw new HttpError(403, outcome, `You may not ${kind} this task.`);
  const why = kind === 'cancel' ? 'The task has already ended.' : 'Only a task that has failed can be retried.';
  throw new HttpError(409, outcome, why);
}

export async function taskOf(db: Db, scope: Scope, param: string): Promise<StoredTask> {
  const id = z.guid().safeParse(param).data;
  const task = id && (await findTask(db, { id, workspace: scope.workspace, person: scope.person ?? undefined }));
  if (!task) throw notFound('task');
  return task;
}

function answerParts(part: Part, { plain }: Wording): AnswerPart[] {
  switch (part.kind) {
    case 'buttons':
    case 'divider':
      return [];
    case 'table':
      return [{ kind: 'table', rows: part.rows.map((row) => row.map(plain)) }];
    case 'item':
      return [
        { kind: 'text', text: plain(part.title) },
        { kind: 'note', text: plain(part.detail) },
      ];
    case 'text':
      return [{ kind: part.strong ? 'strong' : 'text', text: plain(part.text) }];
    case 'code':
    case 'markdown':
      return [{ kind: part.kind, text: hideSecrets(part.text) }];
    default:
      return [{ kind: part.kind, text: plain(part.text) }];
  }
}
