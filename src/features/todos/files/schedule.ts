import { DateTime } from 'luxon';
import { giveWay, mapGivingWay } from '../../../lib/async/give-way.ts';
import { type Due, dayOf, inZone, isValidZone, toDue, today } from '../../../lib/time/due.ts';
import type { ReadingContext } from '../../../lib/time/reading.ts';
import type { ImportCell } from '../wording/import-problems.en.ts';
import { isTicked } from './cells.ts';
import { endRange } from './date-range.ts';
import type { Notes } from './notes.ts';
import { Unreadable } from './problems.ts';
import type { Row } from './row.ts';
import { MAX_SCHEDULE_LENGTH, readDueWords, readRepeat, type Schedule } from './schedule-words.ts';
import { type Clock, type DateOrder, readClock, readWrittenDate, type WrittenDate } from './written-date.ts';

const SCHEDULE_FIELDS = ['due', 'deadline', 'time', 'zone', 'repeat', 'dateLanguage', 'allDay'] as const;
const DATE_FIELDS = ['due', 'deadline', 'completedAt', 'done', 'reminder'] as const;

/** Reads when the rows of one file are due. It sees them all first, since one date can settle the order of another. */
export class ScheduleReader {
  readonly #context: ReadingContext;
  readonly #notes: Notes;
  readonly #written: Map<string, WrittenDate | null>;
  readonly #daysOf: (date: WrittenDate) => string[];
  readonly #daysWithoutLocale: (date: WrittenDate) => string[];
  /** Long lists repeat a few dates, and words are slow to read. */
  readonly #known = new Map<string, Schedule>();

  static async of(rows: Row[], context: ReadingContext, notes: Notes): Promise<ScheduleReader> {
    const day = today(context.now, context.zone);
    await mapGivingWay(rows, (row) => endRange(row, day, notes));
    const written = new Map<string, WrittenDate | null>();
    for (const text of new Set(rows.flatMap((row) => DATE_FIELDS.map((field) => row.text(field).value)))) {
      await giveWay();
      if (text && text.length <= MAX_SCHEDULE_LENGTH) written.set(text, readWrittenDate(text, day));
    }
    return new ScheduleReader(written, context, notes);
  }

