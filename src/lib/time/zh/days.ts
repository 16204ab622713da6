import type { Parser } from 'chrono-node';
import { CHINESE_NUMBER, chineseNumber } from '../../text/numbers.ts';
import { part, pattern } from '../../text/pattern.ts';
import { addWorkingDays, endOfMonth, nthWeekday } from '../calendar.ts';
import { endsClause, followsDayPreposition, startsClause } from '../cues.ts';
import {
  type Edge,
  namedMonthEdge,
  nthWeek,
  nthWorkingDay,
  type Period,
  periodEdge,
  weekend,
  withinMonth,
} from '../edges.ts';
import { daysAhead } from '../facts.ts';
import { lunar } from '../lunar.ts';
import { fullYear } from '../numeric.ts';
import { phrase } from '../phrase.ts';
import {
  dayPartOf,
  NUMBER,
  stepsOf,
  WEEK,
  WEEKDAY_DIGIT,
  WHICH,
  WHICH_YEAR,
  weekdayNumber,
  yearsAheadOf,
} from './words.ts';

const DAYS: Record<string, number> = {
  今: 0,
  本: 0,
  明: 1,
  次: 1,
  翌: 1,
  听: 1,
  后: 2,
  大后: 3,
  大大后: 4,
  昨: -1,
  前: -2,
  大前: -3,
};

const namedDay = phrase(
  pattern`(?<day>大{0,2}后|大?前|[今明昨])(?:天|日|(?<![前后])(?:儿个?|(?<partOfDay>[早晨朝晚夜])[上晨]?))|
    (?<formal>[本次翌听])日(?![语文本])`,
  ({ day, formal, partOfDay }, { before, after }) => {
    // 说明天气 and 以后天天 hold the characters by chance.
    const isChance = /[说证表声聪发透文]$/.test(before) ? day === '明' && /^[气志期程]/.test(after) : false;
    if (isChance || (/^[前后]$/.test(day ?? '') && /[以之然最提目先]$/.test(before))) return null;
    return {
      ...daysAhead(DAYS[day ?? formal ?? ''] ?? 0),
      part: partOfDay ? (dayPartOf(partOfDay) ?? 'morning') : undefined,
    };
  },
);

const workingDay = phrase(pattern`下一?个?工作日`, () => ({
  day: (calendar) => addWorkingDays(calendar, calendar.today, 1),
}));

/** Words that end in 上 or 下, which is then not "last" or "next": 马上周五, 看一下周五. */
const ENDS_WORD: Record<string, RegExp> = {
  上: /[马早晚线网加会路]$/,
  下: /[一线以如私]$/,
  本: /[版基文成脚根日样副]$/,
};

function isOwnWord(which: string | undefined, before: string): boolean {
  return which?.length === 1 && (ENDS_WORD[which]?.test(before) ?? false) && !/(?:周|星期|礼拜)一$/.test(before);
}

const weekday = phrase(
  pattern`(?:(?<which>${WHICH})一?个?)?${WEEK}(?:的${WEEK})?(?<digit>${WEEKDAY_DIGIT})`,
  ({ which, digit = '' }, { before, after }) => {
    if (isOwnWord(which, before)) return null;
    // 一周三次 counts; 周3点 has lost its weekday; 下周天气 is about the weather.
    if (/^[次遍个]/.test(after) || (/\d/.test(digit) && /^(?:[点:号]|\d(?!\d?[点:]))/.test(after))) return null;
    if (/^(?:天气|日[程报志历常]|一[起定直些样])/.test(digit + after) && which) return null;
    return { weekday: weekdayNumber(digit), weeksAhead: which ? stepsOf(which) : undefined };
  },
);

const period = phrase(
  pattern`(?<which>${WHICH})一?个?(?:(?<week>${WEEK})(?<end>末)?|月份?)(?<within>之?内)?|(?<weekend>周末)`,
  ({ which = '', week, end, within, weekend: bareWeekend }, around) => {
    if (isOwnWord(which, around.before)) return null;
    const steps = stepsOf(which);
    // Within a clause it describes something: 写下周计划.
    const isWhen =
      within ||
      startsClause(around) ||
      endsClause(around) ||
      followsDayPreposition(around) ||
      /^之?前/.test(around.after);
    const weak = steps < 0 || !isWhen;
    if (end || bareWeekend) return { ...weekend(steps), weak: weak || around.after.startsWith('愉快') };
    if (within) return periodEdge('end', week ? 'week' : 'month', steps);
    return week ? { weeksAhead: steps, weak } : { monthsAhead: steps, weak };
  },
);

const year = phrase(
  pattern`(?:(?<named>${WHICH_YEAR})|(?:公元)?(?<digits>\d{4}|\d\d|[零〇一二三四五六七八九]{4}|
    [零〇一二三四五六七八九]{2}|
    [一二两]千[零一二三四五六七八九十百]{0,5}))年`,
  ({ named, digits = '' }) => {
    if (named) return { yearsAhead: yearsAheadOf(named), weak: true };
    return { year: fullYear(String(chineseNumber(digits))), weak: true };
  },
);

