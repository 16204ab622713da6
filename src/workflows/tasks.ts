import { recentTasks } from '../context/task-history.ts';
import { defineWorkflow } from '../domain/define-workflow.ts';
import type { Part } from '../domain/view.ts';
import type { Workflow } from '../domain/workflow.ts';
import type { Db } from '../infra/database/schema.ts';
import { shorten } from '../language/messages/format.ts';
import { messages, worded } from '../language/messages/index.ts';
import { COMMAND_OF } from '../language/requests/built-in.ts';
import { DOT, when } from './view-parts.ts';

const SHOWN = 10;

export function tasks(db: Db): Workflow {
  return defineWorkflow<{ read: unknown }>({
    name: 'tasks',
    version: 1,
    command: COMMAND_OF.tasks,
    title: worded((t) => t.task.recent),
    risk: 'read',
    start: 'read',
    states: {
      read: {
        label: worded((t) => t.step.read),
        async run(task) {
          const t = messages(task.language).task;
          const recent = await recentTasks(db, task.person, task.id, SHOWN);
          if (recent.length === 0) return { done: t.none };
          const items = recent.map(({ title, summary, status, createdAt }): Part => {
            const facts = [t.status[status], when(task, createdAt.toISOString()), shorten(summary ?? '', 200)];
            return { kind: 'item', title, detail: facts.filter(Boolean).join(DOT) };
          });
          return { done: { view: { summary: t.recent, parts: [{ kind: 'heading', text: t.recent }, ...items] } } };
        },
      },
    },
  });
}
