import type { Db } from '../../core/database/schema.ts';
import { COMMAND_OF } from '../../core/routing/built-in.ts';
import { defineWorkflow } from '../../core/tasks/define-workflow.ts';
import { recentTasks } from '../../core/tasks/task-history.ts';
import type { Part } from '../../core/types/view.ts';
import type { Workflow } from '../../core/types/workflow.ts';
import { shorten } from '../../core/wording/format.ts';
import { messages, worded } from '../../core/wording/index.ts';
import { DOT, when } from '../../core/wording/view-parts.ts';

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
