import type { Parser } from 'chrono-node';
import { englishNumber, ORDINAL } from '../../text/numbers.ts';
import { part, pattern } from '../../text/pattern.ts';
import {
  comingYearly,
  type Day,
  dayFrom,
  endOfMonth,
  inWeekOf,
  nthWeekday,
  onOrAfter,
  SUNDAY,
  startOfMonth,
} from '../calendar.ts';
import { countsNothing, startsClause } from '../cues.ts';
import {
  type Edge,
  namedMonthEdge,
  nthWeek,
  nthWorkingDay,
  type Period,
  periodEdge,
  weekend,
  withinMonth,
} from '../edges.ts';
import { at, END_OF_DAY, END_OF_WORK } from '../facts.ts';
import { phrase } from '../phrase.ts';
import { FULL_WEEKDAY, MONTH, monthNumber, stepsOf, TOMORROW, WEEKDAY, WHICH, weekdayNumber, YEAR } from './words.ts';

const EDGE = part`(?:the )?(?<edge>end|(?:last|final) day|start|beginning|first day|middle) of `;
const PERIODS: Record<string, Period> = { w: 'week', m: 'month', q: 'quarter', y: 'year' };

function edgeNamed(word: string): Edge {
  if (word.startsWith('mid')) return 'middle';
  return /^(?:end|last|final)/.test(word) ? 'end' : 'start';
}

const endOfDay = phrase(
  pattern`\b(?:
    (?:the )?(?<work>cob|eob|close of (?:business|play)|end of (?:the )?(?:business|work(?:ing)? ?day|business day|
    work))|
    (?:the )?(?:eod|end[ -]of[ -](?:the )?day)|day's end|
    (?:the )?end of(?= (?:today|tonight|${TOMORROW}|(?:the )?(?:${WHICH} )?${WEEKDAY})\b)
  )\b`,
  ({ work }, { before }) => {
    if (/\bon the $|corn $/.test(before)) return null;
    return work ? END_OF_WORK : END_OF_DAY;
  },
);

const startOfDay = phrase(pattern`\b(?:first thing|(?:the )?(?:start|beginning) of (?:the )?day)\b`, () => ({
  ...at(9),
  weak: true,
}));

const edgeOfPeriod = phrase(
  pattern`\b(?:
    ${EDGE}(?:the )?(?:(?<which>${WHICH}) )?(?:work(?:ing)? ?)?(?<unit>week|month|quarter|year)|
    (?:the )?eo(?<letter>[wmqy])|(?<ending>month|quarter|year)[ -]end|mid-?(?<halved>week|month)
  )\b`,
  ({ edge = 'end', which, unit, letter, ending, halved }, around) => {
    const period = PERIODS[(unit ?? letter ?? ending ?? halved ?? '').charAt(0)] ?? 'month';
    // "The month-end report" is a name.
    if (!countsNothing(around) && (ending || halved || !startsClause(around))) return null;
    return periodEdge(halved ? 'middle' : edgeNamed(edge), period, which ? stepsOf(which) : undefined);
  },
);

const edgeOfNamedMonth = phrase(
  pattern`\b(?:${EDGE}|mid[ -])(?:(?<month>${MONTH})|q(?<quarter>[1-4]))\b`,
  ({ edge = 'middle', month, quarter }) => {
    const monthOfQuarter = Number(quarter) * 3 - { start: 2, middle: 1, end: 0 }[edgeNamed(edge)];
    return namedMonthEdge(edgeNamed(edge), month ? monthNumber(month) : monthOfQuarter);
  },
);

const comingWeekend = phrase(
  pattern`\b(?:(?:this )?(?<which>${WHICH})|(?:over|on|at|by|during|before) the) weekend\b`,
  ({ which }) => weekend(which?.includes('coming') ? 0 : stepsOf(which)),
);

export const NTH = part`${ORDINAL}|last`;
export const WORKING_DAY = part`(?:business|working|work) ?day|weekday`;

export function nthOf(word: string): number {
  return word === 'last' ? -1 : englishNumber(word);
}

const placeInMonth = phrase(
  pattern`\b(?:the )?(?<nth>${NTH}) (?:(?<weekday>${WEEKDAY})|(?<working>${WORKING_DAY})|day) (?:of |in |
    (?=next month|this month))
    (?:(?<month>${MONTH})|(?:the )?(?<which>${WHICH}) month)\b`,
  ({ nth = '', weekday, working, month, which }) => {
    const place = nthOf(nth);
    const pick = (first: number): number | null => {
      if (weekday) return nthWeekday(first, weekdayNumber(weekday), place);
      return place < 0 ? endOfMonth(first) : first + place - 1;
    };
    if (!weekday && !working && place > 0) return null;
    if (month && !working) return { yearly: (year) => pick(dayFrom(year, monthNumber(month), 1)) };
    const within = month ? { month: monthNumber(month) } : { monthsAhead: stepsOf(which) };
    return withinMonth(within, working ? nthWorkingDay(place) : pick);
  },
);

