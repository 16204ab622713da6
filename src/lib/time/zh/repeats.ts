import type { Parser } from 'chrono-node';
import { CHINESE_NUMBER, chineseNumber } from '../../text/numbers.ts';
import { part, pattern } from '../../text/pattern.ts';
import { startsClause } from '../cues.ts';
import { repeatEvery } from '../facts.ts';
import { phrase } from '../phrase.ts';
import { onMonthDay, onWeekdays, type RepeatRule, WEEKEND, WORKING_WEEK } from '../repeat/rule.ts';
import { PLACE } from './days.ts';
import { amountOf, UNIT, unitOf } from './offsets.ts';
import { dayPartOf, WEEK, WEEKDAY_DIGIT, weekdayNumber } from './words.ts';

const EVERY = part`每逢?(?<skip>隔)?(?<amount>${CHINESE_NUMBER}|半)?个?`;
/** A further weekday, and not the start of an hour or a count: 每周一三点, 每周一一次. */
const NEXT_WEEKDAY = part`
  [,和与及跟到至~-]?(?:(?:每?个?${WEEK})${WEEKDAY_DIGIT}|(?!天)${WEEKDAY_DIGIT}(?![点时:次个起定报]|(?<=一)[早大]|
  (?<=\d)\d))`;

function weekdaysIn(list: string): number[] {
  const weekdays: number[] = [];
  for (const [, range, digit = ''] of list.matchAll(
    /([到至~-])?[^一二三四五六日天1-7到至~-]{0,5}([一二三四五六日天1-7])/g,
  )) {
    const weekday = weekdayNumber(digit);
    for (let day = weekdays.at(-1) ?? weekday; range && day !== weekday; day = (day % 7) + 1) weekdays.push(day);
    weekdays.push(weekday);
  }
  return weekdays;
}

/** 每隔一天 leaves one day out, so it is every second day; 每隔三天 is commonly meant as every third. */
function intervalOf(skip: string | undefined, amount: string | undefined, unit: string): number {
  const number = amountOf(amount ?? '1');
  return skip && number === 1 && /天|日|周|星期|礼拜|月|年/.test(unit) ? 2 : number;
}

const everyWeekday = phrase(
  pattern`(?:${EVERY}|(?<alternate>隔|每?双))${WEEK}的?${WEEK}?(?<list>${WEEKDAY_DIGIT}${NEXT_WEEKDAY}{0,6})(?![次遍])`,
  ({ skip, amount, alternate, list = '' }, { after }) => {
    if (/^\d$/.test(list) && /^\d?[点:]/.test(after) && !/^\d[点:]/.test(after)) return null;
    const interval = alternate ? 2 : intervalOf(skip, amount, '周');
    return { repeat: { frequency: 'WEEKLY', interval, days: onWeekdays(weekdaysIn(list)) } };
  },
);

const everyUnit = phrase(
  pattern`(?:${EVERY}(?:(?<weekend>周末)|(?<unit>${UNIT}|季度?)|(?<partOfDay>[早晚夜])[上晨]?)|(?<daily>天天)|
    隔(?<alternate>[天周]))
    (?:(?<times>${CHINESE_NUMBER})[次遍])?都?`,
  ({ skip, amount, weekend, unit = '天', partOfDay, daily, alternate, times = '1' }, { before, after }) => {
    if (
      (daily && (/[今明后昨前每]$/.test(before) || /^(?:气|向上)/.test(after))) ||
      /^(?:优鲜|邮报|新闻|一句)/.test(after)
    )
      return null;
    if (chineseNumber(times) > 1) return { repeat: 'unsupported' };
    if (weekend) return { repeat: { frequency: 'WEEKLY', days: WEEKEND } };
    if (unit === '工作日' && !amount) return { repeat: { frequency: 'WEEKLY', days: WORKING_WEEK } };
    const [name, size] = unitOf(alternate ?? unit);
    const interval = alternate ? 2 : intervalOf(skip, amount, unit);
    return { repeat: repeatEvery(interval * size, name), part: partOfDay ? dayPartOf(partOfDay) : undefined };
  },
);

const workingDays = phrase(pattern`(?:工作日|${WEEK}一[到至]${WEEK}?五)(?<daily>每天)?`, ({ daily }, around) =>
  daily || startsClause(around) ? { repeat: { frequency: 'WEEKLY', days: WORKING_WEEK }, weak: !daily } : null,
);

const MONTH_DAYS = part`${CHINESE_NUMBER}(?:[日号]?[,和与及]${CHINESE_NUMBER}){0,5}[日号]`;

const everyMonth = phrase(
  pattern`${EVERY}月的?(?:${PLACE}|(?<dates>${MONTH_DAYS})|月?(?<edge>[底末初]))`,
  ({ skip, amount, nth, digit, working, dates, edge }) => {
    const rule: RepeatRule = { frequency: 'MONTHLY', interval: intervalOf(skip, amount, '月') };
    const place = nth ? chineseNumber(nth) : edge === '初' ? 1 : -1;
    if (digit) return { repeat: { ...rule, days: [{ weekday: weekdayNumber(digit), nth: place }] } };
    if (working) return { repeat: { ...rule, days: WORKING_WEEK, positions: [place] } };
    const days = dates?.match(/[^日号,和与及]+/g)?.map(chineseNumber) ?? [place];
    return { repeat: { ...rule, ...(days.length === 1 ? onMonthDay(days[0] ?? 1) : { monthDays: days }) } };
  },
);

export const chineseRepeats: Parser[] = [everyWeekday, everyUnit, workingDays, everyMonth];
