import {
  type Db,
  DOT,
  defineFeature,
  defineWorkflow,
  describeTrouble,
  OPEN_STATUSES,
  type Part,
  readTrouble,
  type StepContext,
  shorten,
  summariseTasks,
  type TaskFilter,
  type TaskSummary,
  VERSION,
  type Workflow,
  when,
  withDefaults,
  workflowsUpTo,
} from '../../index.ts';
import { callTodos } from '../todos/call.ts';
import { describeDigest } from '../todos/views/describe.ts';
import { localized, messages, wording } from './wording.ts';

function statusWorkflow(db: Db): Workflow {
  return defineWorkflow<unknown>({
    name: 'status',
    version: 1,
    command: 'status',
    title: localized((t) => t.task.statusTitle),
    risk: 'read',
    tools: ['todos.settings'],
    start: 'read',
    label: localized((t) => t.step.read),
    async run(task) {
      const open = (await otherTasks(db, task, { statuses: OPEN_STATUSES })).length;
      const running = messages(task.language).task.statusLine(VERSION, task.person.zone, open);
      const digest = describeDigest(task, await callTodos(task, 'settings', {}));
      const troubles = await readTrouble(db, task.person.rights?.role === 'admin' ? {} : { person: task.person.id });
      return [running, digest, ...describeTrouble(troubles, task.language)].join('\n');
    },
  });
}

const SHOWN = 10;

function tasksWorkflow(db: Db): Workflow {
  return defineWorkflow<unknown>({
    name: 'tasks',
    version: 1,
    command: 'tasks',
    title: localized((t) => t.task.recent),
    risk: 'read',
    start: 'read',
    label: localized((t) => t.step.read),
    async run(task) {
      const t = messages(task.language).task;
      const recent = await otherTasks(db, task, {
        except: workflowsUpTo(task.workflows, 'aside'),
        decided: true,
        limit: SHOWN,
      });
      if (recent.length === 0) return t.none;
      const items = recent.map(({ title, summary, cause, status, createdAt }): Part => {
        const facts = [t.status[status], when(task, createdAt.toISOString()), shorten(summary ?? cause ?? '', 200)];
        return { kind: 'item', title: title ?? t.untitled, detail: facts.filter(Boolean).join(DOT) };
      });
      return { view: { summary: t.recent, parts: [{ kind: 'heading', text: t.recent }, ...items] } };
    },
  });
}

async function otherTasks(db: Db, { id, person }: StepContext, filter: TaskFilter): Promise<TaskSummary[]> {
  const found = await summariseTasks(db, { workspace: person.workspace, person: person.id, ...filter });
  return found.filter((other) => other.id !== id);
}

export const statusFeature = defineFeature({
  name: 'status',
  uses: ['todos'],
  wording,
  setUp: ({ db, words }) => ({
    workflows: withDefaults({ significance: 'aside' }, [statusWorkflow(db), tasksWorkflow(db)]),
    helpTopic: 'account',
    help: (language) => [words(language).help],
  }),
});
