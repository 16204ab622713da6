import type { Parser } from 'chrono-node';
import { anyOf, pattern } from '../text/pattern.ts';
import { type Day, dayFrom, latestYearly, nthWeekday, SUNDAY } from './calendar.ts';
import { countsNothing, followsDayPreposition, isAlone } from './cues.ts';
import { lunar } from './lunar.ts';
import { phrase } from './phrase.ts';

type InYear = (year: number) => Day | null;

const fixed =
  (month: number, day: number): InYear =>
  (year) =>
    dayFrom(year, month, day);

const floating =
  (month: number, weekday: number, nth: number): InYear =>
  (year) =>
    nthWeekday(dayFrom(year, month, 1), weekday, nth);

const shifted =
  (from: InYear, days: number): InYear =>
  (year) => {
    const day = from(year);
    return day === null ? null : day + days;
  };

/** The Gregorian computus: the Sunday after the church's first full moon of spring. */
function easter(year: number): Day {
  const cycle = year % 19;
  const century = Math.floor(year / 100);
  const moon = (19 * cycle + 15 + century - Math.floor(century / 4) - Math.floor((8 * century + 13) / 25)) % 30;
  const fullMoon = dayFrom(year, 3, 21) + moon - (moon === 29 || (moon === 28 && cycle > 10) ? 1 : 0);
  return fullMoon + 7 - ((fullMoon + 4) % 7);
}

/** The solar term falls on 4 or 5 April; this fit holds for this century. */
function qingming(year: number): Day {
  return dayFrom(year, 4, Math.floor((year % 100) * 0.2422 + 4.81) - Math.floor((year % 100) / 4));
}

const thanksgiving = floating(11, 4, 4);

/** Names are written without apostrophes and dots. Where countries differ, the day is that of the United States. */
const HOLIDAYS: [names: string, inYear: InYear][] = [
  ['new_years_day new_years new_year_day new_year 元旦 元旦节', fixed(1, 1)],
  ['epiphany_day three_kings_day', fixed(1, 6)],
  ['australia_day', fixed(1, 26)],
  ['mlk_day martin_luther_king_day martin_luther_king_jr_day', floating(1, 1, 3)],
  ['groundhog_day', fixed(2, 2)],
  ['st_valentines_day valentines_day valentine_day valentines 情人节', fixed(2, 14)],
  ['presidents_day', floating(2, 1, 3)],
  ['womens_day international_womens_day 妇女节 三八节 三八妇女节', fixed(3, 8)],
  ['植树节', fixed(3, 12)],
  ['st_patricks_day saint_patricks_day st_patrick_day st_paddys_day', fixed(3, 17)],
  ['april_fools_day april_fools 愚人节', fixed(4, 1)],
  ['清明 清明节', qingming],
  ['earth_day 地球日', fixed(4, 22)],
  ['st_georges_day saint_georges_day', fixed(4, 23)],
  ['anzac_day', fixed(4, 25)],
  ['mardi_gras shrove_tuesday', shifted(easter, -47)],
  ['ash_wednesday', shifted(easter, -46)],
  ['palm_sunday', shifted(easter, -7)],
  ['maundy_thursday holy_thursday', shifted(easter, -3)],
  ['holy_saturday', shifted(easter, -1)],
  ['good_friday', shifted(easter, -2)],
  ['easter easter_sunday easter_day 复活节', easter],
  ['easter_monday', shifted(easter, 1)],
  ['ascension_day', shifted(easter, 39)],
  ['pentecost whit_sunday', shifted(easter, 49)],
  ['whit_monday', shifted(easter, 50)],
  ['may_day workers_day international_workers_day 劳动节 五一 五一节 五一劳动节', fixed(5, 1)],
  ['青年节 五四青年节', fixed(5, 4)],
  ['cinco_de_mayo', fixed(5, 5)],
  ['mothers_day 母亲节', floating(5, SUNDAY, 2)],
  ['memorial_day', floating(5, 1, -1)],
  ['childrens_day 儿童节 六一儿童节', fixed(6, 1)],
  ['fathers_day 父亲节', floating(6, SUNDAY, 3)],
  ['juneteenth', fixed(6, 19)],
  ['flag_day', fixed(6, 14)],
  ['建党节', fixed(7, 1)],
  ['建军节', fixed(8, 1)],
  ['canada_day', fixed(7, 1)],
  ['independence_day', fixed(7, 4)],
  ['bastille_day', fixed(7, 14)],
  ['labor_day labour_day', floating(9, 1, 1)],
  ['教师节', fixed(9, 10)],
  ['国庆 国庆节', fixed(10, 1)],
  ['columbus_day indigenous_peoples_day', floating(10, 1, 2)],
  ['halloween 万圣节', fixed(10, 31)],
  ['all_saints_day', fixed(11, 1)],
  ['all_souls_day', fixed(11, 2)],
  ['guy_fawkes_day guy_fawkes_night bonfire_night', fixed(11, 5)],
  ['veterans_day armistice_day remembrance_day singles_day 双十一 光棍节', fixed(11, 11)],
  ['thanksgiving thanksgiving_day 感恩节', thanksgiving],
  ['black_friday', shifted(thanksgiving, 1)],
  ['cyber_monday', shifted(thanksgiving, 4)],
  ['christmas_eve xmas_eve 平安夜', fixed(12, 24)],
  ['christmas christmas_day xmas xmas_day 圣诞 圣诞节', fixed(12, 25)],
  ['boxing_day', fixed(12, 26)],
  ['new_years_eve nye 跨年夜', fixed(12, 31)],
  ['除夕 除夕夜 大年三十 年三十 大年夜', shifted(lunar(1, 1), -1)],
  ['chinese_new_year lunar_new_year spring_festival 春节', lunar(1, 1)],
  ['lantern_festival 元宵节', lunar(1, 15)],
  ['dragon_boat_festival 端午 端午节', lunar(5, 5)],
  ['七夕 七夕节', lunar(7, 7)],
  ['mid_autumn_festival 中秋 中秋节', lunar(8, 15)],
  ['中元节', lunar(7, 15)],
  ['重阳 重阳节', lunar(9, 9)],
  ['腊八节', lunar(12, 8)],
  ['eid_al_fitr eid_ul_fitr 开斋节', lunar(10, 1, 'islamic-umalqura')],
  ['eid_al_adha eid_ul_adha 古尔邦节', lunar(12, 10, 'islamic-umalqura')],
];

