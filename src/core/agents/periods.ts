import { DateTime } from 'luxon';
import { fold, tidy, without } from '../../lib/text/fold.ts';
import { calendarOf } from '../../lib/time/calendar.ts';
import { hasTime, inZone } from '../../lib/time/due.ts';
import type { ReadingContext } from '../../lib/time/reading.ts';
import { findTiming } from '../../lib/time/timing.ts';

export interface Period {
  start: DateTime;
  end: DateTime;
}

type Unit = 'hour' | 'day' | 'week' | 'month' | 'quarter' | 'year';

const MAX_PHRASE_LENGTH = 40;
const UNITS: Record<string, Unit> = {
  ...Object.fromEntries((['hour', 'day', 'week', 'month', 'quarter', 'year'] as const).map((unit) => [unit, unit])),
  ...{ 小时: 'hour', 天: 'day', 周: 'week', 星期: 'week', 月: 'month', 季度: 'quarter', 年: 'year' },
};
const SHIFTS: Record<string, number> = {
  ...{ last: -1, previous: -1, this: 0, current: 0, next: 1 },
  ...{ 上: -1, 去: -1, 昨: -1, 本: 0, 这: 0, 今: 0, 下: 1, 明: 1 },
};
const DAYS: Record<string, string> = { yesterday: 'last day', today: 'this day', tomorrow: 'next day' };
const UNIT = `(${Object.keys(UNITS).join('|')})s?`;
const WHOLE = new RegExp(`^(?:the )?(${Object.keys(SHIFTS).join('|')}) ?个?${UNIT}$`);
const TRAILING = new RegExp(`^(?:(?:in )?the )?(?:last|past|最近|过去|近) ?(\\d{1,4})? ?个?${UNIT}$`);

/** A value that is nothing but a time in words. "Last week" is Monday to Sunday; "the past week" ends today. */
export function readPeriod(value: string, context: ReadingContext): Period | null {
  if (value.length > MAX_PHRASE_LENGTH || /^\d{4}-\d\d|^\d+$/.test(value)) return null;
  const said = value
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, ' ');
  const now = DateTime.fromJSDate(context.now, { zone: context.zone }).startOf('second');
  if (said === 'now') return { start: now, end: now };

  const [, shift = '', whole = ''] = WHOLE.exec(Object.hasOwn(DAYS, said) ? (DAYS[said] ?? '') : said) ?? [];
  const unit = UNITS[whole];
  if (unit) {
    const inside = now.plus({ [unit]: SHIFTS[shift] });
    return { start: inside.startOf(unit), end: inside.endOf(unit) };
  }
  const [, count = '1', trailing = ''] = TRAILING.exec(said) ?? [];
  const span = UNITS[trailing];
  if (span) {
    const start = now.minus({ [span]: Number(count) });
    return { start: span === 'hour' ? start : start.plus({ days: 1 }).startOf('day'), end: now };
  }
  const folded = fold(value);
  const { timing, spans } = findTiming(folded, calendarOf(context));
  if (tidy(without(folded, spans)).text !== '' || !timing.due || timing.recurrence) return null;
  const start = inZone(timing.due, context.zone);
  return { start, end: hasTime(timing.due) ? start : start.endOf('day') };
}
