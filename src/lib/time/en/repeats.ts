import type { Parser } from 'chrono-node';
import { englishNumber, NUMBER_WORD, ORDINAL } from '../../text/numbers.ts';
import { part, pattern } from '../../text/pattern.ts';
import { countsNothing, endsClause, followsDayPreposition, startsClause } from '../cues.ts';
import { at, repeatEvery } from '../facts.ts';
import { phrase } from '../phrase.ts';
import { onMonthDay, onWeekdays, type RepeatRule, WEEKEND, WORKING_WEEK } from '../repeat/rule.ts';
import { UNIT, unitOf } from './offsets.ts';
import { NTH, nthOf, WORKING_DAY } from './periods.ts';
import { DAY_PART, dayPartOf, FULL_WEEKDAY, MONTH, monthNumber, WEEKDAY, weekdayNumber } from './words.ts';

/** Todoist writes "every!" for a repeat that counts from completion. */
const EVERY = part`every!?|each`;
const INTERVAL = part`other|alternate|\d{1,4}(?:st|nd|rd|th)?|${ORDINAL}|${NUMBER_WORD}|half(?: an?)?|couple(?: of)?|
  few`;
const AND = part`,? and |,? ?& ?|, ?|/| `;
const TO = part` ?- ?| (?:to|through|thru) `;
const WEEKDAY_LIST = part`${WEEKDAY}s?(?:(?:${AND}|${TO})(?:every )?${WEEKDAY}s?\b){0,6}`;
const MONTHLY = part`(?:of|in) (?:the|${EVERY}(?: (?<months>${INTERVAL}))?) months?`;

function intervalOf(words = 'one'): number {
  if (/other|alternate|couple/.test(words)) return 2;
  if (words === 'few') return 3;
  return words.startsWith('half') ? 0.5 : englishNumber(words);
}

const WEEKDAYS_AND_RANGES = new RegExp(part`(?<range>${TO})?\b(?<name>${WEEKDAY})`, 'g');

function weekdaysIn(list: string): number[] {
  const weekdays: number[] = [];
  for (const { groups = {} } of list.matchAll(WEEKDAYS_AND_RANGES)) {
    const weekday = weekdayNumber(groups.name ?? '');
    for (let day = weekdays.at(-1) ?? weekday; groups.range && day !== weekday; day = (day % 7) + 1) weekdays.push(day);
    weekdays.push(weekday);
  }
  return weekdays;
}

function weekly(weekdays: number[], interval = 1): RepeatRule {
  return { frequency: 'WEEKLY', interval, days: onWeekdays(weekdays) };
}

const EXCEPT = part`,? (?:except|but not|but|excluding)(?: on| for)? (?<except>${WEEKDAY_LIST}|(?:the )?weekends?)`;

const everyUnit = phrase(
  pattern`\b(?:(?:once )?${EVERY}(?: single)? ?(?:(?<interval>${INTERVAL})[ -]?)?|once (?:an?|per) |
    (?:on )?(?<alternate>alternate) )
    (?:(?<weekend>weekends?)|(?<unit>${UNIT}|[mhdw])|(?<partOfDay>${DAY_PART})s?)\b
    (?: on (?<on>${WEEKDAY_LIST})\b)?${EXCEPT}?`,
  ({ interval, alternate, weekend, unit = 'day', partOfDay, on, except }, around) => {
    const amount = intervalOf(interval ?? alternate);
    if (/\b(?:an|my|the|our|for) $/.test(around.before) && !countsNothing(around)) return null;
    if (weekend) return { repeat: { frequency: 'WEEKLY', interval: amount, days: WEEKEND } };
    const [name, times] = unitOf(unit);
    const part = partOfDay ? dayPartOf(partOfDay) : undefined;
    if (on && (name === 'week' || name === 'day')) return { repeat: weekly(weekdaysIn(on), amount * times), part };
    if (amount === 1 && (name === 'working day' || (except && name === 'day'))) {
      const left = except?.includes('weekend') ? [6, 7] : weekdaysIn(except ?? '');
      const days = [1, 2, 3, 4, 5, ...(name === 'day' ? [6, 7] : [])].filter((day) => !left.includes(day));
      return { repeat: days.length > 0 ? weekly(days) : 'unsupported', part };
    }
    return { repeat: on || except ? 'unsupported' : repeatEvery(amount * times, name), part };
  },
);

