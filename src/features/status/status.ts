import type { Db } from '../../core/database/schema.ts';
import { readTrouble } from '../../core/outbox/delivery-trouble.ts';
import { describeTrouble } from '../../core/outbox/describe-trouble.ts';
import { COMMAND_OF } from '../../core/routing/built-in.ts';
import { defineWorkflow } from '../../core/tasks/define-workflow.ts';
import { countOpenTasks } from '../../core/tasks/task-history.ts';
import type { Workflow } from '../../core/types/workflow.ts';
import { VERSION } from '../../core/version.ts';
import { messages, worded } from '../../core/wording/index.ts';
import { callTodos } from '../todos/call.ts';
import { describeDigest } from '../todos/views/describe.ts';

export function status(db: Db): Workflow {
  return defineWorkflow<{ read: unknown }>({
    name: 'status',
    version: 1,
    command: COMMAND_OF.status,
    title: worded((t) => t.task.statusTitle),
    risk: 'read',
    tools: ['todos.settings'],
    start: 'read',
    states: {
      read: {
        label: worded((t) => t.step.read),
        async run(task) {
          const open = await countOpenTasks(db, task.person, task.id);
          const running = messages(task.language).task.statusLine(VERSION, task.person.zone, open);
          const digest = describeDigest(task, await callTodos(task, 'settings', {}));
          const troubles = await readTrouble(
            db,
            task.person.rights?.role === 'admin' ? {} : { person: task.person.id },
          );
          return { done: [running, digest, ...describeTrouble(troubles, task.language)].join('\n') };
        },
      },
    },
  });
}