/** Taiwan counts years from 1912. */
const republicYear = phrase(pattern`民国(?<years>${CHINESE_NUMBER})年`, ({ years = '' }) => ({
  year: 1911 + chineseNumber(years),
  weak: true,
}));

const monthAndDay = phrase(
  pattern`(?<month>${NUMBER}|元)月份?的?(?<day>${CHINESE_NUMBER})(?:[日号]|(?![\d点时:个次天周年份号十]))`,
  ({ month = '', day = '' }, { before }) =>
    /[每农阴]历?$/.test(before)
      ? null
      : { dates: [{ month: month === '元' ? 1 : chineseNumber(month), day: chineseNumber(day) }] },
);

const LUNAR_MONTHS: Record<string, number> = { 正: 1, 冬: 11, 腊: 12 };

const lunarDate = phrase(
  pattern`(?:(?:(?<marked>[农阴]历)(?:(?<year>\d{4})年)?)?(?<month>${CHINESE_NUMBER}|[正冬腊])月|大年(?=初))
    (?<early>初)?(?<day>${CHINESE_NUMBER})[日号]?`,
  ({ marked, year, month = '正', early, day = '' }) =>
    marked || early || month in LUNAR_MONTHS
      ? {
          yearly: lunar(LUNAR_MONTHS[month] ?? chineseNumber(month), chineseNumber(day)),
          year: year ? Number(year) : undefined,
        }
      : null,
);

const NUMBERED_THING = /^(?:[楼线门口馆房床位厅机车桌柜院店窗站球码文选]|会议室|教室|电池|仓库|宿舍|[内后游])/;

const dayOfMonth = phrase(pattern`(?<day>${NUMBER})[日号]`, ({ day = '' }, { before, after }) => {
  const number = chineseNumber(day);
  if (number < 1 || number > 31 || NUMBERED_THING.test(after) || /[第路街道弄巷编型\d十]$/.test(before)) return null;
  return day === '一' && /^三/.test(after) ? null : { dates: [{ day: number }] };
});

const EDGES: Record<string, Edge> = { 初: 'start', 中: 'middle', 中旬: 'middle' };
const PERIODS: Record<string, Period> = { 月: 'month', 年: 'year' };

const edgeOfPeriod = phrase(
  pattern`(?:(?<month>${NUMBER})|(?<which>${WHICH}|[今明去])个?)?(?<unit>月|季度?|年)份?[月年]?的?(?<edge>[底末初]|
    中旬?|
    最后一天)`,
  ({ month, which, unit = '', edge = '' }, { after }) => {
    if (/^(?:总结|报告|报表|大促|[文国心午])/.test(after) || (month && unit !== '月')) return null;
    if (month) return chineseNumber(month) <= 12 ? namedMonthEdge(EDGES[edge] ?? 'end', chineseNumber(month)) : null;
    const steps = which === undefined ? undefined : yearsAheadOf(which) + stepsOf(which);
    return periodEdge(EDGES[edge] ?? 'end', PERIODS[unit] ?? 'quarter', steps);
  },
);

export const PLACE = part`(?:第(?<nth>${CHINESE_NUMBER})|最后一)个?(?:${WEEK}(?<digit>${WEEKDAY_DIGIT})|
  (?<working>工作日)|天)`;

const placeInMonth = phrase(
  pattern`(?:(?<month>${NUMBER})|(?<which>${WHICH})个?)月份?的?${PLACE}`,
  ({ month, which = '', nth, digit, working }) => {
    const place = nth ? chineseNumber(nth) : -1;
    const within = month ? { month: chineseNumber(month) } : { monthsAhead: stepsOf(which) };
    if (working) return withinMonth(within, nthWorkingDay(place));
    if (digit) return withinMonth(within, (first) => nthWeekday(first, weekdayNumber(digit), place));
    return withinMonth(within, (first) => (place < 0 ? endOfMonth(first) : first + place - 1));
  },
);

const weekOfMonth = phrase(
  pattern`(?:(?<month>${NUMBER})|(?<which>${WHICH})个?)月份?的?(?:第(?<nth>[一二三四五1-5])|最后一)个?${WEEK}
    (?!${WEEKDAY_DIGIT})`,
  ({ month, which = '', nth }) =>
    nthWeek(month ? { month: chineseNumber(month) } : { monthsAhead: stepsOf(which) }, nth ? chineseNumber(nth) : -1),
);

export const chineseDays: Parser[] = [
  namedDay,
  workingDay,
  weekday,
  period,
  year,
  republicYear,
  lunarDate,
  monthAndDay,
  dayOfMonth,
  edgeOfPeriod,
  placeInMonth,
  weekOfMonth,
];
