import {
  type Db,
  defineHook,
  defineWorkflow,
  type Hook,
  type Services,
  type StepContext,
  shorten,
  type Workflow,
} from '../../index.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import { findFreeze, freeze, type Order, unfreeze } from './freeze-store.ts';
import { localized, messages } from './wording.ts';

const MAX_REASON_LENGTH = 200;
const retry = { attempts: 3 };

/** `/errand freeze REASON`. It asks nothing first: it is for emergencies, and is easily undone. */
export function freezeWorkflow(db: Db): Workflow {
  const title = localized((t) => t.access.freeze.title);
  return defineWorkflow<{ text?: string }>({
    name: 'admin.freeze',
    version: 1,
    command: 'freeze',
    title,
    risk: 'write',
    start: 'freeze',
    label: title,
    retry,
    async run(task, { text = '' }) {
      const t = messages(task.language).access.freeze;
      await freeze(db, orderOf(task), shorten(decodeSlackText(text).replace(/\s+/g, ' '), MAX_REASON_LENGTH));
      return `${t.frozen} ${t.howToLift}`;
    },
  });
}

export function unfreezeWorkflow(db: Db): Workflow {
  const title = localized((t) => t.access.freeze.liftTitle);
  return defineWorkflow<unknown>({
    name: 'admin.unfreeze',
    version: 1,
    command: 'unfreeze',
    title,
    risk: 'write',
    start: 'lift',
    label: title,
    retry,
    async run(task) {
      const t = messages(task.language).access.freeze;
      if (!(await findFreeze(db, task.person.workspace))) return t.notFrozen;
      await unfreeze(db, orderOf(task));
      return t.lifted;
    },
  });
}

function orderOf({ id, person, now }: StepContext): Order {
  return { workspace: person.workspace, person: person.id, taskId: id, at: now };
}

/** It comes after the approval, which therefore still holds at Retry. Every replica reads the same row. */
export function freezeHook({ db, host }: Pick<Services, 'db' | 'host'>): Hook {
  return defineHook({
    name: 'freeze',
    tier: 'system',
    on: 'beforeWrite',
    when: ({ tool, risk, internal, duringFreeze }) =>
      !internal && !duringFreeze && risk !== 'read' && !host.known(tool)?.bookkeeping,
    async run({ tool }, { person, language }) {
      const freeze = await findFreeze(db, person.workspace);
      return freeze && { hold: messages(language).access.freeze.stopped(tool, `<@${freeze.person}>`, freeze.reason) };
    },
  });
}
