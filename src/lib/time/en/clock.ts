import type { Parser } from 'chrono-node';
import { DIGIT_WORD, englishNumber, NUMBER_WORD, TWO_DIGIT_WORD } from '../../text/numbers.ts';
import { anyOf, HAS_HAN, part, pattern } from '../../text/pattern.ts';
import { countsNothing, isAlone, isLabel, startsClause } from '../cues.ts';
import { at, type Clock, type Finding } from '../facts.ts';
import { phrase, type Surroundings } from '../phrase.ts';
import { ZONE } from '../zones.ts';
import { DAY_PART, MONTH, TOMORROW, WEEKDAY } from './words.ts';

const MERIDIEM = part`[ap]\. ?m\b\.?|[ap] ?m\b`;
export const OCLOCK = part`o['’ ]? ?clock`;
const HOUR = part`\d{1,2}|${NUMBER_WORD}`;
const SPOKEN_MINUTE = part`${TWO_DIGIT_WORD}|(?:oh?|zero)[ -]${DIGIT_WORD}`;

export const AFTER_AT =
  /(?:\b(?:at|around|at (?:about|exactly|precisely|roughly|approximately|approx\.?|like)|circa) |@ ?)$/;
export const AFTER_LIMIT = /\b(?:by|before|until|till|til|after) $/;
export const AFTER_DAY = pattern`
  (?:\b(?:today|tonight|yesterday|${TOMORROW}|${WEEKDAY}s?|morn|nite|mornings?|afternoons?|evenings?|nights?|daily|
  weekdays?|every ?day),? |
  (?:[今明后][天晚早]|[上下中]午|[早晚]上))$`;