const monthThenPlace = phrase(
  pattern`\b(?:in (?<month>${MONTH})|(?<which>${WHICH}) month),? (?:on )?the (?<nth>${NTH}) (?<weekday>${WEEKDAY})\b`,
  ({ month, which, nth = '', weekday = '' }) =>
    withinMonth(month ? { month: monthNumber(month) } : { monthsAhead: stepsOf(which) }, (first) =>
      nthWeekday(first, weekdayNumber(weekday), nthOf(nth)),
    ),
);

const nextToLast = phrase(
  pattern`\b(?:the )?(?:(?:second|2nd|next)[ -](?:to[ -])?last|penultimate) (?:(?<weekday>${WEEKDAY})|day) (?:of|in)[ ]
    (?:(?<month>${MONTH})|(?:the|(?<which>${WHICH})) month)\b`,
  ({ weekday, month, which }) => {
    const pick = (first: Day): Day =>
      weekday ? onOrAfter(endOfMonth(first) - 13, weekdayNumber(weekday)) : endOfMonth(first) - 1;
    if (month) return { yearly: (year) => pick(dayFrom(year, monthNumber(month), 1)) };
    return withinMonth({ monthsAhead: stepsOf(which) }, pick);
  },
);

/** An ISO week, which holds 4 January when it is the first. It counts only beside a weekday. */
const numberedWeek = phrase(
  pattern`\b(?:(?:calendar )?week|cw|wk) ?(?<number>[1-4]?\d|5[0-3])\b(?![:./]\d| ?[ap]m)`,
  ({ number }, around) => {
    if (Number(number) < 1 || /\b(?:next|this|last|a|per) $/.test(around.before)) return null;
    const sunday = (year: number): Day => inWeekOf(dayFrom(year, 1, 4), SUNDAY) + 7 * (Number(number) - 1);
    return { weekFrom: ({ today }) => (comingYearly(today, sunday) ?? today) - 6, weak: true };
  },
);

const placeInYear = phrase(
  pattern`\b(?:the )?(?<nth>${NTH}) (?:(?<weekday>${WEEKDAY})|day) (?:of|in) (?:(?<year>${YEAR})|
    (?:the )?(?<which>${WHICH}) year)\b`,
  ({ nth = '', weekday, year, which }) => {
    const place = nthOf(nth);
    const yearly = (inYear: number): Day => {
      const [first, last] = [dayFrom(inYear, 1, 1), dayFrom(inYear, 12, 31)];
      if (!weekday) return place < 0 ? last : first + place - 1;
      const number = weekdayNumber(weekday);
      return place < 0 ? onOrAfter(last - 6, number) : onOrAfter(first, number) + 7 * (place - 1);
    };
    return year ? { yearly, year: Number(year) } : { yearly, yearsAhead: stepsOf(which) };
  },
);

const weekOfMonth = phrase(
  pattern`\b(?:the )?(?<nth>${NTH}) week (?:of|in) (?:(?<month>${MONTH})|(?:the )?(?<which>${WHICH}) month)\b`,
  ({ nth = '', month, which }) =>
    nthWeek(month ? { month: monthNumber(month) } : { monthsAhead: stepsOf(which) }, nthOf(nth)),
);

const edgeOfYear = phrase(pattern`\b${EDGE}(?<year>${YEAR})\b`, ({ edge = 'end', year }) => ({
  ...namedMonthEdge(edge === 'middle' ? 'end' : edgeNamed(edge), { start: 1, middle: 6, end: 12 }[edgeNamed(edge)]),
  year: Number(year),
}));

/** With no month, "the third Thursday" is the coming one. */
const nthWeekdayAlone = phrase(
  pattern`\b(?:the )?(?<nth>first|second|third|fourth|1st|2nd|3rd|4th) (?<weekday>${FULL_WEEKDAY})\b`,
  ({ nth = '', weekday = '' }, { before }) => {
    const inMonth = (day: Day): Day => nthWeekday(day, weekdayNumber(weekday), nthOf(nth)) ?? day;
    // In "do this first Monday", "first" is no place in the month.
    if (before !== '' && !/\b(?:on|by|for) $/.test(before)) return null;
    return { day: ({ today }) => (inMonth(today) >= today ? inMonth(today) : inMonth(startOfMonth(today, 1))) };
  },
);

export const englishPeriods: Parser[] = [
  endOfDay,
  startOfDay,
  edgeOfPeriod,
  edgeOfNamedMonth,
  comingWeekend,
  placeInMonth,
  monthThenPlace,
  nextToLast,
  numberedWeek,
  placeInYear,
  weekOfMonth,
  edgeOfYear,
  nthWeekdayAlone,
];
