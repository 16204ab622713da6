import type { Parser } from 'chrono-node';
import { DIGIT_WORD, englishNumber, NUMBER_WORD } from '../../text/numbers.ts';
import { part, pattern } from '../../text/pattern.ts';
import { endsClause, isAlone } from '../cues.ts';
import { type Offset, offsetOf, sumOffsets, type Unit } from '../facts.ts';
import { phrase } from '../phrase.ts';

export const UNIT = part`
  sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|(?:business|working|work) ?days?|weekdays?|days?|fortnights?|w(?:ee)?ks?|
  months?|mos?|quarters?|y(?:ea)?rs?`;
const FRACTION = part`half(?: an?)?|an? half|(?:a |one )?quarter(?: of)? an?|three[ -]quarters of an?|
  [13]/[24](?: an?)?`;
const AMOUNT = part`${FRACTION}|\d{1,4}(?:\.\d{1,2})?|(?:a|${DIGIT_WORD}) hundred(?:(?: and)? ${NUMBER_WORD})?|
  ${NUMBER_WORD}|a dozen|
  (?:a )?couple(?: of)?|(?:a )?few|an?|another`;
const AND_A_HALF = part` and (?:a half|a quarter(?! of)|1/2)`;
const TERM = part`${AMOUNT}(?: more)?(?:${AND_A_HALF})?[ -]?${UNIT}\b(?:${AND_A_HALF}\b)?|
  (?:[13]/[24]|\d{1,4}(?:\.\d{1,2})?) ?[smhdw](?![a-z])`;
// V8 unrolls a repeat of up to three, and then takes far longer to compile this.
export const DURATION = part`${TERM}(?:(?:,? and |,? )?${TERM}){0,4}`;

const TERMS = new RegExp(
  part`(?<amount>${AMOUNT})(?: more)?(?<half>${AND_A_HALF})?[ -]?(?<unit>${UNIT}\b|(?<=\d ?)[smhdw](?![a-z]))
    (?<laterHalf>${AND_A_HALF})?`,
  'g',
);

function amountOf(words: string): number {
  if (/three.quarters|3\/4/.test(words)) return 0.75;
  if (/quarter|1\/4/.test(words)) return 0.25;
  if (/half|1\/2/.test(words)) return 0.5;
  if (words.includes('couple')) return 2;
  if (words.includes('few')) return 3;
  if (words.includes('dozen')) return 12;
  const [hundreds = '', rest] = words.split(' hundred');
  if (rest !== undefined) return 100 * amountOf(hundreds) + englishNumber(rest);
  return words.startsWith('a') ? 1 : englishNumber(words);
}

/** The unit, and how many of it the word stands for. */
export function unitOf(word: string): [unit: Unit, times: number] {
  if (/^(?:business|work|weekday)/.test(word)) return ['working day', 1];
  if (word.startsWith('f')) return ['week', 2];
  if (word.startsWith('q')) return ['month', 3];
  if (word.startsWith('mo')) return ['month', 1];
  const units: Record<string, Unit> = { s: 'second', m: 'minute', h: 'hour', d: 'day', w: 'week' };
  return [units[word.charAt(0)] ?? 'year', 1];
}

/** For words that match `DURATION`. */
export function englishDuration(words: string, sign = 1): Offset {
  const terms = [...words.matchAll(TERMS)].map(({ groups = {} }) => {
    const [unit, times] = unitOf(groups.unit ?? '');
    const fraction = groups.half ?? groups.laterHalf;
    return offsetOf((amountOf(groups.amount ?? '') + (fraction ? amountOf(fraction) : 0)) * times, unit);
  });
  return sumOffsets(terms, sign);
}

const fromNow = phrase(
  pattern`\b(?:in|within|after) (?:about |around |roughly |approx(?:imately|\.)? |exactly |just |only |another (?=\d)|
    (?:the )?next |like |~)?(?<length>${DURATION})
    (?:'?s?'? time| from now| or so)?`,
  ({ length = '' }, around) =>
    // "In a second round" and "in 3 days of work" say how, not when.
    /^(?: of\b|-[a-z])/.test(around.after) || (/^a (?:second|quarter)$/.test(length) && !endsClause(around))
      ? null
      : { offset: englishDuration(length) },
);

const hoursAndMinutes = phrase(
  pattern`\bin (?<hours>\d{1,2}) ?h(?:rs?)? ?(?<minutes>[0-5]\d)\b`,
  ({ hours, minutes }) => ({
    offset: offsetOf(Number(hours) * 60 + Number(minutes), 'minute'),
  }),
);

/** "Remind me in 30 to check" leaves out the minutes. */
const bareMinutes = phrase(pattern`\bin (?<minutes>[1-9]\d?)(?=$|,| to [a-z]| about )`, ({ minutes }, around) =>
  around.before === '' || Number(minutes) % 5 === 0 ? { offset: offsetOf(Number(minutes), 'minute') } : null,
);

const beforeOrAfter = phrase(
  pattern`\b(?:in )?(?<length>${DURATION}|the day|the week|the month)[ ]
    (?:(?<ahead>from (?:right )?now|later|hence|out)|(?<ago>ago)|
    (?<direction>after|from|on|before|prior to|ahead of))\b`,
  ({ length = '', ahead, ago, direction = '' }, around) => {
    if (direction === 'on' && !/^(?:a|one) (?:week|fortnight)$/.test(length)) return null;
    if (ahead === 'out' && !endsClause(around)) return null;
    const sign = ago || /before|prior|ahead/.test(direction) ? -1 : 1;
    return {
      offset: englishDuration(length.replace('the ', 'a '), sign),
      anchored: direction !== '',
      weak: direction !== '',
    };
  },
);

const weekFromDay = phrase(
  pattern`\b(?<length>(?:a|one|two) (?:weeks?|fortnight))(?= (?:today|tomorrow)\b)`,
  ({ length = '' }, { before }) =>
    /\b(?:for|once|twice) $/.test(before) ? null : { offset: englishDuration(length), anchored: true, weak: true },
);

const lengthAlone = phrase(pattern`^\+?(?!\d{4} ?h)(?<length>${DURATION})`, ({ length = '' }, around) =>
  isAlone(around) ? { offset: englishDuration(length) } : null,
);

const now = phrase(pattern`\b(?:right )?now\b`, (_groups, around) =>
  endsClause(around) &&
  (around.before === '' ? isAlone(around) : !/\b(?:for|by|until|just|not|than|from|of) $/.test(around.before))
    ? { offset: { seconds: 0 } }
    : null,
);

export const englishOffsets: Parser[] = [
  fromNow,
  hoursAndMinutes,
  bareMinutes,
  beforeOrAfter,
  weekFromDay,
  lengthAlone,
  now,
];
