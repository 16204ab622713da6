import type { StoredTodo } from '../../../../servers/todos/contract/list.ts';
import type { NewTodo, TodoOutput } from '../../../../servers/todos/contract/tools.ts';
import { type Button, DOT, formatDue, type Part, type Reader, runButton, shorten, when } from '../../../index.ts';
import { type Due, deadlineOf, hasTime } from '../../../lib/time/due.ts';
import { describeRecurrence } from '../../../lib/time/recurrence.ts';
import { messages } from '../wording/index.ts';

const SHOWN_DESCRIPTION = 300;

/** A stored to-do, or one that is about to be. */
export type Describable = NewTodo | StoredTodo | Pick<StoredTodo, 'number' | 'title' | 'due' | 'recurrence'>;

export function isPast({ person, now }: Reader, due: Due): boolean {
  return deadlineOf(due, person.zone) < now;
}

/** One row of a list. */
export function item(reader: Reader, todo: Describable, buttons?: Button[]): Part {
  return { kind: 'item', title: todo.title, detail: facts(reader, todo, false).join(DOT), buttons };
}

/** For a receipt or a reminder: with the zone, the reminder and the notes. */
export function fullItem(reader: Reader, todo: Describable): Part {
  const notes = 'description' in todo && todo.description ? `\n${shorten(todo.description, SHOWN_DESCRIPTION)}` : '';
  return { kind: 'item', title: todo.title, detail: facts(reader, todo, true).join(DOT) + notes };
}

const SLACK_MESSAGE = /\/archives\/\w+\/p\d/;

function facts(reader: Reader, given: Describable, full: boolean): string[] {
  const t = messages(reader.language).todo;
  const todo: Partial<StoredTodo> = given;
  const { number, due, priority = 'medium', recurrence, status = 'open', tags = [], link, remindBefore } = todo;
  const open = status === 'open';
  const zone = full && due && hasTime(due) ? ` (${reader.person.zone})` : '';
  const deadline = due && (open && !todo.paused && isPast(reader, due) ? t.overdue : t.due)(when(reader, due) + zone);
  return [
    number !== undefined && `#${number}`,
    status === 'deleted' && (todo.skipped ? t.skipped : t.deleted),
    status === 'archived' && t.archived,
    status === 'done' && t.finished(todo.completedAt ? when(reader, todo.completedAt) : '').trim(),
    open && (deadline || (full && t.noDue)),
    open && (full || priority !== 'medium') && t.priority[priority],
    open && recurrence && t.repeats(describeRecurrence(recurrence, reader.language)),
    open && todo.alsoArchive && t.archives,
    open && todo.paused && t.paused,
    ...(open && !todo.paused ? reminders(reader, todo, full) : []),
    open &&
      full &&
      typeof remindBefore === 'number' &&
      (due ? t.reminds : t.remindsOnceDue)(leadOf(reader, remindBefore)),
    ...people(reader, todo),
    open && full && todo.notify?.length && t.notifies(todo.notify.join(' ')),
    tags.map((tag) => `#${tag}`).join(' '),
    link && (/^https?:\/\/[^\s<>|]+$/.test(link) ? `<${link}|${SLACK_MESSAGE.test(link) ? t.source : t.link}>` : link),
  ].filter((fact): fact is string => Boolean(fact));
}

function people(
  { language }: Reader,
  { assignee, asked, changedBy, author, revision, status }: Partial<StoredTodo>,
): string[] {
  const t = messages(language).assignments;
  const isNew = revision === 1 && changedBy === author && status === 'open';
  return [
    ...(assignee ? [t.assignedTo(`<@${assignee}>`)] : asked ? [t.askedBy(`<@${asked.by}>`)] : []),
    ...(changedBy ? [(isNew ? t.addedBy : t.changedBy)(`<@${changedBy}>`)] : []),
  ];
}

export function mentions(people: string[]): string {
  return people.map((person) => `<@${person}>`).join(', ');
}

function reminders(reader: Reader, { snoozedUntil, remindAt, due }: Partial<StoredTodo>, full: boolean): string[] {
  const t = messages(reader.language).todo;
  const snoozed = snoozedUntil && !isPast(reader, snoozedUntil) ? [t.snoozed(when(reader, snoozedUntil))] : [];
  if (!full || !due || remindAt === undefined) return snoozed;
  if (remindAt === null) return snoozed.length > 0 ? snoozed : [t.noReminder];
  return isPast(reader, remindAt) ? snoozed : [...snoozed, t.reminder(when(reader, remindAt))];
}

/** "30 minutes before", in the largest unit that says it exactly. */
export function leadOf({ language }: Reader, minutes: number): string {
  const t = messages(language).todo;
  if (minutes === 0) return t.atDueTime;
  if (minutes % 1440 === 0) return t.before(minutes / 1440, 'day');
  return minutes % 60 === 0 ? t.before(minutes / 60, 'hour') : t.before(minutes, 'minute');
}

/** Everyone in a channel reads the same text, so it says whose clock that is. */
export function sharedNote({ language, person }: Reader, list: string | null): Part[] {
  const t = messages(language).todo;
  return list ? [{ kind: 'note', text: `${t.onList(`<#${list}>`)}${DOT}${t.timesIn(person.zone)}` }] : [];
}

/** The first few, and how many more there are. */
export function preview(reader: Reader, todos: Describable[], total: number, shown = 10): Part[] {
  const items = todos.slice(0, shown).map((todo) => (total <= 3 ? fullItem(reader, todo) : item(reader, todo)));
  const left = total - items.length;
  return left > 0 ? [...items, { kind: 'note', text: messages(reader.language).todo.more(String(left)) }] : items;
}

export function titles(todos: { title: string }[]): string {
  return (
    todos
      .slice(0, 10)
      .map(({ title }) => title)
      .join('; ') + (todos.length > 10 ? '; …' : '')
  );
}

export function totalOf({ total, uncounted }: TodoOutput<'list'>, less = 0): string {
  return `${total - less}${uncounted ? '+' : ''}`;
}

export function describeDigest(
  reader: Reader,
  { digest, zone, nextDigest }: TodoOutput<'settings'>,
  list: string | null = null,
): string {
  const t = messages(reader.language).digest;
  if (!digest.enabled) return list ? t.offShared : t.off;
  if (!nextDigest) return t.onOnceUsed(digest.time, zone);
  return t.on(digest.time, zone, formatDue(nextDigest, { zone, language: reader.language, now: reader.now }));
}

/** It names the occurrence of a series, so that a click on an old message cannot complete a later one. */
export function doneButton(reader: Reader, list: string | null, { number, recurrence, due }: StoredTodo): Button {
  const input = { list, numbers: [number], ...(recurrence && { occurrence: due }) };
  return runButton(messages(reader.language).button.done, 'todo.done', input);
}

export function editButton(reader: Reader, list: string | null, number: number): Button {
  return {
    label: messages(reader.language).button.edit,
    action: { kind: 'form', name: 'todo.edit', input: { list, number } },
  };
}
