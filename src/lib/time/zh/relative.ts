import type { Parser } from 'chrono-node';
import { chineseNumber } from '../../text/numbers.ts';
import { part, pattern } from '../../text/pattern.ts';
import { offsetOf, sumOffsets } from '../facts.ts';
import { phrase } from '../phrase.ts';
import { stepsOf, WEEK, WEEKDAY_DIGIT, WHICH, WHICH_YEAR, weekdayNumber, yearsAheadOf } from './words.ts';

// Days that are told by another day.

const THIS_TIME = part`这个?时候|这个时间|此时|此刻|同一时间`;

/** 去年的今天, 下周这个时候. */
const samePoint = phrase(
  pattern`(?:(?<year>${WHICH_YEAR})年|(?<which>${WHICH})个?(?:(?<week>${WEEK})|月))的?
    (?:(?<day>[今明昨])[天日]|这一?天|(?<time>${THIS_TIME}))`,
  ({ year, which = '', week, day = '今', time }) => {
    const length = year ? offsetOf(yearsAheadOf(year), 'year') : offsetOf(stepsOf(which), week ? 'week' : 'month');
    return { offset: sumOffsets([length, time ? { seconds: 0 } : { days: '昨今明'.indexOf(day) - 1 }]) };
  },
);

const sameTime = phrase(pattern`${THIS_TIME}`, () => ({ offset: { seconds: 0 }, weak: true }));

/** 国庆节后第一个周一. */
const weekdayBesideDate = phrase(
  pattern`[之以]?(?<direction>[前后])(?:的?(?:第(?<nth>[一二三四1-4])|最后一|那)个|
    的)${WEEK}(?<digit>${WEEKDAY_DIGIT})`,
  ({ direction, nth = '1', digit = '' }, { before }) =>
    /[节日号旦庆秋午诞]$/.test(before)
      ? {
          offset: { weekday: weekdayNumber(digit), weekdays: chineseNumber(nth) * (direction === '后' ? 1 : -1) },
          anchored: true,
          weak: true,
        }
      : null,
);

const dayBesideDate = phrase(
  pattern`[之以]?后的?第(?<nth>[一二三四五六七八九十\d]{1,2})(?:天|个(?<working>工作日))|(?<eve>前夕|前夜)|的第二天`,
  ({ nth = '1', working, eve }) => ({
    offset: offsetOf(eve ? -1 : chineseNumber(nth), working ? 'working day' : 'day'),
    anchored: true,
    weak: true,
  }),
);

export const chineseRelatives: Parser[] = [samePoint, sameTime, weekdayBesideDate, dayBesideDate];