  private constructor(written: Map<string, WrittenDate | null>, context: ReadingContext, notes: Notes) {
    this.#context = context;
    this.#notes = notes;
    this.#written = written;
    const dates = [...this.#written.values()].filter((date) => date !== null);
    this.#daysOf = settleOrder(dates, context.locale);
    this.#daysWithoutLocale = settleOrder(dates, undefined);
  }

  read(row: Row): Schedule {
    const key = SCHEDULE_FIELDS.map((field) => row.text(field).value).join('\0');
    const schedule = this.#known.get(key) ?? this.#readAfresh(row);
    this.#known.set(key, schedule);
    return schedule;
  }

  /** A written date beside the due date, such as that of completion. Null if it is none, or could be two. */
  momentIn(cell: ImportCell, row: Row, wholeDayHour = 0): Due | null {
    if (cell.value.length > MAX_SCHEDULE_LENGTH) return null;
    if (!this.#written.has(cell.value))
      this.#written.set(cell.value, readWrittenDate(cell.value, today(this.#context.now, this.#context.zone)));
    const written = this.#written.get(cell.value);
    const [day, another] = written ? this.#daysOf(written) : [];
    if (!written || !day || another) return null;
    this.#noteOrder(cell, written, day);
    const clock = written.clock ?? { time: `${String(wholeDayHour).padStart(2, '0')}:00:00`, offset: '' };
    return this.#moment(day, clock, (written.clock && !clock.offset && zoneOf(row)) || this.#context.zone);
  }

  #noteOrder(cell: ImportCell, written: WrittenDate, day: string): void {
    if (this.#daysWithoutLocale(written).length > 1) this.#notes.add('date_order', cell, day);
  }

  #readAfresh(row: Row): Schedule {
    const [date, repeat, time] = [dateCellOf(row), row.filled('repeat'), row.filled('time')];
    // A repeat keeps its clock time: moved from another zone, "every Friday" could fall on a Saturday.
    const zone = (date && !repeat && zoneOf(row)) || this.#context.zone;
    const dated = date ? this.#readDate(date, zone, row) : { due: null, recurrence: null };
    const { due, recurrence } = repeat ? readRepeat(repeat, dated.due, this.#context) : dated;
    if (!time || isTicked(row.filled('allDay'))) return { due, recurrence };

    const clock = readClock(time.value);
    if (!clock) throw new Unreadable({ kind: 'bad_time', ...time });
    if (!due) throw new Unreadable({ kind: 'needs_date', ...time });
    const clockZone = recurrence ? this.#context.zone : zone;
    return { due: this.#moment(dayOf(due, clockZone), clock, clockZone), recurrence };
  }

  #readDate(cell: ImportCell, zone: string, row: Row): Schedule {
    const written = this.#written.get(cell.value);
    if (!written) {
      // Of words in another language, only the digits would be understood.
      const isForeign = !/^(en|zh|tw|$)/i.test(row.text('dateLanguage').value);
      if (isForeign) throw new Unreadable({ kind: 'bad_date', ...cell });
      return readDueWords(cell, zone, this.#context);
    }
    const [day, ...others] = this.#daysOf(written);
    if (!day) throw new Unreadable({ kind: 'bad_date', ...cell });
    if (others.length > 0) throw new Unreadable({ kind: 'ambiguous_date', ...cell, readings: [day, ...others] });
    this.#noteOrder(cell, written, day);
    const { clock } = written;
    const isAllDay = isTicked(row.filled('allDay'));
    // Spreadsheets and databases write a whole day as its midnight.
    if (!clock || (!clock.offset && (isAllDay || clock.time === '00:00:00'))) return { due: day, recurrence: null };
    const due = this.#moment(day, clock, zone);
    // An app writes a whole day as its midnight in UTC, and a repeat's weekdays are those of the row's zone too.
    const inRowZone = clock.offset && (isAllDay || row.filled('repeat')) && toDue(inZone(due, zoneOf(row) ?? zone));
    return { due: inRowZone ? inRowZone.slice(0, isAllDay ? 10 : undefined) : due, recurrence: null };
  }

  #moment(day: string, { time, offset }: Clock, zone: string): Due {
    return toDue(DateTime.fromISO(`${day}T${time}${offset}`, { zone }).setZone(this.#context.zone));
  }
}

function dateCellOf(row: Row): ImportCell | null {
  return row.filled('due') ?? row.filled('deadline');
}

function zoneOf(row: Row): string | null {
  const cell = row.filled('zone');
  if (cell && !isValidZone(cell.value)) throw new Unreadable({ kind: 'bad_zone', ...cell });
  return cell?.value ?? null;
}

const ORDERS: DateOrder[] = ['dmy', 'mdy', 'ymd'];

/**
 * Returns a function that gives the days which a date of this column can mean: one when it is settled. The rest of the
 * column decides first, then the locale.
 */
function settleOrder(column: WrittenDate[], locale: string | undefined): (date: WrittenDate) => string[] {
  const evidence = column.filter(({ openOrder, days }) => openOrder && days.size > 0);
  const possible = ORDERS.filter((order) => evidence.every(({ days }) => days.has(order)));
  const preferred = ordersOf(locale).find((order) => possible.includes(order));

  return ({ days, openOrder, dotted }) => {
    // Dots come from places that put the day first, while many Slack accounts are left at en-US.
    const trustsLocale = preferred && !(dotted && preferred === 'mdy');
    // Nobody writes the year first in two digits unless their locale does.
    const left = possible.length > 1 ? possible.filter((order) => order !== 'ymd') : possible;
    const orders = !openOrder || left.length === 0 ? ORDERS : trustsLocale ? [preferred] : left;
    return [...new Set(orders.flatMap((order) => days.get(order) ?? []))].sort();
  };
}

/** Where the year comes first, the month still comes before the day. */
function ordersOf(locale: string | undefined): DateOrder[] {
  if (!locale) return [];
  try {
    const parts = new Intl.DateTimeFormat(locale.replace('_', '-')).formatToParts(0);
    const first = parts.find(({ type }) => type !== 'literal')?.type;
    return first === 'day' ? ['dmy'] : first === 'month' ? ['mdy'] : ['ymd', 'mdy'];
  } catch {
    return [];
  }
}
