import type { TodoEdit } from '../../../../servers/todos/contract/tools.ts';
import { type Reader, Refusal } from '../../../index.ts';
import { type Due, dayOf, hasTime, inZone, toDay, toDue, wallClock } from '../../../lib/time/due.ts';
import type { Timing } from '../../../lib/time/reading.ts';
import type { TodoChanges } from '../language/reading.ts';
import { messages } from '../wording/index.ts';
import { isPast } from './describe.ts';
import type { Found } from './find.ts';
import { keepingDay, keepingEnd, withEnd } from './repeat-changes.ts';
import { refuseLongLead, refusePast } from './timing.ts';

/** `set` holds values that need no reading, as a form gives them. `replace` changes words of the title. */
export type Changes = TodoChanges & { set?: Omit<TodoEdit, 'number'>; replace?: { from: string; to: string } };

/** What the changes come to for one to-do. */
export function editOf(reader: Reader, todo: Found, changes: Changes): TodoEdit {
  const { title, description, priority, shift, remindBefore, addTags = [], removeTags = [] } = changes;
  const isDeadline = changes.orDue && !changes.timing && !todo.recurrence && todo.fromSeries === undefined;
  const timing = isDeadline ? changes.orDue : changes.timing && keepingDay(reader, todo, changes.timing);
  refuseLongLead(reader, remindBefore);
  const edit: TodoEdit = { number: todo.number, title, description, priority, remindBefore, ...changes.set };
  if (changes.replace) edit.title = replaced(reader, todo.title, changes.replace);
  if (changes.clearDue) Object.assign(edit, { due: null, recurrence: null });
  if (timing?.due) edit.due = merged(reader, todo.due, timing.due, timing.stated);
  if (shift) edit.due = shifted(reader, todo, shift);
  if (edit.due && !changes.set) refusePast(reader, edit.due);
  const next = edit.due ?? todo.due;
  if (timing?.recurrence) edit.recurrence = keepingEnd(reader, todo, timing.recurrence, next);
  if (!isDeadline && (changes.until || changes.goesOn))
    edit.recurrence = withEnd(reader, edit.recurrence ?? todo.recurrence, next, changes);
  if (addTags.length + removeTags.length > 0) {
    const dropped = new Set([...removeTags, ...addTags].map((tag) => tag.toLowerCase()));
    edit.tags = [...todo.tags.filter((tag) => !dropped.has(tag.toLowerCase())), ...addTags];
  }
  return edit;
}

export function changesSomething({ number: _number, ...fields }: TodoEdit): boolean {
  return Object.values(fields).some((value) => value !== undefined);
}

/** "Make it Friday" keeps the time of day, and "make it 3pm" keeps the day, unless that would lie in the past. */
function merged(reader: Reader, current: Due | null, said: Due, stated: Timing['stated']): Due {
  const { zone } = reader.person;
  if (!current || (stated.day && stated.time)) return said;
  const [dayFrom, timeFrom] = stated.day ? [said, current] : [current, said];
  if (!hasTime(timeFrom)) return said;
  const combined = toDue(inZone(dayOf(dayFrom, zone) + wallClock(timeFrom, zone).slice(10), zone));
  return isPast(reader, combined) ? said : combined;
}

function replaced({ language }: Reader, title: string, { from, to }: { from: string; to: string }): string {
  if (!title.includes(from)) throw new Refusal(messages(language).followUps.notInTitle(from, title));
  return title.split(from).join(to);
}

function shifted(reader: Reader, { due, title }: Found, by: { days: number; minutes: number }): Due {
  if (!due || (!hasTime(due) && by.minutes !== 0))
    throw new Refusal(messages(reader.language).problem.noDueToShift(title));
  const moved = inZone(due, reader.person.zone).plus(by);
  return hasTime(due) ? toDue(moved) : toDay(moved);
}
