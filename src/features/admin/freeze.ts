import type { Db } from '../../core/database/schema.ts';
import { COMMAND_OF } from '../../core/routing/built-in.ts';
import { defineWorkflow } from '../../core/tasks/define-workflow.ts';
import type { StepContext, Workflow } from '../../core/types/workflow.ts';
import { shorten } from '../../core/wording/format.ts';
import { messages, worded } from '../../core/wording/index.ts';
import { decodeSlackText } from '../todos/language/index.ts';
import { findFreeze, freeze, type Order, unfreeze } from './freeze-store.ts';

const MAX_REASON_LENGTH = 200;
const retry = { attempts: 3 };

/** `/errand freeze REASON`. It asks nothing first: it is for emergencies, and is easily undone. */
export function freezeWorkflow(db: Db): Workflow {
  const title = worded((t) => t.access.freeze.title);
  return defineWorkflow<{ freeze: { text?: string } }>({
    name: 'admin.freeze',
    version: 1,
    command: COMMAND_OF['admin.freeze'],
    title,
    risk: 'write',
    start: 'freeze',
    states: {
      freeze: {
        label: title,
        retry,
        async run(task, { text = '' }) {
          const t = messages(task.language).access.freeze;
          await freeze(db, orderOf(task), shorten(decodeSlackText(text).replace(/\s+/g, ' '), MAX_REASON_LENGTH));
          return { done: `${t.frozen} ${t.howToLift}` };
        },
      },
    },
  });
}

export function unfreezeWorkflow(db: Db): Workflow {
  const title = worded((t) => t.access.freeze.liftTitle);
  return defineWorkflow<{ lift: unknown }>({
    name: 'admin.unfreeze',
    version: 1,
    command: COMMAND_OF['admin.unfreeze'],
    title,
    risk: 'write',
    start: 'lift',
    states: {
      lift: {
        label: title,
        retry,
        async run(task) {
          const t = messages(task.language).access.freeze;
          if (!(await findFreeze(db, task.person.workspace))) return { done: t.notFrozen };
          await unfreeze(db, orderOf(task));
          return { done: t.lifted };
        },
      },
    },
  });
}

function orderOf({ id, person, now }: StepContext): Order {
  return { workspace: person.workspace, person: person.id, taskId: id, at: now };
}
