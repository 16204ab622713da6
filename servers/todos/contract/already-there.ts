import { mapGivingWay } from '../../../src/lib/async/give-way.ts';
import { hasTime, wallClock } from '../../../src/lib/time/due.ts';
import type { PortableTodo } from './todo.ts';

type Comparable = Pick<PortableTodo, 'title'> &
  Partial<Pick<PortableTodo, 'description' | 'due' | 'recurrence' | 'tags' | 'link'>>;

/**
 * Those of a file's to-dos that the list lacks. Status, priority and reminders do not count, since working on a to-do
 * changes them. Each on the list answers for one row, so a file that has a row twice gives two.
 */
export async function notYetOnList<Todo extends Comparable>(
  todos: Todo[],
  list: Comparable[],
  zone: string,
): Promise<Todo[]> {
  let [missing, unmatched] = [todos, list];
  for (const whenOf of [dueOf, seriesOf]) {
    const keyOf = (todo: Comparable): string => JSON.stringify([wordsOf(todo), whenOf(todo, zone)]);
    const waiting = new Map<string, Comparable[]>();
    await mapGivingWay(unmatched, (todo) => {
      const key = keyOf(todo);
      if (!waiting.get(key)?.push(todo)) waiting.set(key, [todo]);
    });
    if (waiting.size === 0) break;
    const isThere = await mapGivingWay(missing, (todo) => waiting.get(keyOf(todo))?.pop() !== undefined);
    missing = missing.filter((_todo, at) => !isThere[at]);
    unmatched = [...waiting.values()].flat();
  }
  return missing;
}

/** A file does not keep case in tags, or every kind of space. */
function wordsOf({ title, description = '', tags = [], link }: Comparable): string[] {
  return [title, description, link ?? '', ...tags.map((tag) => tag.toLowerCase()).sort()].map((text) =>
    text
      .normalize('NFKC')
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim(),
  );
}

function dueOf({ due, recurrence }: Comparable): unknown {
  return [due && hasTime(due) ? Date.parse(due) : (due ?? null), Boolean(recurrence)];
}

/** A series moves on from the date that the file has. */
function seriesOf(todo: Comparable, zone: string): unknown {
  if (!todo.recurrence || !todo.due) return dueOf(todo);
  const parts = todo.recurrence.split(';').filter((part) => !/^COUNT=|^INTERVAL=1$/.test(part));
  return [parts.sort(), wallClock(todo.due, zone).slice(10)];
}