const everyWeekday = phrase(
  pattern`\b(?:${EVERY} (?:(?<interval>other|alternate|second|2nd) )?|(?<alternate>alternate) )
    (?<list>${WEEKDAY_LIST})\b`,
  ({ interval, alternate, list = '' }) => ({ repeat: weekly(weekdaysIn(list), intervalOf(interval ?? alternate)) }),
);

const pluralDays = phrase(
  pattern`\b(?:
    (?<list>(?=${FULL_WEEKDAY}s\b)${WEEKDAY_LIST})|(?<name>${WEEKDAY}|weekday) (?<partOfDay>${DAY_PART})s|
    (?<kind>weekdays|workdays|working days|business days|weekends)|(?<parts>${DAY_PART})s
  )\b`,
  ({ list, name, partOfDay, kind, parts }, around) => {
    if (!countsNothing(around) && !startsClause(around) && !/^ \d/.test(around.after)) return null;
    if (parts) return { repeat: { frequency: 'DAILY' }, part: dayPartOf(parts), weak: true };
    const part = partOfDay ? dayPartOf(partOfDay) : undefined;
    if (!kind && name !== 'weekday') return { repeat: weekly(weekdaysIn(list ?? name ?? '')), part };
    const repeat: RepeatRule = { frequency: 'WEEKLY', days: kind === 'weekends' ? WEEKEND : WORKING_WEEK };
    return {
      repeat,
      part,
      weak:
        !part &&
        !followsDayPreposition(around) &&
        around.before !== '' &&
        !(endsClause(around) && !/\b(?:the|of|love|hate|two|few|many) $/.test(around.before)),
    };
  },
);

/** "Mon-Fri at 9" is a schedule, where "away Mon-Fri" is one stretch. */
const workingWeek = phrase(pattern`\bmon(?:day)?${TO}fri(?:day)?\b`, (_groups, { after }) =>
  /^,? (?:at |@ ?)?\d/.test(after) ? { repeat: { frequency: 'WEEKLY', days: WORKING_WEEK } } : null,
);

const ADVERBS: Record<string, RepeatRule> = {
  hourly: { frequency: 'HOURLY' },
  daily: { frequency: 'DAILY' },
  nightly: { frequency: 'DAILY' },
  weekly: { frequency: 'WEEKLY' },
  biweekly: { frequency: 'WEEKLY', interval: 2 },
  fortnightly: { frequency: 'WEEKLY', interval: 2 },
  monthly: { frequency: 'MONTHLY' },
  bimonthly: { frequency: 'MONTHLY', interval: 2 },
  quarterly: { frequency: 'MONTHLY', interval: 3 },
  semiannually: { frequency: 'MONTHLY', interval: 6 },
  yearly: { frequency: 'YEARLY' },
  annually: { frequency: 'YEARLY' },
};

const adverb = phrase(
  pattern`\b(?:repeat(?:s|ing)? |(?<basis>on an? ))?
    (?<word>hourly|daily|nightly|(?:bi-?)?(?:weekly|monthly)|fortnightly|quarterly|yearly|(?:semi-?)?annually)\b
    (?: basis\b)?(?: on (?<on>${WEEKDAY_LIST})\b)?`,
  ({ word = '', basis, on }, around) => {
    const rule = ADVERBS[word.replace('-', '')];
    // "The weekly report" is a name, not a schedule.
    const isAdjective = !basis && /\b(?:the|an?|my|our|your|this) $/.test(around.before);
    if (!rule || isAdjective || !(on || countsNothing(around) || /^ \d/.test(around.after))) return null;
    if (on) return { repeat: rule.frequency === 'WEEKLY' ? weekly(weekdaysIn(on), rule.interval) : 'unsupported' };
    return { repeat: rule, part: word === 'nightly' ? 'night' : undefined };
  },
);

