import type { Parser } from 'chrono-node';
import { CHINESE_NUMBER, chineseNumber } from '../../text/numbers.ts';
import { part, pattern } from '../../text/pattern.ts';
import { isAlone } from '../cues.ts';
import { type Offset, offsetOf, sumOffsets, type Unit } from '../facts.ts';
import { phrase } from '../phrase.ts';
import { WEEK } from './words.ts';

export const UNIT = part`秒钟?|分钟?|刻钟|小时|钟头|工作日|天|日|${WEEK}|月|年`;
const AMOUNT = part`\d{1,3}\.\d|${CHINESE_NUMBER}|[半几俩仨]`;
// 三月 is March, and only 三个月 a length.
const TERM = part`${AMOUNT}(?:个半?多?${UNIT}|(?!月)${UNIT}半?)`;
export const DURATION = part`${TERM}(?:[零又]?${TERM}){0,2}`;
const TERMS = new RegExp(
  part`[零又]??(?<amount>${AMOUNT})个?(?<half>半)?多?(?<unit>${UNIT})(?<laterHalf>半(?!个|小时))?`,
  'g',
);

const UNITS: [RegExp, Unit, number][] = [
  [/秒/, 'second', 1],
  [/分/, 'minute', 1],
  [/刻/, 'minute', 15],
  [/小时|钟头/, 'hour', 1],
  [/工作日/, 'working day', 1],
  [/天|日/, 'day', 1],
  [/月/, 'month', 1],
  [/季/, 'month', 3],
  [/年/, 'year', 1],
];

/** The unit, and how many of it the word stands for. */
export function unitOf(word: string): [unit: Unit, times: number] {
  const [, unit = 'week', times = 1] = UNITS.find(([words]) => words.test(word)) ?? [];
  return [unit, times];
}

export function amountOf(word: string): number {
  return { 半: 0.5, 几: 3, 俩: 2, 仨: 3 }[word] ?? chineseNumber(word);
}

/** For words that match `DURATION`. */
export function chineseDuration(words: string, sign = 1): Offset {
  const terms = [...words.matchAll(TERMS)].map(({ groups = {} }) => {
    const [unit, times] = unitOf(groups.unit ?? '');
    return offsetOf((amountOf(groups.amount ?? '') + (groups.half || groups.laterHalf ? 0.5 : 0)) * times, unit);
  });
  return sumOffsets(terms, sign);
}

const fromNow = phrase(
  pattern`(?:从现在(?:起|开始))?(?<lead>再?过|再等)?(?<length>${DURATION})(?<direction>[之以过]?[后内]|[之以]?前)?`,
  ({ lead, length = '', direction }, around) => {
    // 5日前 is "by the 5th", 3点10分后 holds a clock, and 2027年前 a year.
    const isDate =
      /^[^天]*日$/.test(length) &&
      !length.includes('工作日') &&
      (direction?.endsWith('前') || around.before.endsWith('月'));
    if (isDate || /[点时第每\d]$/.test(around.before) || /^\d{4}年/.test(length)) return null;
    const isLed = lead && !/[超经通不去做用看]$/.test(around.before);
    if (!isLed && !direction && !(isAlone(around) && !/[日年]$/.test(length))) return null;
    return { offset: chineseDuration(length, direction?.endsWith('前') ? -1 : 1) };
  },
);

const besideDay = phrase(pattern`(?<direction>提前|前|后)(?<length>${DURATION})`, ({ direction, length = '' }) => ({
  offset: chineseDuration(length, direction === '后' ? 1 : -1),
  anchored: true,
  weak: true,
}));

const now = phrase(pattern`现在|此刻|立刻|马上`, (_groups, around) =>
  isAlone(around) ? { offset: { seconds: 0 } } : null,
);

export const chineseOffsets: Parser[] = [fromNow, besideDay, now];
