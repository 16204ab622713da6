import {
  addWorkingDays,
  type Calendar,
  comingYearly,
  type Day,
  dayFrom,
  endOfMonth,
  FRIDAY,
  fieldsOf,
  inWeekOf,
  onOrAfter,
  SATURDAY,
  startOfMonth,
} from './calendar.ts';
import type { Facts } from './facts.ts';

export type Edge = 'start' | 'middle' | 'end';
export type Period = 'week' | 'month' | 'quarter' | 'year';

const MONTHS_IN = { month: 1, quarter: 3, year: 12 };

function edgeOfMonth(edge: Edge, day: Day): Day {
  return { start: startOfMonth(day), middle: startOfMonth(day) + 14, end: endOfMonth(day) }[edge];
}

function edgeOf(edge: Edge, period: Period, today: Day, steps: number): Day {
  if (period === 'week') return inWeekOf(today, { start: 1, middle: 3, end: FRIDAY }[edge]) + 7 * steps;
  const length = MONTHS_IN[period];
  const first = steps * length - ((fieldsOf(today).month - 1) % length);
  if (edge === 'middle' && length === 12) return endOfMonth(today, first + 5);
  const month = { start: 0, middle: Math.floor(length / 2), end: length - 1 }[edge];
  return edgeOfMonth(edge, startOfMonth(today, first + month));
}

/** "The end of the month". With no "this" or "next", an edge that has passed means the coming one. */
export function periodEdge(edge: Edge, period: Period, steps?: number): Facts {
  return {
    day({ today }) {
      const day = edgeOf(edge, period, today, steps ?? 0);
      return day < today && !steps ? edgeOf(edge, period, today, 1) : day;
    },
  };
}

export function namedMonthEdge(edge: Edge, month: number): Facts {
  return { yearly: (year) => edgeOfMonth(edge, dayFrom(year, month, 1)) };
}

/** Saturday, or today when the weekend has begun. */
export function weekend(weeksAhead: number): Facts {
  return {
    day: ({ today }) =>
      weeksAhead === 0
        ? Math.max(today, inWeekOf(today, SATURDAY))
        : onOrAfter(inWeekOf(today, 1), SATURDAY) + 7 * weeksAhead,
  };
}

/** A day picked within a month, which is named, or counted from this one. */
export function withinMonth(
  which: { month: number } | { monthsAhead: number },
  pick: (firstOfMonth: Day, calendar: Calendar) => Day | null,
): Facts {
  return {
    day: (calendar) =>
      'month' in which
        ? comingYearly(calendar.today, (year) => pick(dayFrom(year, which.month, 1), calendar))
        : pick(startOfMonth(calendar.today, which.monthsAhead), calendar),
  };
}

/** Weeks of a month are counted in sevens from its first day; -1 is its last seven days. */
export function nthWeek(which: { month: number } | { monthsAhead: number }, nth: number): Facts | null {
  const start = (first: Day): Day => (nth < 0 ? endOfMonth(first) - 6 : first + 7 * (nth - 1));
  return nth > 5 ? null : { weekFrom: withinMonth(which, start).day };
}

export function nthWorkingDay(nth: number): (firstOfMonth: Day, calendar: Calendar) => Day {
  return (first, calendar) => addWorkingDays(calendar, nth < 0 ? endOfMonth(first) + 1 : first - 1, nth);
}
