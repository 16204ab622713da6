import { defineWorkflow, Refusal, receiptOnDelivery, type Sent, textView, type Workflow } from '../../../index.ts';
import { inZone } from '../../../lib/time/due.ts';
import { everyTodo } from '../portable.ts';
import { localized, messages } from '../wording/index.ts';

export const exportList: Workflow = defineWorkflow<{ write: { format: 'csv' | 'ics' }; send: Sent }>({
  name: 'todo.export',
  version: 1,
  title: localized((t) => t.title.export),
  risk: 'read',
  tools: ['todos.list'],
  start: 'write',
  states: {
    write: {
      label: localized((t) => t.title.export),
      retry: { attempts: 3 },
      async run(task, { format }) {
        const t = messages(task.language);
        const { zone } = task.person;
        const todos = await everyTodo(task);
        if (todos.length === 0) throw new Refusal(t.problem.nothingToExport);
        const { writeTodoCalendar, writeTodoCsv } = await import('../files/index.ts');
        const file = await (format === 'ics' ? writeTodoCalendar(todos, zone, task.now) : writeTodoCsv(todos, zone));
        // After an uncertain upload the outbox looks for this name, so no two exports share one.
        const name = `todos-${inZone(task.now.toISOString(), zone).toFormat('yyyy-MM-dd')}-${task.id.slice(-4)}.${format}`;
        const message = task.post(textView(name), { name, base64: file.toString('base64') });
        const hasTasks =
          format === 'ics' && todos.some(({ due, status, paused }) => due === null || paused || status !== 'open');
        const notes = hasTasks ? [t.receipt.exportedTasks] : [];
        // A program fetches the file from the API, whatever Slack makes of it.
        if (task.origin.via === 'api')
          return { done: [t.operations.delivery.fileForProgram(name), ...notes].join('\n') };
        return { next: 'send', data: { message, receipt: [t.receipt.exported(todos.length), ...notes].join('\n') } };
      },
    },
    send: receiptOnDelivery,
  },
});
