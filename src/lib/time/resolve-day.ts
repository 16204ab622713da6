import {
  addMonths,
  addWorkingDays,
  type Calendar,
  comingYearly,
  type Day,
  endOfMonth,
  existingDay,
  FRIDAY,
  fieldsOf,
  inWeekOf,
  onOrAfter,
  startOfMonth,
  weekdayOf,
} from './calendar.ts';
import type { Facts, Offset, WrittenDate } from './facts.ts';

/** How far to look for "Tuesday the 13th" before taking it for a slip. */
const MONTHS_TO_MATCH_WEEKDAY = 3;

/** Within this many days people think in weekdays and may get the date wrong. Further off, they go by the date. */
const NEAR_DAYS = 31;

function isNear(day: Day, today: Day): boolean {
  return day >= today && day - today <= NEAR_DAYS;
}

function statedYear({ year, yearsAhead }: Facts, today: Day): number | undefined {
  return year ?? (yearsAhead === undefined ? undefined : fieldsOf(today).year + yearsAhead);
}

function inMonth(day: number, today: Day, monthsAhead: number): Day | null {
  const { year, month } = fieldsOf(startOfMonth(today, monthsAhead));
  return existingDay(year, month, day);
}

function dayOfDate(date: WrittenDate, facts: Facts, today: Day): Day | null {
  const { month = facts.month, day } = date;
  if (month !== undefined) {
    const year = date.year ?? statedYear(facts, today);
    return year === undefined
      ? comingYearly(today, (coming) => existingDay(coming, month, day))
      : existingDay(year, month, day);
  }
  if (facts.monthsAhead !== undefined) return inMonth(day, today, facts.monthsAhead);
  const coming = Array.from({ length: MONTHS_TO_MATCH_WEEKDAY }, (_, ahead) => inMonth(day, today, ahead)).filter(
    (found): found is Day => found !== null && found >= today,
  );
  return coming.find((found) => weekdayOf(found) === facts.weekday) ?? coming[0] ?? null;
}

function prefer<Item>(items: Item[], isBetter: (item: Item) => boolean): Item[] {
  const better = items.filter(isBetter);
  return better.length > 0 ? better : items;
}

function writtenDays(dates: WrittenDate[], facts: Facts, { today, order }: Calendar): Day[] {
  let readings = dates.flatMap((date) => {
    const day = dayOfDate(date, facts, today);
    return day === null ? [] : { day, order: date.order };
  });
  readings = prefer(readings, ({ day }) => weekdayOf(day) === facts.weekday);
  readings = prefer(readings, (reading) => reading.order === order);
  // Both "Friday 7/6"s may be Fridays; then it is the one that is not months away.
  if (facts.weekday) readings = prefer(readings, ({ day }) => weekdayOf(day) === facts.weekday && isNear(day, today));
  return prefer(readings, ({ day }) => day >= today).map(({ day }) => day);
}

/** The days that the facts name outright. Undefined when they name none. */
function namedDays(facts: Facts, calendar: Calendar): Day[] | undefined {
  const { dates, day, yearly } = facts;
  const year = statedYear(facts, calendar.today);
  const sources = [
    dates && writtenDays(dates, facts, calendar),
    day && [day(calendar)],
    yearly && [year === undefined ? comingYearly(calendar.today, yearly) : yearly(year)],
  ].flatMap((days) => (days ? [days.filter((found) => found !== null)] : []));
  const [first, ...others] = sources;
  if (!first) return undefined;
  if (sources.some((days) => days.length === 0)) return [];
  const agreed = first.filter((found) => others.every((days) => days.includes(found)));
  return agreed.length > 0 ? agreed : sources.flat();
}

function dayOfPeriod(
  { weekday, weekFrom, weeksAhead, monthsAhead, month }: Facts,
  calendar: Calendar,
): Day | undefined {
  const { today } = calendar;
  const from =
    month && month !== fieldsOf(today).month
      ? comingYearly(today, (year) => existingDay(year, month, 1))
      : weekFrom?.(calendar);
  if (from) return weekday ? onOrAfter(from, weekday) : from;
  if (weekday !== undefined) {
    if (weeksAhead !== undefined) return inWeekOf(today, weekday) + 7 * weeksAhead;
    return onOrAfter(monthsAhead ? startOfMonth(today, monthsAhead) : today, weekday);
  }
  // "This week" is a deadline, and "next week" a time to begin.
  if (weeksAhead !== undefined)
    return weeksAhead ? inWeekOf(today, 1) + 7 * weeksAhead : Math.max(today, inWeekOf(today, FRIDAY));
  if (monthsAhead !== undefined) return monthsAhead ? startOfMonth(today, monthsAhead) : endOfMonth(today);
  return undefined;
}

export function moveDay(day: Day, offset: Offset, calendar: Calendar): Day {
  const { months = 0, days = 0, workingDays = 0, weekdays = 0, weekday } = offset;
  if (weekday)
    return weekdays > 0 ? onOrAfter(day - 6, weekday) + 7 * weekdays : onOrAfter(day, weekday) + 7 * weekdays;
  return addWorkingDays(calendar, addMonths(day, months) + days, workingDays);
}

function movedDays(facts: Facts, offset: Offset, named: Day[] | undefined, calendar: Calendar): Day[] {
  const { weekday, anchored } = facts;
  const startsOnWeekday = named ? named.some((day) => weekdayOf(day) === weekday) : anchored || offset.seconds === 0;
  const period = startsOnWeekday || !weekday ? dayOfPeriod(facts, calendar) : undefined;
  const moved = (named ?? [period ?? calendar.today]).map((day) => moveDay(day, offset, calendar));
  if (!weekday || startsOnWeekday) return moved;
  return moved.map((day) => (offset.months ? onOrAfter(day, weekday) : inWeekOf(day, weekday)));
}

/** In "two years ago on 15 January" and 两个月后的2号 the offset picks the year or the month, and moves nothing. */
function withPeriodPicked(facts: Facts): Facts {
  const { offset: { months, days } = {}, anchored, dates: [date] = [] } = facts;
  if (!months || days || anchored || !date || (date.year ?? facts.year) !== undefined) return facts;
  if ((date.month ?? facts.month) === undefined) return { ...facts, offset: undefined, monthsAhead: months };
  return months % 12 === 0 ? { ...facts, offset: undefined, yearsAhead: months / 12 } : facts;
}

/** Every day that the facts may mean: none when they are impossible, undefined when they speak of no day. */
export function resolveDays(said: Facts, calendar: Calendar): Day[] | undefined {
  const facts = withPeriodPicked(said);
  const { offset, weekday } = facts;
  const { today } = calendar;
  const named = namedDays(facts, calendar);
  if (offset) return movedDays(facts, offset, named, calendar);
  if (!named) {
    const day = dayOfPeriod(facts, calendar);
    return day === undefined ? undefined : [day];
  }
  // In "Friday 3 March" one of the two is a slip when the 3rd is a Wednesday.
  const isSlip = weekday !== undefined && !named.some((day) => weekdayOf(day) === weekday);
  const nearest = isSlip
    ? named.filter((day) => isNear(day, today)).map((day) => onOrAfter(Math.max(day - 3, today), weekday))
    : [];
  return [...new Set([...named, ...nearest])].sort((a, b) => a - b);
}
