import type { Priority } from '../../../../servers/todos/contract/todo.ts';
import type { ImportCell } from '../wording/import-problems.en.ts';
import { lookUp, type Vocabulary, wordOf } from './cells.ts';
import type { Notes } from './notes.ts';
import { Unreadable } from './problems.ts';
import type { Table } from './table.ts';

const WORDS: Vocabulary<Priority> = [
  ['high', /^(h|high|highest|urgent|critical|blocker|important|p[01]|高|最高|较高|紧急|緊急|重要)$/],
  ['medium', /^(m|med|medium|normal|major|no|p2|中|中等|普通|一般|正常)$/],
  ['low', /^(l|low|lowest|minor|trivial|p[345]|低|最低|较低)$/],
];

type Scale = Partial<Record<string, Priority>>;

/** Todoist gives p4 to a task with no priority, and TickTick gives 0, so these are Errand's default and not `low`. */
const TODOIST: Scale = { 1: 'high', 2: 'high', 3: 'medium', 4: 'medium' };
const TICKTICK: Scale = { 0: 'medium', 1: 'low', 3: 'medium', 5: 'high' };
const UP_TO_FOUR: Scale = { 0: 'high', 1: 'high', 2: 'medium', 3: 'low', 4: 'low' };
const UP_TO_FIVE: Scale = { 0: 'high', 1: 'high', 2: 'high', 3: 'medium', 4: 'low', 5: 'low' };

/** A number means nothing without its scale. The app that wrote the file gives it; otherwise the column suggests it. */
export function priorityReader({ app, rows }: Table, notes: Notes): (cell: ImportCell | null) => Priority {
  const known = app === 'todoist' ? TODOIST : app === 'ticktick' ? TICKTICK : null;
  const scale = known ?? guessScale(new Set(rows.map((row) => row.text('priority').value)));
  return (cell) => {
    if (!cell) return 'medium';
    const number = (app === 'todoist' ? /^p?(\d)$/ : /^(\d)$/).exec(wordOf(cell.value))?.[1];
    const priority = number ? scale[number] : lookUp(WORDS, cell.value);
    if (!priority) throw new Unreadable({ kind: 'bad_priority', ...cell });
    if (number && !known) notes.add('scale', cell, priority);
    return priority;
  };
}

function guessScale(values: Set<string>): Scale {
  const numbers = new Set([...values].map(wordOf));
  if (!numbers.has('5')) return UP_TO_FOUR;
  return numbers.has('0') && !numbers.has('2') && !numbers.has('4') ? TICKTICK : UP_TO_FIVE;
}
