import type { StoredTodo } from '../../../../servers/todos/contract/list.ts';
import {
  defineWorkflow,
  type Part,
  type Reader,
  type Result,
  runButton,
  type StepContext,
  type Workflow,
  when,
} from '../../../index.ts';
import { callTodos } from '../call.ts';
import { doneButton, fullItem } from '../views/describe.ts';
import { localized, messages } from '../wording/index.ts';

export const remind: Workflow = defineWorkflow<{ list: string | null; number: number }>({
  name: 'todo.remind',
  version: 1,
  title: localized((t) => t.title.remind),
  audience: 'origin',
  risk: 'write',
  tools: ['todos.list', 'todos.catch_up'],
  start: 'send',
  label: localized((t) => t.step.send),
  retry: { attempts: 5 },
  async run(task, { list, number }) {
    const [found] = (await callTodos(task, 'list', { list, filter: { numbers: [number] } })).todos;
    if (found?.status !== 'open' || found.paused) return null;
    const caughtUp = found.recurrence ? (await callTodos(task, 'catch_up', { list, number })).todos[0] : undefined;
    return reminder(task, list, caughtUp ?? found);
  },
});

function reminder(task: StepContext, list: string | null, todo: StoredTodo): Result {
  const t = messages(task.language);
  const { timer } = task.origin;
  const target = { list, numbers: [todo.number] };
  const buttons = [
    { ...doneButton(task, list, todo), style: 'primary' as const },
    runButton(t.button.snoozeMinutes, 'todo.snooze', { ...target, minutes: 20 }),
    runButton(t.button.snoozeHour, 'todo.snooze', { ...target, minutes: 60 }),
    runButton(t.button.snoozeTomorrow, 'todo.snooze', { ...target, tomorrow: true }),
    ...(list && todo.recurrence ? [runButton(t.button.stop, 'todo.delete', { ...target, scope: 'all' })] : []),
  ];
  // This is the reminder, so when it comes and whom it notifies are not worth a mention.
  const { remindAt: _thisOne, snoozedUntil: _over, notify: _pinged, ...shown } = todo;
  // A reminder at the due time itself is a moment after it, which is not yet "overdue".
  const onTime: Reader = { ...task, now: timer && !timer.late ? new Date(timer.dueAt) : task.now };
  const assignee = todo.assignee ? [`<@${todo.assignee}>`] : [];
  const parts: Part[] = [
    { kind: 'text', text: `⏰ ${t.title.remind}`, notify: list ? [...new Set([...todo.notify, ...assignee])] : [] },
    fullItem(onTime, shown),
    ...(timer?.late ? [{ kind: 'note' as const, text: t.digest.late(when(task, timer.dueAt)) }] : []),
    { kind: 'buttons', buttons },
  ];
  return { view: { summary: `${t.title.remind}: ${todo.title}`, parts }, about: target, shared: list !== null };
}
