import { Duration } from 'luxon';
import { MAX_LEAD_MINUTES, type PortableTodo } from '../../../../servers/todos/contract/todo.ts';
import { type Due, hasTime, inZone, toDue } from '../../../lib/time/due.ts';
import type { ReadingContext } from '../../../lib/time/reading.ts';
import { isTicked } from './cells.ts';
import type { Notes } from './notes.ts';
import type { Row } from './row.ts';
import type { ScheduleReader } from './schedule.ts';
import { MAX_SCHEDULE_LENGTH, type Schedule } from './schedule-words.ts';
import type { Table } from './table.ts';
import { readClock } from './written-date.ts';

type Reminder = Pick<PortableTodo, 'remindAtDue' | 'remindBefore' | 'snoozedUntil'>;

/** A whole day's reminder comes at 09:00, and a lead counts back from then. */
const WHOLE_DAY_HOUR = 9;
const AT_DUE = /^(at (the )?(due time|time of due date)|on time|准时)$/i;
const LEAD = /^(?:提前 ?)?(\d+) ?(m|min|minute|h|hour|d|day|w|week|分钟|小时|天|周)s?(?: before| early)?$/i;
const UNITS: [minutes: number, name: RegExp][] = [
  [1, /^[m分]/i],
  [60, /^[h小]/i],
  [1440, /^[d天]/i],
  [10_080, /^[w周]/i],
];

/** As an export writes it. */
export function reminderCell({ remindAtDue, remindBefore }: Reminder): string {
  if (!remindBefore) return remindAtDue || remindBefore === 0 ? 'at due time' : '';
  const [count, unit] =
    remindBefore % 1440 === 0
      ? [remindBefore / 1440, 'day']
      : remindBefore % 60 === 0
        ? [remindBefore / 60, 'hour']
        : [remindBefore, 'minute'];
  return `${count} ${unit}${count === 1 ? '' : 's'} before`;
}

/** A reminder that cannot be kept is noted, and leaves the usual one. It refuses no file. */
export function reminderReader({ app }: Table, dates: ScheduleReader, notes: Notes, { zone }: ReadingContext) {
  const startOf = (due: Due) => (hasTime(due) ? inZone(due, zone) : inZone(due, zone).set({ hour: WHOLE_DAY_HOUR }));

  function leadIn(text: string, due: Due | null): number | null {
    if (AT_DUE.test(text)) return 0;
    if (app === 'trello' && /^\d+$/.test(text)) return Number(text);
    const [, count, unit = ''] = LEAD.exec(text) ?? [];
    if (count) return Number(count) * (UNITS.find(([, name]) => name.test(unit))?.[0] ?? 1);
    // iCalendar's form, which TickTick uses, counts a whole day from its midnight.
    const trigger = Duration.fromISO(text.replace(/^TRIGGER:/i, ''));
    return trigger.isValid
      ? (!due || hasTime(due) ? 0 : WHOLE_DAY_HOUR * 60) - Math.round(trigger.as('minutes'))
      : null;
  }

  function reminderOf(text: string, row: Row, { due, recurrence }: Schedule): Reminder | null {
    const moment = dates.momentIn({ ...row.text('reminder'), value: text }, row, WHOLE_DAY_HOUR);
    if (moment && !due) return { snoozedUntil: moment };
    const lead =
      moment && due ? Math.round((startOf(due).toMillis() - Date.parse(moment)) / 60_000) : leadIn(text, due);
    if (lead === null || Math.abs(lead) > MAX_LEAD_MINUTES) return null;
    if (lead >= 0) return lead === 0 ? { remindAtDue: true } : { remindBefore: lead };
    // Only a snooze can come later than the usual reminder, and it holds for one occurrence.
    return recurrence || !due ? null : { snoozedUntil: toDue(startOf(due).minus({ minutes: lead })) };
  }

  return (row: Row, schedule: Schedule): Reminder => {
    const snooze = row.filled('snoozedUntil');
    const snoozedUntil = snooze && dates.momentIn(snooze, row, WHOLE_DAY_HOUR);
    if (snooze && !snoozedUntil) notes.add('not_kept', snooze);
    const snoozed = snoozedUntil ? { snoozedUntil } : {};

    const [cell, time, isOn] = [row.filled('reminder'), row.filled('reminderTime'), row.filled('reminderOn')];
    const given = cell ?? time;
    if (!given || given.value === '-1' || (isOn && !isTicked(isOn))) return snoozed;
    const day = cell?.value ?? (readClock(given.value.slice(0, MAX_SCHEDULE_LENGTH)) && schedule.due?.slice(0, 10));
    const whole = (time && day ? `${day} ${time.value}` : given.value).slice(0, MAX_SCHEDULE_LENGTH);
    const texts = whole.split(/\s*[\n,;]\s*(?=(?:TRIGGER:)?-?P[T\d])/);
    const reminders = texts.map((text) => reminderOf(text, row, schedule));
    // A to-do has one reminder.
    const kept = reminders.findIndex(Boolean);
    for (const value of texts.filter((_text, at) => at !== kept)) notes.add('not_kept', { ...given, value });
    return { ...reminders[kept], ...snoozed };
  };
}
