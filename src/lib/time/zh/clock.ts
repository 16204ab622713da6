import type { Parser } from 'chrono-node';
import { CHINESE_NUMBER, chineseNumber } from '../../text/numbers.ts';
import { anyOf, part, pattern } from '../../text/pattern.ts';
import { endsClause, followsDayPreposition, isAlone, startsClause } from '../cues.ts';
import { at, type Clock, END_OF_DAY, END_OF_WORK } from '../facts.ts';
import { phrase } from '../phrase.ts';
import { DAY_PART, dayPartOf, WEEK } from './words.ts';

const MINUTES = part`
  (?<half>半)钟?|过?(?<quarters>[一三13])刻钟?|
  过?(?<minute>${CHINESE_NUMBER})分钟?(?:(?<second>${CHINESE_NUMBER})秒)?|
  (?<bareMinute>[0-5]\d(?!\d)|\d(?=$|[,.!?])|零[一二三四五六七八九]|
  [二三四五]?十[一二三四五六七八九]?)(?![个人号楼份次件位名])`;
/** Not the weekday of 周二十点. */
const HOUR = part`\d{1,2}|(?!(?<=${WEEK})[一二三四五六])(?:[一二]?十[一二三四五六七八九]?|
  [零〇]?[零〇一二两三四五六七八九])`;
const AFTER_NUMERAL = pattern`(?<!${WEEK}[一二三四五六,]{0,12})[一二两三四五六七八九十百千万]$`;
const SHORT_BY = part`差(?:一刻钟?|${CHINESE_NUMBER}分钟?)`;

/** 点 also counts the points of an argument: 三点建议. */
const POINT_OF = anyOf('建议 意见 要求 原因 问题 内容 想法 看法 注意 说明 不同 理由 总结 体会 感想');
const DECIMALS = part`[一二三四五六七八九]{1,4}(?:$|[倍%,.万亿元米度]|个百分|公[里斤])`;
const POINTS = pattern`^(?:${POINT_OF}|${DECIMALS}|方向|[倍儿点都也评赞心])`;

function minutesShort(words: string | undefined): number | undefined {
  if (!words) return undefined;
  return words.includes('刻') ? 15 : chineseNumber(words.replace(/[差分钟]/g, ''));
}

const clock = phrase(
  pattern`(?<shortBefore>${SHORT_BY})?(?<hour>${HOUR})(?<mark>点钟?|时(?![间候期代区]))(?:${MINUTES}|
    (?<shortAfter>${SHORT_BY})|(?<sharp>整(?![理合改])|多))?`,
  ({ shortBefore, hour = '', mark, half, quarters, minute, second, bareMinute, shortAfter, sharp }, around) => {
    const minutes = half ? 30 : quarters ? chineseNumber(quarters) * 15 : chineseNumber(minute ?? bareMinute ?? '0');
    const minutesBefore = minutesShort(shortBefore ?? shortAfter);
    const number = chineseNumber(hour);
    const isMarked = minutes > 0 || minutesBefore || sharp || mark === '点钟';
    if (
      /[第这那几]$|以下$|(?:[买吃喝加涨跌提]了|下跌|上涨|扣)$/.test(around.before) ||
      AFTER_NUMERAL.test(around.before) ||
      (minutes === 0 && !sharp && POINTS.test(around.after))
    )
      return null;
    if (hour === '一' && mark === '时' && !minute) return null;
    const time: Clock = {
      hour: number,
      minute: minutes,
      second: chineseNumber(second ?? '0'),
      settled: number > 12 || number === 0 || /^0/.test(hour),
      minutesBefore,
    };
    // 一点 is also "a little", and 一时 "for a moment".
    const mayBeWord = !isMarked && hour === '一' && !isAlone(around) && !followsDayPreposition(around);
    return { clock: time, weak: mayBeWord || number > 30 };
  },
);

const AFTER_PART = pattern`(?:${DAY_PART})$`;

/** After a part of the day, 3.30 is a time. */
const dotted = phrase(pattern`(?<hour>[01]?\d|2[0-3])\.(?<minute>[0-5]\d)(?!\d)分?`, ({ hour, minute }, { before }) =>
  AFTER_PART.test(before)
    ? { clock: { hour: Number(hour), minute: Number(minute), settled: Number(hour) > 12 } }
    : null,
);

const AFTER_WEEKDAY = pattern`${WEEK}[一二三四五六日天]$`;

const partOfDay = phrase(pattern`(?!(?<=${WEEK})一)(?<word>${DAY_PART})`, ({ word = '' }, around) => {
  const beforeClock = /^[\d一二两三四五六七八九十零]{1,3}[点时:]/.test(around.after);
  // On their own 早 and 晚 are "early" and "late": 早一点.
  const isPlaced = beforeClock || AFTER_WEEKDAY.test(around.before);
  if (word.length === 1 && (!isPlaced || /^(?:一?点|[饭餐会宴报])/.test(around.after))) return null;
  if (/^(?:茶|好$|好[,.!啊呀])/.test(around.after)) return null;
  if (/^[半午]夜$/.test(word) && !beforeClock) return at(24);
  const isWhen = startsClause(around) || endsClause(around) || followsDayPreposition(around);
  return { part: /^[半午]夜$/.test(word) ? 'night' : dayPartOf(word), weak: !isWhen };
});

const workingHours = phrase(
  pattern`(?<leaving>下班之?前|下班时)|(?<left>下班之?后)|(?<bed>睡觉?前)|(?<lunch>午饭后)|(?<dinner>晚饭后)|结束之?前`,
  ({ leaving, left, bed, lunch, dinner }, around) => {
    if (leaving) return END_OF_WORK;
    if (left || bed || lunch || dinner)
      return { ...at(left ? 18 : bed ? 22 : lunch ? 13 : 19), weak: !startsClause(around) };
    return { ...END_OF_DAY, weak: true };
  },
);

export const chineseClock: Parser[] = [clock, dotted, partOfDay, workingHours];
