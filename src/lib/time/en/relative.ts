import type { Parser } from 'chrono-node';
import { DIGIT_WORD, englishNumber, ORDINAL } from '../../text/numbers.ts';
import { part, pattern } from '../../text/pattern.ts';
import { onOrAfter } from '../calendar.ts';
import { countsNothing, endsClause, isNarrated } from '../cues.ts';
import { daysAhead, type Finding, type Offset, sumOffsets } from '../facts.ts';
import { HOLIDAY } from '../holidays.ts';
import { phrase } from '../phrase.ts';
import { DURATION, englishDuration } from './offsets.ts';
import { dayPartOf, FULL_WEEKDAY, MONTH, stepsOf, TOMORROW, WEEKDAY, weekdayNumber } from './words.ts';

// Days that are told by another day.

const DATE_AHEAD = pattern`^ (?:the )?(?:${MONTH}\b|${HOLIDAY}|${ORDINAL}\b|\d{1,2}(?: ${MONTH}\b|/\d)|\d{4}-)`;

function fromNextPhrase(offset: Offset): Finding {
  return { offset, anchored: true, weak: true };
}

/** "The Monday after Easter", but not "Monday after lunch". */
const weekdayBesideDate = phrase(
  pattern`\b(?:the )?(?:(?<nth>first|second|third|1st|2nd|3rd)[ ]|last )?(?<name>${WEEKDAY})[ ]
    (?:(?<ahead>after|following)|before|preceding|prior to)\b`,
  ({ nth = '1', name = '', ahead }, { after }) =>
    DATE_AHEAD.test(after)
      ? fromNextPhrase({ weekday: weekdayNumber(name), weekdays: englishNumber(nth) * (ahead ? 1 : -1) })
      : null,
);

const partBesideDay = phrase(
  pattern`\bthe (?:(?<name>morning|afternoon|evening|night) (?:(?<ahead>after)|before)|eve of)\b`,
  ({ name, ahead }) => ({ ...fromNextPhrase({ days: ahead ? 1 : -1 }), part: name ? dayPartOf(name) : undefined }),
);

/** A weekday beside it picks a day of that week. */
const weekOfDate = phrase(pattern`\b(?:(?:the )?week (?:of|commencing|beginning|starting)|w/c)\b`, (_groups, around) =>
  DATE_AHEAD.test(around.after) ? fromNextPhrase({ days: 0 }) : null,
);

const weekdaysAgo = phrase(
  pattern`\b(?:(?<count>[1-9]|${DIGIT_WORD}) (?<name>${FULL_WEEKDAY})s (?:ago|back)|
    (?:the )?(?<single>${FULL_WEEKDAY}) before last(?! [a-z]{4}))\b`,
  ({ count = '2', name, single = '' }) => ({
    day: ({ today }) => onOrAfter(today, weekdayNumber(name ?? single)) - 7 * englishNumber(count),
  }),
);

/** In a request these count from some event: "pack the day before", "arrive an hour earlier". */
const earlier = phrase(
  pattern`\b(?:(?<length>${DURATION}) (?:earlier|back|previously)|the (?:day before|previous day|prior day|last day)|
    the (?<night>night before|previous night))\b`,
  ({ length, night }, around) => {
    if (!isNarrated(around) || !(length ? countsNothing(around) : endsClause(around))) return null;
    return length ? { offset: englishDuration(length, -1) } : { ...daysAhead(-1), part: night ? 'night' : undefined };
  },
);

const SAME = part`(?:at |on )?(?:this|(?:the )?same)`;
const SAME_POINT = part`${SAME} (?:time|day|date)|today`;
const OTHER_PERIOD = part`(?:next|last) (?:week|month|year)`;

/** "This time next week" is seven days on, where "next week" alone is its Monday. */
const samePoint = phrase(
  pattern`\b(?<words>${SAME_POINT},? ${OTHER_PERIOD}|${OTHER_PERIOD},? ${SAME} (?:time|day|date))\b(?! on |'s)`,
  ({ words = '' }) => {
    const length = englishDuration(`a ${/week|month|year/.exec(words)?.[0]}`, stepsOf(words));
    return { offset: sumOffsets([length, words.includes('time') ? { seconds: 0 } : {}]) };
  },
);

const BEFORE_DAY = pattern`^ (?:${TOMORROW}|yesterday|(?:next|last) ${WEEKDAY})\b`;

const sameTime = phrase(
  pattern`\b(?:at )?(?:(?<same>(?:the )?same|(?:the )?current)|this) time\b`,
  ({ same }, around) => (same || BEFORE_DAY.test(around.after) ? { offset: { seconds: 0 }, weak: true } : null),
);

export const englishRelatives: Parser[] = [
  weekdayBesideDate,
  partBesideDay,
  weekOfDate,
  weekdaysAgo,
  earlier,
  samePoint,
  sameTime,
];
