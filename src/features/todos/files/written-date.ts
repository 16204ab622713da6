import { DateTime, Info } from 'luxon';

/** Which of year, month and day comes where. */
export type DateOrder = 'ymd' | 'dmy' | 'mdy';

export interface Clock {
  /** `HH:mm:ss` */
  time: string;
  /** Such as `Z` or `+08:00`; empty when the cell has none. */
  offset: string;
}

/** A date as a spreadsheet or a program writes it, before its order is settled. */
export interface WrittenDate {
  /** The days that it can mean. None for a day that does not exist. */
  days: Map<DateOrder, string>;
  /** The shape leaves the order open, as that of 03/04/2027 and 25/04/2027 does. */
  openOrder: boolean;
  dotted: boolean;
  clock: Clock | null;
}

const CLOCK =
  /(?:^|[\st,])(?:at )?(上午|下午)? ?(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,]\d+)?)?|(?= ?[ap]\.?m)) ?(?:([ap])\.?m\.?)? ?(z|utc|gmt|(?:utc|gmt)?[+-]\d\d(?::?\d\d)?)?$/;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? | ?\(?(星期|周|週)[一二三四五六日天]\)?/;
const MONTHS = Info.months('long', { locale: 'en-US' }).map((name) => name.toLowerCase());
/** A date with no year is the next one, unless the last one is this recent: an exported list has overdue items. */
const RECENT_PAST = { months: 3 };

/** Null when the text is no plain date, and so is left to the reader of dates in words. */
export function readWrittenDate(text: string, today: string): WrittenDate | null {
  const plain = plainText(text)
    .replace(WEEKDAY, '')
    .replace(/([日号])(?=\S)/, '$1 ')
    .replace(/^(\d{8}t\d\d)(\d\d)(\d\d)/, '$1:$2:$3');
  const serial = /^([2-7]\d{4})(?:[.,](\d+))?$/.exec(plain);
  if (serial) return fromSerial(Number(`${serial[1]}.${serial[2] ?? 0}`));

  const clockMatch = CLOCK.exec(plain);
  const date = plain.slice(0, clockMatch?.index).replace(/[ ,]+$/, '');
  const shape = shapeOf(date);
  if (!shape) return null;
  const clock = clockMatch && clockOf(clockMatch);
  const days = new Map<DateOrder, string>();
  for (const order of clockMatch && !clock ? [] : shape.orders) {
    const day = dayOf(shape.parts, order, today);
    if (day) days.set(order, day);
  }
  return { days, openOrder: shape.orders.length > 1, dotted: date.includes('.'), clock };
}

/** A cell that holds only a time of day. */
export function readClock(text: string): Clock | null {
  const match = CLOCK.exec(plainText(text));
  return match?.index === 0 ? clockOf(match) : null;
}

function plainText(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Cf}|^'/gu, '')
    .replace(/[‐-―−]/g, '-')
    .replace(/\s+/g, ' ')
    .replace(/\((?:utc|gmt)(?:([+-])(\d\d?)(:\d\d)?)?\)$/, (_zone, sign, hours, minutes = ':00') =>
      sign ? `${sign}${hours.padStart(2, '0')}${minutes}` : 'z',
    );
}

function shapeOf(date: string): { parts: string[]; orders: DateOrder[] } | null {
  const match = (pattern: RegExp): string[] | undefined => pattern.exec(date)?.slice(1);
  const yearFirst =
    match(/^(\d{4})[-/. ] ?(\d\d?)[-/. ] ?(\d\d?)\.?$/) ??
    match(/^(\d{4})(\d\d)(\d\d)$/) ??
    match(/^(?:(\d{4}|\d\d) ?年 ?)?(\d\d?) ?月 ?(\d\d?) ?[日号]?$/);
  if (yearFirst) return { parts: yearFirst, orders: ['ymd'] };

  const numeric = match(/^(\d\d?)[-/.] ?(\d\d?)(?:[-/.] ?(\d{4}|\d\d)|\.?)$/);
  if (numeric) return { parts: numeric, orders: numeric[2]?.length === 2 ? ['dmy', 'mdy', 'ymd'] : ['dmy', 'mdy'] };

  const dayFirst = match(/^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,9})\.?(?:,?[-/ ]?(\d{4}|\d\d))?$/);
  if (dayFirst && monthOf(dayFirst[1])) return { parts: dayFirst, orders: ['dmy'] };
  const monthFirst = match(/^([a-z]{3,9})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?(?:,?[-/ ,](\d{4}))?$/);
  return monthFirst && monthOf(monthFirst[0]) ? { parts: monthFirst, orders: ['mdy'] } : null;
}

/** 0 when it is neither a number nor a month's name. */
function monthOf(text = ''): number {
  return Number(text) || MONTHS.findIndex((name) => name.startsWith(text)) + 1;
}

function dayOf(parts: string[], order: DateOrder, today: string): string | null {
  const [year, month, day] = [...'ymd'].map((unit) => parts[order.indexOf(unit)]);
  const inYear = (number: number): string | null => DateTime.utc(number, monthOf(month), Number(day)).toISODate();
  if (year) return inYear(year.length === 2 ? 2000 + Number(year) : Number(year));
  const earliest = DateTime.fromISO(today, { zone: 'utc' }).minus(RECENT_PAST);
  return (
    [inYear(earliest.year), inYear(earliest.year + 1)].find((it) => it && it >= String(earliest.toISODate())) ?? null
  );
}

function clockOf([
  ,
  period,
  hours,
  minutes = '00',
  seconds = '00',
  meridiem,
  zone = '',
]: RegExpExecArray): Clock | null {
  const isAfternoon = meridiem === 'p' || period === '下午';
  const hour =
    (meridiem || period) && Number(hours) <= 12 ? (Number(hours) % 12) + (isAfternoon ? 12 : 0) : Number(hours);
  if (hour > 23 || Number(minutes) > 59 || Number(seconds) > 59) return null;
  const offset = zone && (zone.replace(/^[a-z]+/, '') || 'Z');
  return { time: `${String(hour).padStart(2, '0')}:${minutes}:${seconds}`, offset };
}

/** A date cell that lost its format shows the days since the end of 1899. */
function fromSerial(serial: number): WrittenDate {
  const time = DateTime.utc(1899, 12, 30).plus({ minutes: Math.round(serial * 1440) });
  const clock = { time: String(time.toISOTime({ includeOffset: false, suppressMilliseconds: true })), offset: '' };
  return { days: new Map([['ymd', String(time.toISODate())]]), openOrder: false, dotted: false, clock };
}