const AFTER_OTHER_TIME = /(?:\bat \d{1,2}|:\d\d|\d ?[ap]m)(?: (?:and|or|to) | ?- ?)$/;
const AFTER_MONTH = pattern`\b${MONTH}\.? $`;
const AFTER_TELLING =
  /\b(?:it's|it is|it was|time is|time's|be back|be there|be home|how about|let's say|say) (?:about |now )?$/;
const BEFORE_PART = pattern`^,? (?:in the (?:${DAY_PART}|[ap]\.?m)|at night)\b`;
const BEFORE_DAY = pattern`^,? (?:tonight|(?:this|last|yesterday|${TOMORROW}|${WEEKDAY}) ${DAY_PART})\b`;
const BEFORE_ZONE = pattern`^ ${ZONE}\b`;
const BEFORE_MEASURE = pattern`^ ${anyOf('km kg mph miles feet degrees percent dollars euros cents years points')}\b`;
/** Verbs after which "at" or "by" brings in an amount. */
const AMOUNT_VERB = pattern`\b(?:
  (?:look(?:ing|ed)?|priced|valued|rated|sell|sold|stands?|capped|married|retired?|peaked) (?:at|around)|
  (?:(?:in|de)creas|reduc|divid|multipl|rais|lower|cut|grow)[a-z]{0,3} (?:[a-z0-9]+ ){0,4}by
) $`;

/** After these, "at 4.25" is a reading. */
const NAMES_MEASURE =
  /\b(?:rates?|prices?|stock|shares|index|score|loss|accuracy|average|ratio)(?: [a-z]+){0,2} (?:at|around) $/;

/** "14am" is kept as a time, so that it can be refused by name. */
const NO_SUCH_HOUR = 99;

function withMeridiem(hour: number, minute: number, second: number, meridiem: string): Clock {
  if (hour > 12) return { hour: meridiem.startsWith('p') ? hour : NO_SUCH_HOUR, minute, second, settled: true };
  return { hour: (hour % 12) + (meridiem.startsWith('p') ? 12 : 0), minute, second, settled: true };
}

function plain(hour: string, minute: number, second = 0): Clock {
  const number = englishNumber(hour);
  return { hour: number, minute, second, settled: number > 12 || hour.startsWith('0') };
}

/** Whether a number with no mark of its own stands where only a time would. */
function isPlacedAsTime(around: Surroundings): boolean {
  const { before, after } = around;
  if (isLabel(around) || AMOUNT_VERB.test(before) || BEFORE_MEASURE.test(after)) return false;
  if (BEFORE_PART.test(after)) return true;
  if (
    BEFORE_DAY.test(after) &&
    (startsClause(around) ||
      /\b(?:back|home|there|is|it's|meet|free|available|return|(?:leave|arrive|start|end|open|close)s?) $/.test(before))
  )
    return true;
  if (AFTER_AT.test(before)) {
    return (
      countsNothing(around) ||
      BEFORE_ZONE.test(after) ||
      /^-\d/.test(after) ||
      /^(?:at|@) ?$/.test(before) ||
      AFTER_DAY.test(before.replace(AFTER_AT, ''))
    );
  }
  if (AFTER_LIMIT.test(before)) return countsNothing(around);
  // A Chinese hour has its 点, so the number in 明天3组汇报 counts something.
  return AFTER_DAY.test(before) && countsNothing(around) && !HAS_HAN.test(after.charAt(0));
}

const withAmOrPm = phrase(
  pattern`\b(?:
    (?<hour>\d{1,2})(?:(?<joint> ?: ?|[.,; -]?)(?<minute>\d\d)(?::(?<second>\d\d))?)?|
    (?<spoken>${NUMBER_WORD})(?:[ -](?<spokenMinute>${SPOKEN_MINUTE}))?
  )(?: ?${OCLOCK}| ?ish)?(?: ?(?<meridiem>${MERIDIEM})|(?<letter>[ap])\b)`,
  ({ hour, joint, minute, second, spoken = '', spokenMinute = '', meridiem, letter }, around) => {
    // "4a" is a seat or a flat, unless it has minutes or follows "at".
    if (
      letter &&
      (spoken || Number(hour) > 12 || !(minute || AFTER_AT.test(around.before) || AFTER_DAY.test(around.before)))
    )
      return null;
    // In "Jan 5 10am" and "room 4 11am" the first number is no hour.
    if (joint === ' ' && (second || (Number(minute) <= 12 && !AFTER_AT.test(around.before)))) return null;
    // "7-10pm" is a range, and "May 4,10pm" has no minutes.
    if (/[-,]/.test(joint ?? '') && Number(minute) <= 12 && !minute?.startsWith('0')) return null;
    const minutes = minute ? Number(minute) : englishNumber(spokenMinute);
    return {
      clock: withMeridiem(englishNumber(hour ?? spoken), minutes, Number(second ?? 0), meridiem ?? letter ?? ''),
    };
  },
);

const withColon = phrase(
  pattern`(?<hour>\d{1,2})(?::| : )(?<minute>\d\d)(?::(?<second>\d\d))?(?: ?(?:hours|hrs?|h|ish|
    ${OCLOCK})\b)?(?![:\d])`,
  ({ hour = '', minute, second }, around) => {
    const clock = plain(hour, Number(minute), Number(second ?? 0));
    const isCued = isPlacedAsTime(around) || isAlone(around);
    return isCued || (clock.hour <= 24 && clock.minute < 60 && !isLabel(around)) ? { clock } : null;
  },
);

const withOclock = phrase(
  pattern`\b(?<hour>${HOUR})(?: ?${OCLOCK}|(?<vague>[ -]?ish)|h(?<minute>[0-5]\d))\b`,
  ({ hour = '', minute, vague }, around) => {
    const clock = plain(hour, Number(minute ?? 0));
    return clock.hour <= 24 && (!vague || countsNothing(around)) ? { clock } : null;
  },
);

const bare = phrase(
  pattern`\b(?:
    (?<military>[01]\d|2[0-3])(?<militaryMinute>[0-5]\d)(?<unit> ?(?:hours|hrs|h)\b)?|
    (?<hour>\d{1,2})(?:[. ]?(?<minute>[0-5]\d)(?![:\d]| ?[ap]m\b)|h)?|
    (?<spoken>${NUMBER_WORD})(?:[ -](?<spokenMinute>${SPOKEN_MINUTE}))?
  )\b`,
  ({ military, militaryMinute, unit, hour, minute, spoken = '', spokenMinute = '' }, around) => {
    // "1430hrs" is a time, and "1200 hours" may be a length.
    const isMilitary = unit !== undefined && (military?.startsWith('0') || isAlone(around) || /^h/.test(unit));
    const isTold = spokenMinute !== '' && AFTER_TELLING.test(around.before) && countsNothing(around);
    const isPlaced = isPlacedAsTime(around) || isMilitary || isTold;
    // "Nine thirty", or the 5 of "at 9 and 5", is a time when it turns out to stand beside another phrase.
    const mayJoin = (spokenMinute !== '' || AFTER_OTHER_TIME.test(around.before)) && countsNothing(around);
    if (
      !(isPlaced || mayJoin) ||
      /^-\d{3}/.test(around.after) ||
      (spoken === 'one' && /^ (?:point|time|stage|of)\b/.test(around.after))
    )
      return null;
    if (minute && NAMES_MEASURE.test(around.before)) return null;
    // "By 2030" is a year.
    if (military && !unit && !AFTER_AT.test(around.before) && /^(?:19|20)$/.test(military)) return null;
    const digits = militaryMinute ?? minute;
    const clock = plain(military ?? hour ?? spoken, digits ? Number(digits) : englishNumber(spokenMinute));
    return clock.hour <= 24 && clock.minute < 60 ? { clock, weak: !isPlaced } : null;
  },
);

const minutesAdded = phrase(
  pattern`\b(?<hour>${HOUR})(?<mark> ${OCLOCK})? and (?:a half|(?<minutes>\d{1,2}|${NUMBER_WORD}) min(?:ute)?s?)\b`,
  ({ hour = '', mark, minutes = '30' }, around) =>
    mark || isPlacedAsTime(around) ? { clock: plain(hour, englishNumber(minutes)) } : null,
);

const spokenMilitary = phrase(
  pattern`\b(?:(?<zero>oh?|zero)[ -])?(?<hour>${NUMBER_WORD})[ -](?:hundred|
    (?<minute>${SPOKEN_MINUTE}))(?<unit> hours)?\b`,
  ({ zero, hour = '', minute, unit }, around) => {
    const number = englishNumber(hour);
    const isMarked = zero || (unit && AFTER_AT.test(around.before));
    return isMarked && number < 24 && isPlacedAsTime(around) ? at(number, englishNumber(minute ?? '')) : null;
  },
);

const pastOrTo = phrase(
  pattern`\b(?:(?:an? )?(?<fraction>half|quarter|three[ -]quarters)|
    (?<minutes>${NUMBER_WORD}|\d{1,2})(?<unit> ?min(?:ute)?s?)?)[ -]
    (?:(?<direction>past|after|to|till|til|before|of)[ -])?(?<hour>${HOUR}|noon|midnight)(?: ${OCLOCK})?
    (?: ?(?<meridiem>${MERIDIEM})|\b)`,
  ({ fraction, minutes = '', unit, direction, hour = '', meridiem }, around): Finding | null => {
    if (fraction === 'half' ? direction === 'of' : !direction) return null;
    const amount = fraction ? ({ half: 30, quarter: 15 }[fraction] ?? 45) : englishNumber(minutes);
    const isBefore = direction !== undefined && !/past|after/.test(direction);
    // "Two to four" is a range; "ten to four" is a time only after "at", or with its "minutes".
    const isMarked = direction === 'past' || (fraction && direction) || unit;
    const isSpelt = /^[a-z]/.test(minutes) && !/\b(?:from|between) $/.test(around.before);
    const isNoRange = isSpelt && (direction === 'after' || amount > 12 || AFTER_TELLING.test(around.before));
    const isPlaced =
      amount % 5 === 0 && direction !== 'of' && (AFTER_AT.test(around.before) || isAlone(around) || isNoRange);
    if (!(isMarked || isPlaced) || amount > 59 || !(meridiem || countsNothing(around))) return null;
    const named = { noon: at(12).clock, midnight: at(24).clock }[hour];
    const clock = named ?? (meridiem ? withMeridiem(englishNumber(hour), 0, 0, meridiem) : plain(hour, 0));
    if (clock.hour > 24) return null;
    return {
      clock: isBefore ? { ...clock, minutesBefore: amount } : { ...clock, hour: clock.hour % 24, minute: amount },
    };
  },
);

/** The start of "3-4pm" takes its half of the day from the end. */
const range = phrase(
  pattern`\b(?<opening>from |between )?(?<hour>\d{1,2})(?::(?<minute>[0-5]\d))?(?: ?[-~] ?| (?<word>to|till|until|and) )
    (?<endHour>\d{1,2})(?::[0-5]\d)? ?(?<meridiem>${MERIDIEM})`,
  ({ opening, hour, minute, word, endHour, meridiem = '' }, around) => {
    if (Number(hour) > 12 || Number(endHour) > 12 || (word === 'and' && !opening)) return null;
    if (isLabel(around) || AFTER_MONTH.test(around.before)) return null;
    const crossesNoon = Number(hour) % 12 > Number(endHour) % 12;
    const half = meridiem.startsWith('p') === crossesNoon ? 'am' : 'pm';
    return { clock: withMeridiem(Number(hour), Number(minute ?? 0), 0, half) };
  },
);

export const englishClock: Parser[] = [
  withAmOrPm,
  withColon,
  withOclock,
  bare,
  minutesAdded,
  spokenMilitary,
  pastOrTo,
  range,
];
