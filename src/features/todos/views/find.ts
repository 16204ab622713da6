import type { StoredTodo } from '../../../../servers/todos/contract/list.ts';
import { MAX_TODOS_PER_CALL, type TodoQuery } from '../../../../servers/todos/contract/tools.ts';
import { Refusal, type StepContext, shorten, textView } from '../../../index.ts';
import { callTodos } from '../call.ts';
import type { Selection, SeriesScope } from '../language/reading.ts';
import { messages } from '../wording/index.ts';
import { item, totalOf } from './describe.ts';

const MAX_CHOICES = 5;
const MAX_NUMBER = 2_000_000_000;

/** Which to-dos a request is about: a selection from a person's words, or numbers from a button. */
export interface Target {
  list: string | null;
  selection?: Selection;
  numbers?: number[];
}

/** What later steps need to know of a to-do. A bulk change keeps thousands of these in its checkpoint. */
export type Found = Pick<
  StoredTodo,
  'number' | 'title' | 'due' | 'recurrence' | 'tags' | 'priority' | 'paused' | 'status' | 'fromSeries'
>;

export function numbersOf(todos: { number: number }[]): number[] {
  return todos.map(({ number }) => number);
}

/** At least one to-do, or a refusal that says why there is none. Asks when a name fits several. */
export async function findTodos(task: StepContext, { list, selection, numbers }: Target): Promise<Found[]> {
  const wanted: Selection = numbers ? { kind: 'numbers', numbers } : (selection ?? { kind: 'context' });
  return (await select(task, list, wanted)).map(toFound);
}

function toFound({ number, title, due, recurrence, tags, priority, paused, status, fromSeries }: StoredTodo): Found {
  return { number, title, due, recurrence, tags, priority, paused, status, fromSeries };
}

/** For words about the repeat: an occurrence that was changed by itself stands for its series, while that goes on. */
export async function seriesBehind(task: StepContext, list: string | null, todos: Found[]): Promise<Found[]> {
  const numbers = todos.flatMap(({ recurrence, fromSeries }) => (recurrence ? [] : (fromSeries ?? [])));
  if (numbers.length === 0) return todos;
  const live = (await all(task, list, { numbers })).filter(({ status, recurrence }) => status === 'open' && recurrence);
  const series = new Map(live.map((todo) => [todo.number, toFound(todo)]));
  return distinct(todos.map((todo) => (todo.recurrence ? todo : (series.get(todo.fromSeries ?? 0) ?? todo))));
}

/** Occurrences that were changed by themselves. While they are open, "it" means them, whatever is done to their series. */
export function openOccurrences(todos: Found[]): number[] | undefined {
  const areAll = todos.every(({ status, recurrence, fromSeries }) => status === 'open' && !recurrence && fromSeries);
  return areAll ? numbersOf(todos) : undefined;
}

/** For "all of them": the series, and those of its occurrences among `todos` that are still open. */
export function withOccurrences(series: Found[], todos: Found[]): Found[] {
  return distinct([...series, ...todos.filter(({ status }) => status === 'open')]);
}

function distinct(todos: Found[]): Found[] {
  return [...new Map(todos.map((todo) => [todo.number, todo])).values()];
}

async function select(task: StepContext, list: string | null, selection: Selection): Promise<StoredTodo[]> {
  const { problem } = messages(task.language);
  switch (selection.kind) {
    case 'context':
      throw new Refusal(problem.whichOne);
    case 'words':
      return [await byWords(task, list, selection.words)];
    case 'numbers':
      return byNumbers(task, list, selection.numbers);
    case 'filter': {
      const todos = await all(task, list, selection.filter);
      if (todos.length === 0) throw new Refusal(problem.noneMatch);
      return todos;
    }
  }
}

async function all(task: StepContext, list: string | null, filter: TodoQuery): Promise<StoredTodo[]> {
  const limit = MAX_TODOS_PER_CALL;
  const { todos, total } = await callTodos(task, 'list', { list, filter, limit, countUpTo: limit + 1 });
  if (total > limit) throw new Refusal(messages(task.language).problem.tooManyAtOnce(limit));
  return todos;
}

async function byNumbers(task: StepContext, list: string | null, numbers: number[]): Promise<StoredTodo[]> {
  if (numbers.length > MAX_TODOS_PER_CALL)
    throw new Refusal(messages(task.language).problem.tooManyAtOnce(MAX_TODOS_PER_CALL));
  const possible = numbers.filter((number) => number >= 1 && number <= MAX_NUMBER);
  const todos = possible.length > 0 ? await all(task, list, { numbers: possible }) : [];
  const known = new Set(numbersOf(todos));
  const missing = numbers.find((number) => !known.has(number));
  if (missing !== undefined) throw new Refusal(messages(task.language).problem.noSuchNumber(missing));
  return todos;
}

async function byWords(task: StepContext, list: string | null, words: string): Promise<StoredTodo> {
  const t = messages(task.language);
  const found = await callTodos(task, 'list', { list, filter: { words }, limit: 200 });
  const exact = found.todos.filter(({ title }) => title.toLowerCase() === words.toLowerCase());
  const candidates = exact.length > 0 ? exact : found.todos;
  const [first, second] = candidates;
  const quoted = shorten(words, 100);
  if (!first) {
    const hint = list === null && !task.origin.direct ? ` ${t.problem.tryShared}` : '';
    throw new Refusal(t.problem.noSuchWords(quoted) + hint);
  }
  if (!second) return first;
  if (candidates.length > MAX_CHOICES) throw new Refusal(t.problem.tooManyMatches(quoted, totalOf(found)));

  const text = t.question.whichTodo(quoted, candidates.length);
  const { choice } = await task.ask({
    view: { summary: text, parts: [{ kind: 'text', text }, ...candidates.map((todo) => item(task, todo))] },
    choices: candidates.map(({ number, title }) => ({
      value: String(number),
      label: `#${number} ${shorten(title, 40)}`,
    })),
    private: list === null,
  });
  return candidates.find(({ number }) => String(number) === choice) ?? first;
}

/** "This one or all?", asked only when a series is among the to-dos and the person has not said. */
export async function seriesScope(
  task: StepContext,
  todos: Found[],
  said: SeriesScope | undefined,
): Promise<'one' | 'all'> {
  const series = todos.find(({ recurrence }) => recurrence);
  if (!series) return 'all';
  if (said) return said === 'one' ? 'one' : 'all';
  const t = messages(task.language);
  const { choice } = await task.ask({
    view: textView(t.question.oneOrAll(series.title)),
    choices: [
      { value: 'one', label: t.button.thisOne },
      { value: 'all', label: t.button.all },
    ],
  });
  return choice === 'one' ? 'one' : 'all';
}