const placeInEveryMonth = phrase(
  pattern`\b(?<every>${EVERY} (?:month on )?|monthly on )?(?:the )?(?<places>${NTH}(?:${AND}(?:the )?${NTH}){0,5})
    (?: (?:(?<weekday>${WEEKDAY})|(?<working>${WORKING_DAY})|(?<day>day)))?\b(?<monthly> ${MONTHLY}\b)?`,
  ({ every, places = '', weekday, working, day, monthly, months }, around) => {
    const nths = places.split(/,? (?:and|&) (?:the )?|, ?(?:the )?|\/|(?<=st|nd|rd|th) /).map(nthOf);
    const isEveryOther =
      !monthly && !every?.includes('month') && (day || /^(?:second|2nd)$/.test(places)) && nths[0] !== -1;
    if (!(every || monthly) || isEveryOther || (!monthly && !countsNothing(around) && !/^ \d/.test(around.after)))
      return null;
    const rule: RepeatRule = { frequency: 'MONTHLY', interval: intervalOf(months) };
    if (weekday) return { repeat: { ...rule, days: nths.map((nth) => ({ nth, weekday: weekdayNumber(weekday) })) } };
    if (working) return { repeat: { ...rule, days: WORKING_WEEK, positions: nths } };
    // "On the 15th of the month" is said of the coming one.
    if (!every && !day && monthly?.includes(' the ') && nths.length === 1) return null;
    return { repeat: { ...rule, ...(nths.length === 1 ? onMonthDay(nths[0] ?? 1) : { monthDays: nths }) } };
  },
);

const edgeOfEveryMonth = phrase(
  pattern`\b(?:(?:the )?(?<edge>end|start|beginning) of ${EVERY} (?<unit>week|month|quarter|year)|
    ${EVERY} month[ -]end)\b`,
  ({ edge = 'end', unit = 'month' }) => {
    const isEnd = edge === 'end';
    if (unit === 'week') return { repeat: weekly([isEnd ? 5 : 1]) };
    const months = { quarter: isEnd ? [3, 6, 9, 12] : [1, 4, 7, 10], year: [isEnd ? 12 : 1] }[unit];
    return { repeat: { frequency: months ? 'YEARLY' : 'MONTHLY', months, monthDays: [isEnd ? -1 : 1] } };
  },
);

const everyDate = phrase(
  pattern`\b${EVERY} (?:(?<month>${MONTH}) (?<day>${ORDINAL}|\d{1,2})|(?<dayFirst>${ORDINAL}|\d{1,2}) (?:of )?
    (?<monthLast>${MONTH}))\b`,
  ({ month, day, dayFirst = '', monthLast = '' }) => ({
    repeat: { frequency: 'YEARLY' },
    dates: [{ month: monthNumber(month ?? monthLast), day: englishNumber(day ?? dayFirst) }],
  }),
);

/** The date that follows is read by its own parser, which knows the order of day and month. */
const everyNumericDate = phrase(pattern`\b${EVERY}(?= \d{1,2}/\d{1,2}(?![\d/]))`, () => ({
  repeat: { frequency: 'YEARLY' },
  weak: true,
}));

const hoursOfTheDay = phrase(
  pattern`\b(?:hourly|${EVERY} (?:(?<interval>${INTERVAL}) )?hours?),? (?:from|between)[ ]
    (?<first>\d{1,2})(?::00)? ?(?<firstHalf>[ap]m)?(?:${TO}| and | until )(?<last>\d{1,2})(?::00)? ?
    (?<lastHalf>[ap]m)?\b`,
  ({ interval, first, firstHalf, last, lastHalf }) => {
    const hourOf = (digits?: string, half?: string): number =>
      half ? (Number(digits) % 12) + (half === 'pm' ? 12 : 0) : Number(digits);
    const [from, said, step] = [hourOf(first, firstHalf), hourOf(last, lastHalf), intervalOf(interval)];
    const to = said <= from && !lastHalf ? said + 12 : said;
    if (step < 1 || to <= from || to > 23) return { repeat: 'unsupported' };
    const hours = Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, index) => from + index * step);
    return { repeat: { frequency: 'DAILY', hours }, ...at(from) };
  },
);

/** It does not say on which days or at which hours. */
const severalTimes = phrase(
  pattern`\b(?:twice|thrice|(?:\d{1,2}|${NUMBER_WORD}) times) (?:(?:an?|per|each|every) (?:hour|day|week|month|year)|
    daily|weekly|monthly)\b`,
  () => ({ repeat: 'unsupported' }),
);

export const englishRepeats: Parser[] = [
  placeInEveryMonth,
  everyUnit,
  everyWeekday,
  pluralDays,
  workingWeek,
  adverb,
  edgeOfEveryMonth,
  everyDate,
  everyNumericDate,
  hoursOfTheDay,
  severalTimes,
];
