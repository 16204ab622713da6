import type { Parser } from 'chrono-node';
import { DIGIT_WORD, englishNumber, NUMBER_WORD, ORDINAL } from '../../text/numbers.ts';
import { part, pattern } from '../../text/pattern.ts';
import { addWorkingDays, type Day, existingDay, inWeekOf, latestYearly, onOrAfter } from '../calendar.ts';
import { countsNothing, endsClause, followsDayPreposition, isAlone, startsClause } from '../cues.ts';
import { daysAhead, type Facts } from '../facts.ts';
import { fullYear } from '../numeric.ts';
import { phrase } from '../phrase.ts';
import {
  FULL_WEEKDAY,
  MISSPELT_MONTH,
  MONTH,
  monthNumber,
  SPOKEN_YEAR,
  stepsOf,
  TOMORROW,
  WEEKDAY,
  WHICH,
  weekdayNumber,
  YEAR,
} from './words.ts';

const namedDay = phrase(
  pattern`\b(?:
    (?<twoAhead>(?:the )?day after (?:${TOMORROW}|next(?! [a-z]))|overmorrow)|(?<twoBack>(?:the )?day before yesterday)|
    (?<ahead>${TOMORROW})|(?<back>yesterday)|(?:later )?today|tdy
  )(?=s?\b)s?`,
  ({ twoAhead, twoBack, ahead, back }) => daysAhead(twoAhead ? 2 : twoBack ? -2 : ahead ? 1 : back ? -1 : 0),
);

const dayInPassing = phrase(
  pattern`\b(?:(?<ahead>the day after(?! [a-z])|(?:the )?(?:next|following) day)|(?:for the|this|the same) day
    (?! after| before))\b`,
  ({ ahead }, around) => ({ ...daysAhead(ahead ? 1 : 0), weak: !endsClause(around) }),
);

const workingDay = phrase(pattern`\b(?:the )?next (?:(?:business|working|work) ?day|weekday)\b`, () => ({
  day: (calendar) => addWorkingDays(calendar, calendar.today, 1),
}));

function weekdayFacts(weekday: number, which: string): Facts {
  if (/coming|following/.test(which)) return { day: ({ today }) => onOrAfter(today + 1, weekday) };
  if (/last|past|previous/.test(which)) return { day: ({ today }) => onOrAfter(today - 7, weekday) };
  return /ne?xt/.test(which) ? { weekday, weeksAhead: 1 } : { weekday };
}

const weekday = phrase(
  pattern`\b(?<which>(?:this |the )?${WHICH} )?(?<name>${WEEKDAY})\b(?<afterNext> after next\b)?`,
  ({ which = '', name = '', afterNext }, around) => {
    const number = weekdayNumber(name);
    if (afterNext) return { day: ({ today }) => onOrAfter(today + 1, number) + 7 };
    // "Sat", "sun" and "wed" are also plain words.
    const isWord = /^(?:sat|sun|weds?|mon)$/.test(name) && !which && !followsDayPreposition(around);
    const endsTask = endsClause(around) && !/\b(?:the|a|my|i|we|he|she|they|of|in|to|get|some) $/.test(around.before);
    return { ...weekdayFacts(number, which), weak: isWord && !endsTask };
  },
);

const weekAfterWeekday = phrase(
  pattern`\b(?:(?<name>${FULL_WEEKDAY})|(?<ahead>${TOMORROW})|today) week\b`,
  ({ name, ahead }, around) => {
    if (!endsClause(around)) return null;
    return name ? { day: ({ today }) => inWeekOf(today, weekdayNumber(name)) + 7 } : daysAhead(ahead ? 8 : 7);
  },
);

const weekdaysFromNow = phrase(
  pattern`\b(?<count>[1-9]|${DIGIT_WORD}) (?<name>${FULL_WEEKDAY})s from (?:now|today)\b`,
  ({ count = '', name = '' }) => ({
    day: ({ today }) => onOrAfter(today + 1, weekdayNumber(name)) + 7 * (englishNumber(count) - 1),
  }),
);

