import { sql } from 'kysely';
import { mapGivingWay } from '../../src/lib/async/give-way.ts';
import { askedIn, withAsker } from './assignments.ts';
import { assignmentId } from './contract/assignment.ts';
import type { Asked, StoredTodo } from './contract/list.ts';
import type { NewTodo, TodoArguments, TodoChange, TodoEdit } from './contract/tools.ts';
import type { Draft } from './draft.ts';
import { withFields } from './fields.ts';
import { refuse } from './refuse.ts';
import { momentOf } from './reminder.ts';
import { caughtUp, movedOn, occurrenceOf, resumed } from './series.ts';

export const BLANK: Omit<StoredTodo, 'author'> = {
  number: 0,
  title: '',
  description: '',
  priority: 'medium',
  due: null,
  recurrence: null,
  remindAtDue: false,
  tags: [],
  link: null,
  notify: [],
  alsoArchive: false,
  status: 'open',
  seriesStart: null,
  paused: false,
  remindAt: null,
  snoozedUntil: null,
  createdAt: '',
  completedAt: null,
  revision: 0,
};

export async function add(draft: Draft, { todos, offer }: TodoArguments<'add'>): Promise<TodoChange> {
  if (!offer) return draft.report(await mapGivingWay(todos, (todo) => addOne(draft, todo)));
  const asked = await askedIn(draft, offer);
  return draft.report(
    await mapGivingWay([...todos.entries()], ([index, todo]) =>
      addOne(draft, todo, asked.get(assignmentId(offer, index))),
    ),
  );
}

function addOne(draft: Draft, { status = 'open', ...fields }: NewTodo, asked?: Asked): StoredTodo {
  const { person, zone } = draft.access.caller;
  const todo = withFields({ ...BLANK, author: person }, fields, { list: draft.list.zone, caller: zone });
  if (status !== 'open') return draft.create({ ...finished(todo, draft.now), status });
  return draft.create(todo, asked ?? withAsker(todo, undefined, person).asked);
}

export async function edit(draft: Draft, { edits, scope }: TodoArguments<'edit'>): Promise<TodoChange> {
  const fieldsByNumber = new Map<number, Omit<TodoEdit, 'number'>>();
  for (const { number, ...fields } of edits) fieldsByNumber.set(number, { ...fieldsByNumber.get(number), ...fields });
  const zones = { list: draft.list.zone, caller: draft.access.caller.zone };
  const { person } = draft.access.caller;
  const todos = await findOpen(draft, [...fieldsByNumber.keys()]);
  const edited = await mapGivingWay(todos, (todo) => {
    const { recurrence = todo.recurrence, ...fields } = fieldsByNumber.get(todo.number) ?? {};
    // A new rule can only be meant for the series.
    if (scope === 'all' || todo.recurrence === null || recurrence !== todo.recurrence) {
      return draft.change(withAsker(withFields(todo, { ...fields, recurrence }, zones), todo, person));
    }
    const single = withAsker(withFields(occurrenceOf(todo), fields, zones), todo, person);
    const rest = movedOn(todo, zones.list, draft.now);
    if (!rest) return draft.change({ ...single, fromSeries: undefined });
    draft.change(rest);
    return draft.create(single, single.asked === todo.asked ? undefined : single.asked);
  });
  return draft.report(edited);
}

export async function complete(draft: Draft, { numbers }: TodoArguments<'complete'>): Promise<TodoChange> {
  const completed = await mapGivingWay(await findOpen(draft, numbers), (todo) => {
    const rest = movedOn(todo, draft.list.zone, draft.now);
    const changed = draft.change(rest ?? finished(todo, draft.now));
    if (rest) draft.create(finished(occurrenceOf(todo), draft.now));
    return changed;
  });
  return draft.report(completed);
}

