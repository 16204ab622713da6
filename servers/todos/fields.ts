import { type Due, dayOf, hasTime, inZone, toDue, wallClock } from '../../src/lib/time/due.ts';
import { countedFrom, isValidRule, nextOccurrence, type Series } from '../../src/lib/time/recurrence.ts';
import type { StoredTodo } from './contract/list.ts';
import type { TodoEdit } from './contract/tools.ts';
import { refuse } from './refuse.ts';
import { moveRule, shiftRule } from './rule-days.ts';
import { seriesOf } from './series.ts';

export interface Zones {
  list: string;
  /** The zone in which the person named the days of a rule. */
  caller: string;
}

/** A to-do with the fields that a person gave, and its series brought in line with them. */
export function withFields(todo: StoredTodo, fields: Omit<TodoEdit, 'number'>, zones: Zones): StoredTodo {
  const given = { ...todo, ...fields };
  const next = given.recurrence === null ? asOneOff(given) : asSeries(todo, given, given.recurrence, zones);
  return isSameDue(todo.due, next.due) ? next : { ...next, snoozedUntil: null };
}

function asOneOff(todo: StoredTodo): StoredTodo {
  return { ...todo, seriesStart: null, paused: false };
}

function asSeries(before: StoredTodo, todo: StoredTodo, rule: string, zones: Zones): StoredTodo {
  if (todo.due === null) refuse('bad_recurrence', 'A repeating to-do needs a due date to count from.');
  const zone = zones.list;
  const due = hasTime(todo.due) ? toDue(inZone(todo.due, zone)) : todo.due;
  const start = wallClock(due, zone);
  const keptDue = isSameDue(before.due, due);
  const old = seriesOf(before, zone);

  if (old?.rule === rule && before.due !== null) {
    if (keptDue) return { ...todo, due };
    const left = countedFrom(old, inZone(before.due, zone).toJSDate());
    const fits = isSameDue(firstOccurrence({ rule: left, start, zone }, due), due);
    const recurrence = fits ? left : moveRule(left, wallClock(before.due, zone), start);
    return { ...todo, due, recurrence, seriesStart: start };
  }

  if (!isValidRule(rule)) refuse('bad_recurrence', 'That is no repeat rule that Errand can follow.');
  // An offered series comes on the clock of whoever named its days, who is not the caller.
  const onOwnClock = !keptDue && !todo.due.endsWith('Z');
  const namedDay = onOwnClock ? todo.due.slice(0, 10) : dayOf(due, zones.caller);
  const recurrence = shiftRule(rule, namedDay, dayOf(due, zone));
  if (!keptDue) return { ...todo, due, recurrence, seriesStart: start };
  const first = firstOccurrence({ rule: recurrence, start, zone }, due);
  if (first === null) refuse('bad_recurrence', 'That repeat rule has no day left on or after the due date.');
  return { ...todo, due: first, recurrence, seriesStart: start };
}

function firstOccurrence(series: Series, from: Due): Due | null {
  return nextOccurrence(series, new Date(inZone(from, series.zone).toMillis() - 1));
}

function isSameDue(a: Due | null, b: Due | null): boolean {
  return a !== null && b !== null && hasTime(a) && hasTime(b) ? Date.parse(a) === Date.parse(b) : a === b;
}
