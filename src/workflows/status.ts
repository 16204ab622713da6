import { countOpenTasks } from '../context/task-history.ts';
import { defineWorkflow } from '../domain/define-workflow.ts';
import type { Workflow } from '../domain/workflow.ts';
import type { Db } from '../infra/database/schema.ts';
import { readTrouble } from '../infra/delivery-trouble.ts';
import { VERSION } from '../infra/version.ts';
import { messages, worded } from '../language/messages/index.ts';
import { COMMAND_OF } from '../language/requests/built-in.ts';
import { callTodos } from '../tools/todos.ts';
import { describeTrouble } from './describe-trouble.ts';
import { describeDigest } from './todo/parts/describe.ts';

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