export async function skip(draft: Draft, { numbers }: TodoArguments<'skip'>): Promise<TodoChange> {
  const todos = await findOpen(draft, numbers);
  const single = todos.find((todo) => todo.recurrence === null && todo.fromSeries === undefined);
  if (single) refuse('not_repeating', `To-do #${single.number} does not repeat.`);
  // With no occurrence to move on to, it leaves the list. It was not done, so no report may count it.
  const dropped = (todo: StoredTodo): StoredTodo => ({ ...todo, status: 'deleted', skipped: true, snoozedUntil: null });
  return draft.report(
    await mapGivingWay(todos, (todo) => draft.change(movedOn(todo, draft.list.zone, draft.now) ?? dropped(todo))),
  );
}

export async function snooze(draft: Draft, { numbers, until }: TodoArguments<'snooze'>): Promise<TodoChange> {
  const todos = await findOpen(draft, numbers);
  const paused = todos.find((todo) => todo.paused);
  if (paused) refuse('not_open', `To-do #${paused.number} is paused. Resume it to be reminded.`);
  const snoozedUntil = momentOf(until, draft.access.caller.zone);
  if (new Date(snoozedUntil) <= draft.now) refuse('past', 'That time has passed. Snooze until a later one.');
  return draft.report(await mapGivingWay(todos, (todo) => draft.change({ ...todo, snoozedUntil })));
}

export async function pause(draft: Draft, { numbers, paused }: TodoArguments<'pause'>): Promise<TodoChange> {
  const changed = await mapGivingWay(await findRepeating(draft, numbers), (todo) =>
    draft.change(paused ? { ...todo, paused, snoozedUntil: null } : resumed(todo, draft.list.zone, draft.now)),
  );
  return draft.report(changed);
}

export async function catchUp(draft: Draft, { number }: TodoArguments<'catch_up'>): Promise<TodoChange> {
  const current = (await findOpen(draft, [number])).map((todo) => {
    const later = caughtUp(todo, draft.list.zone, draft.now);
    return later ? draft.putKeepingTimers(later) : todo;
  });
  return draft.report(current);
}

export async function archive(draft: Draft): Promise<TodoChange> {
  const todos = await draft.load(sql`status = 'done'`);
  return draft.report(await mapGivingWay(todos, (todo) => draft.change({ ...todo, status: 'archived' })));
}

export async function remove(draft: Draft, { numbers, confirm }: TodoArguments<'delete'>): Promise<TodoChange> {
  if (confirm !== true) refuse('not_confirmed', 'Deleting needs a confirmation, so nothing was deleted.');
  const todos = await findTodos(draft, numbers);
  return draft.report(
    await mapGivingWay(todos, (todo) => draft.change({ ...todo, status: 'deleted', snoozedUntil: null })),
  );
}

function finished(todo: StoredTodo, now: Date): StoredTodo {
  return { ...todo, status: 'done', completedAt: now.toISOString(), paused: false, snoozedUntil: null };
}

/** Each of these once, in the order given; one wrong number refuses the whole call. */
export async function findTodos(draft: Draft, numbers: number[]): Promise<StoredTodo[]> {
  await draft.loadNumbers(numbers);
  return [...new Set(numbers)].map((number) => {
    const todo = draft.get(number);
    if (!todo || todo.status === 'deleted') refuse('not_found', `There is no to-do #${number} on this list.`);
    return todo;
  });
}

export async function findOpen(draft: Draft, numbers: number[]): Promise<StoredTodo[]> {
  const todos = await findTodos(draft, numbers);
  const finished = todos.find((todo) => todo.status !== 'open');
  if (finished) refuse('not_open', `To-do #${finished.number} is already ${finished.status}.`);
  return todos;
}

async function findRepeating(draft: Draft, numbers: number[]): Promise<StoredTodo[]> {
  const todos = await findOpen(draft, numbers);
  const single = todos.find((todo) => todo.recurrence === null);
  if (single) refuse('not_repeating', `To-do #${single.number} does not repeat.`);
  return todos;
}
