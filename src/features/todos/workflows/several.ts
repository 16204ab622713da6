import { defineWorkflow, type Start, type Workflow } from '../../../index.ts';
import { localized } from '../wording/index.ts';

/** Two requests in one message. Each becomes a task of its own, with its own questions, receipt and Undo. */
export const several: Workflow = defineWorkflow<{ requests: Start[] }>({
  name: 'todo.several',
  version: 1,
  title: localized((t) => t.title.several),
  risk: 'write',
  start: 'start',
  label: localized((t) => t.step.understand),
  run(task, { requests }) {
    const own = requests.filter(({ workflow }) =>
      /^todo\.(?:add|done|edit|delete|snooze|skip|pause|resume)$/.test(workflow),
    );
    for (const { workflow, input } of own.slice(0, 2)) task.start(task.person.id, workflow, input);
    return null;
  },
});