const lettersOf = (name: string): string => name.replace(/[-_ '.]/g, '');
const NAMES = HOLIDAYS.flatMap(([names, inYear]) => names.split(' ').map((name) => ({ name, inYear })));
const BY_LETTERS = new Map(NAMES.map(({ name, inYear }) => [lettersOf(name), inYear]));
export const HOLIDAY = anyOf(
  NAMES.map(({ name }) => name.replace(/s(?=_|$)/g, "'?s'?").replaceAll('_', String.raw`\.?[ -]`)),
);

const holiday = phrase(
  pattern`(?<which>(?:this|next|last|every) )?(?<name>${HOLIDAY})(?:当天|那天)?`,
  ({ which, name = '' }, around) => {
    // "Buy Christmas presents" and 买中秋月饼 are not due on the day.
    const isWhen = /[a-z]/.test(name)
      ? countsNothing(around) || / (?:\d{4}\b|morning|night)/.test(around.after)
      : around.before === '' ||
        followsDayPreposition(around) ||
        /[年,我们你他她是]$/.test(around.before) ||
        /^(?:[之以]?[前后]|[.,!?]|$|[早晚]上|[上中下]午)/.test(around.after);
    const isTopic = !which && !isAlone(around) && /\b(?:about|of|plan|merry|happy) $/.test(around.before);
    const repeat = which === 'every ' ? ({ frequency: 'YEARLY' } as const) : undefined;
    const yearly = BY_LETTERS.get(lettersOf(name));
    if (!isWhen || !yearly) return null;
    return which === 'last ' ? { day: ({ today }) => latestYearly(today, yearly) } : { yearly, repeat, weak: isTopic };
  },
);

export const holidays: Parser[] = [holiday];