const AFTER_WEEKDAY = pattern`\b${WEEKDAY}[.,]? $`;
const BEFORE_PERIOD = pattern`^ (?:of (?:the )?|(?=${WHICH}|each|every))(?:each |every )?(?:${WHICH} |other )?month\b`;

const dayOfMonth = phrase(
  pattern`\b(?<article>the )?(?<day>${ORDINAL})(?: day(?= of))?\b(?<ofMonth> of the month\b)?`,
  ({ article, day = '', ofMonth }, around) => {
    const dates = [{ day: englishNumber(day) }];
    if (ofMonth || BEFORE_PERIOD.test(around.after)) return { dates };
    if (!countsNothing(around)) return null;
    const isProposed = /\b(?:(?:how|what) about|let's say) $/.test(around.before) && article && /\d/.test(day);
    const isCued = followsDayPreposition(around) && (/\d/.test(day) || !/\b(?:for|from) $/.test(around.before));
    if (isCued || isProposed || AFTER_WEEKDAY.test(around.before)) return { dates };
    return /\d/.test(day) || (isAlone(around) && article) ? { dates, weak: !isAlone(around) } : null;
  },
);

const AFTER_MONTH_AHEAD = pattern`\b${WHICH} month,? (?:on )?$`;
const BEFORE_MONTH_AHEAD = pattern`^ (?:of )?${WHICH} month\b`;

/** In "Friday 23" and "Friday the 10" the number is the day; in "Friday 10" it is the hour, unless an hour follows. */
const plainDayNumber = phrase(
  pattern`\b(?<article>the )?(?<number>\d{1,2}|${NUMBER_WORD})\b(?![:.]\d)`,
  ({ article, number = '' }, around) => {
    const { before, after } = around;
    const day = englishNumber(number);
    if (day < 1 || day > 31) return null;
    const isIntroduced = article !== undefined || followsDayPreposition(around);
    if (BEFORE_MONTH_AHEAD.test(after) && (isIntroduced || after.startsWith(' of'))) return { dates: [{ day }] };
    const isDay = article !== undefined || day > 12 || /^,? (?:at\b|@|\d)/.test(after);
    const isPlaced =
      (AFTER_WEEKDAY.test(before) && isDay) ||
      AFTER_MONTH_AHEAD.test(before) ||
      (/\d/.test(number) && /\b(?:on|by|due) $/.test(before) && article !== undefined && endsClause(around));
    return isPlaced && countsNothing(around) ? { dates: [{ day }] } : null;
  },
);

const DAY_IN_WORDS = part`${ORDINAL}|${NUMBER_WORD}`;

/** The month-name forms that chrono's own parsers leave out, among them days that no month has. */
const monthFirst = phrase(
  pattern`(?<!(?:\d|st|nd|rd|th|of) )\b(?<month>${MONTH})\.? ?(?:the (?<named>${ORDINAL}|\d{1,2})|
    (?<day>${DAY_IN_WORDS}|3[2-9]))\b`,
  ({ month = '', named, day = '' }, around) =>
    /\d/.test(named ?? day) || countsNothing(around) || / (?:two thousand|twenty|nineteen|\d{4})/.test(around.after)
      ? { dates: [{ month: monthNumber(month), day: englishNumber(named ?? day) }] }
      : null,
);

const dayFirst = phrase(
  pattern`\b(?:the )?(?:(?<day>${DAY_IN_WORDS}|\d{1,2})(?: day)? (?:of|in(?<=(?:st|nd|rd|th|day) in))|
    (?<bare>3[2-9](?:st|nd|rd|th)?|\d{1,2}[.,]|\d{1,2} (?:st|nd|rd|th)(?: of)?|${NUMBER_WORD})) (?<month>${MONTH})\b`,
  ({ month = '', day, bare = '' }, around) => {
    // "One may" is no date, and the 2 of "step 2. March 5" is not its day.
    const isDoubtful = /^[a-z]|[.,]$/.test(bare);
    const isCued = followsDayPreposition(around) || around.before === '' || AFTER_WEEKDAY.test(around.before);
    const hasYear = /^,? \d{4}\b/.test(around.after);
    if (isDoubtful && (/^\.? \d{1,2}(?![\d:])/.test(around.after) || !(hasYear || (isCued && countsNothing(around)))))
      return null;
    return { dates: [{ month: monthNumber(month), day: englishNumber(day ?? bare) }] };
  },
);

const misspeltDate = phrase(
  pattern`\b(?:(?<month>${MISSPELT_MONTH})\.? (?<day>\d{1,2})(?:st|nd|rd|th)?|
    (?<leadingDay>\d{1,2})(?:st|nd|rd|th)? (?<laterMonth>${MISSPELT_MONTH}))\b`,
  ({ month, day, leadingDay, laterMonth = '' }) => ({
    dates: [{ month: monthNumber(month ?? laterMonth), day: Number(day ?? leadingDay) }],
  }),
);

const AFTER_DATE = pattern`(?:${MONTH}|\d|st|nd|rd|th|day|eve|easter|christmas|thanksgiving|halloween)[.,]? (?:of |
  in )?(?:(?:the )?year )?$|(?:\bin|\byear) $|^$`;

const year = phrase(
  pattern`(?:\b(?<digits>${YEAR})|'(?<short>\d\d)|\b(?<spoken>${SPOKEN_YEAR}))\b`,
  ({ digits, short, spoken = '' }, around) => {
    if (short) return { year: fullYear(short), weak: true };
    if (digits)
      return AFTER_DATE.test(around.before) && countsNothing(around) ? { year: Number(digits), weak: true } : null;
    const years = englishNumber(spoken.replace(/^(?:two thousand|twenty|nineteen)/, ''));
    // "Twenty five" is a number, and "twenty oh five" a year.
    if (years < 10 && !/thousand| oh /.test(spoken)) return null;
    return { year: (spoken.startsWith('n') ? 1900 : 2000) + years, weak: true };
  },
);

/** In "the end of May 2027" the month belongs to the words before it. */
const AFTER_PLACE = /(?:\d|st|nd|rd|th|day|week|end|start|beginning|middle) $/;

const monthApart = phrase(
  pattern`\b(?:in|of|next|this) (?<month>${MONTH})(?:,? (?<inYear>${YEAR}))?\b(?! ?\d| the )`,
  ({ month = '', inYear }, { before }) => {
    if (inYear && AFTER_PLACE.test(before)) return null;
    return { month: monthNumber(month), year: inYear ? Number(inYear) : undefined, weak: true };
  },
);

/** "Last November 30". */
const latestDate = phrase(
  pattern`\b(?:last|this past) (?<month>${MONTH})\.? (?:the )?(?<day>${ORDINAL}|\d{1,2})\b(?!,? \d{4})`,
  ({ month = '', day = '' }, around) => {
    const inYear = (year: number): Day | null => existingDay(year, monthNumber(month), englishNumber(day));
    return countsNothing(around) ? { day: ({ today }) => latestYearly(today, inYear) } : null;
  },
);

const period = phrase(
  pattern`\b(?:(?:the |this )?(?<which>${WHICH}) (?<unit>week|wk|month|year)|
    (?:the )?(?<later>week|month) (?:after next|(?<back>before last)))\b
    (?:'s(?= ${WEEKDAY}))?`,
  ({ which, unit, later, back }, around) => {
    const steps = back ? -2 : later ? 2 : stepsOf(which);
    if (unit === 'year') return { yearsAhead: steps, weak: true };
    // Within a clause it describes something: "draft the next week plan".
    const weak = steps < 0 || !(startsClause(around) || countsNothing(around));
    return (unit ?? later) === 'month' ? { monthsAhead: steps, weak } : { weeksAhead: steps, weak };
  },
);

export const englishDays: Parser[] = [
  namedDay,
  dayInPassing,
  workingDay,
  weekday,
  weekAfterWeekday,
  weekdaysFromNow,
  dayOfMonth,
  plainDayNumber,
  monthFirst,
  dayFirst,
  misspeltDate,
  year,
  monthApart,
  latestDate,
  period,
];
