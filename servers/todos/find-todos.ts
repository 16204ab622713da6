import type { StoredTodo } from './contract/list.ts';
import type { Draft } from './draft.ts';
import { refuse } from './refuse.ts';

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

export async function findRepeating(draft: Draft, numbers: number[]): Promise<StoredTodo[]> {
  const todos = await findOpen(draft, numbers);
  const single = todos.find((todo) => todo.recurrence === null);
  if (single) refuse('not_repeating', `To-do #${single.number} does not repeat.`);
  return todos;
}
