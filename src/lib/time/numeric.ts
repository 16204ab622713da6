import type { Parser } from 'chrono-node';
import { HAS_HAN, part, pattern } from '../text/pattern.ts';
import { countsNothing, endsClause, followsDayPreposition, isAlone, isLabel, startsClause } from './cues.ts';
import { MONTH, monthNumber, WEEKDAY, YEAR } from './en/words.ts';
import { at, type WrittenDate } from './facts.ts';
import { phrase, type Surroundings } from './phrase.ts';

const SEPARATOR = part` ?[-/\\] ?|\.`;
const MONTH_NAME = new RegExp(MONTH);
const AFTER_WEEKDAY = pattern`\b${WEEKDAY}[.,]? $`;

export function fullYear(digits: string): number {
  const year = Number(digits);
  if (digits.length > 2) return year;
  return year + (year < 70 ? 2000 : 1900);
}

function isPlausible({ month = 1, day }: WrittenDate): boolean {
  return month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

function isCued(around: Surroundings): boolean {
  return followsDayPreposition(around) || isAlone(around) || AFTER_WEEKDAY.test(around.before);
}

function isChinese({ before, after }: Surroundings): boolean {
  return HAS_HAN.test(before + after);
}

/** A piece of a longer code, such as a phone number. */
function isInCode({ before, after }: Surroundings): boolean {
  return /[a-z0-9]-$/.test(before) || /^-[a-z0-9](?!\d?[-/.]\d)/.test(after);
}

function bothOrders(first: number, second: number, year?: number): WrittenDate[] {
  const readings: WrittenDate[] = [
    { year, month: first, day: second, order: 'month-first' },
    { year, month: second, day: first, order: 'day-first' },
  ];
  return readings.filter(isPlausible);
}

const yearFirst = phrase(
  pattern`(?<year>${YEAR})(?:${SEPARATOR}(?<month>\d{1,2})${SEPARATOR}(?<day>\d{1,2})|(?<packed>[01]\d[0-3]\d))
    (?!\d)[日号]?`,
  ({ year, month, day, packed }, around) => {
    if (isInCode(around) || isLabel(around) || (packed && !isCued(around))) return null;
    const date = {
      year: Number(year),
      month: Number(month ?? packed?.slice(0, 2)),
      day: Number(day ?? packed?.slice(2)),
    };
    return { dates: [date] };
  },
);

const threeNumbers = phrase(
  pattern`(?<first>\d{1,2})(?<separator>${SEPARATOR})(?<second>\d{1,2})\k<separator>(?<third>${YEAR}|\d{1,2})(?!\d)`,
  ({ first = '', separator, second, third = '' }, around) => {
    const hasFullYear = third.length === 4;
    // "2.10.24" is a version.
    if (isInCode(around) || isLabel(around) || (separator === '.' && !hasFullYear && !isCued(around))) return null;
    const yearLast = third.length > 1 ? bothOrders(Number(first), Number(second), fullYear(third)) : [];
    const yearAhead = { year: fullYear(first), month: Number(second), day: Number(third) };
    const mayLeadWithYear = !hasFullYear && first.length === 2 && (isChinese(around) || yearLast.length === 0);
    const dates = mayLeadWithYear && isPlausible(yearAhead) ? [yearAhead] : yearLast;
    return dates.length > 0 || hasFullYear ? { dates } : null;
  },
);

/** Spaces part a date only where a full year and the words around leave no doubt. */
const spaced = phrase(
  pattern`\b(?:(?<leadingYear>${YEAR}),? (?<month>\d{1,2}),? (?<day>\d{1,2})|
    (?<first>\d{1,2}) (?<second>\d{1,2}),? (?<year>${YEAR}))\b(?![:-]\d)`,
  ({ leadingYear, month, day, first, second, year }, around) => {
    const dates = leadingYear
      ? [{ year: Number(leadingYear), month: Number(month), day: Number(day) }].filter(isPlausible)
      : bothOrders(Number(first), Number(second), Number(year));
    const isPlaced = isCued(around) || (endsClause(around) && /[a-z] $/.test(around.before) && !isLabel(around));
    return dates.length > 0 && isPlaced && countsNothing(around) ? { dates } : null;
  },
);

const packedStamp = phrase(
  pattern`\b(?<year>${YEAR})(?<month>[01]\d)(?<day>[0-3]\d)t(?<hour>[0-2]\d)(?<minute>[0-5]\d)(?<second>[0-5]\d)?(?<utc>z)?\b`,
  ({ year, month, day, hour, minute, second = '0', utc }) => ({
    dates: [{ year: Number(year), month: Number(month), day: Number(day) }],
    ...at(Number(hour), Number(minute), Number(second)),
    zone: utc && 'UTC',
  }),
);

const twoNumbers = phrase(
  pattern`(?<first>\d{1,2})(?<separator>[-/.])(?<second>\d{1,2})(?!\d)(?<mark>[日号])?`,
  ({ first, separator, second, mark }, around) => {
    const dates = bothOrders(Number(first), Number(second));
    if (isInCode(around) || isLabel(around) || /^[个件人次天周月点岁倍杯份页章元块万年小分]/.test(around.after))
      return null;
    const isPlaced = mark || (separator === '/' ? isCued(around) : /\b(?:on|due) $/.test(around.before));
    if (!isPlaced) {
      const isRatio = `${first}/${second}` === '24/7' || /^ (?:of|a|an|the|in)\b/.test(around.after);
      if (separator !== '/' || isRatio || dates.length === 0) return null;
    }
    if (!countsNothing(around) && !(startsClause(around) && Number(second) > 8)) return null;
    const monthFirst = dates.filter(({ order }) => order === 'month-first');
    return { dates: isChinese(around) && monthFirst.length > 0 ? monthFirst : dates };
  },
);

const DAY = part`\d{1,2}(?:st|nd|rd|th)?`;
const JOINT = part`[-/]|[.,]? ?`;
const MARK = part`[-/]|\. ?`;

/** A month's name and a full year leave no doubt, so the three may come in any order. Chrono reads the usual two. */
const anyOrder = phrase(
  pattern`\b(?<date>
    ${YEAR}${JOINT}${MONTH}${JOINT}${DAY}|${YEAR}${MARK}${DAY}${MARK}${MONTH}|
    ${MONTH}${MARK}${YEAR}${MARK}${DAY}|${DAY}${MARK}${YEAR}${MARK}${MONTH}|
    ${DAY}\. ?${MONTH}[. ]${YEAR}|${MONTH}\.${DAY}\.${YEAR}
  )\b(?!:\d| ?[ap]m\b)`,
  ({ date = '' }, around) => {
    const [day, year] = (date.match(/\d+/g) ?? []).map(Number).sort((a, b) => a - b);
    const month = monthNumber(MONTH_NAME.exec(date)?.[0] ?? '');
    return day === undefined || isLabel(around) ? null : { dates: [{ year, month, day }] };
  },
);

/** Chrono would take the 26 of "Jan-15-26" for the end of a range. */
const dashedShortYear = phrase(
  pattern`\b(?<month>${MONTH})(?<mark>[-/])(?<day>\d{1,2})\k<mark>(?<year>\d\d)\b`,
  ({ month = '', day, year = '' }) => ({
    dates: [{ year: fullYear(year), month: monthNumber(month), day: Number(day) }],
  }),
);

export const numericDates: Parser[] = [
  yearFirst,
  threeNumbers,
  spaced,
  packedStamp,
  twoNumbers,
  anyOrder,
  dashedShortYear,
];
