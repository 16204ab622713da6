import { describe, expect, test } from '@jest/globals';
import { readTiming } from '../../../../src/lib/time/time-alone.ts';
import { brief, context, table } from './support.ts';

function examples(name: string, rows: string): void {
  describe(name, () => {
    test.each(table(rows))('%s → %s', (text = '', expected) => {
      expect(brief(readTiming(text, context))).toBe(expected);
    });
  });
}

examples(
  'days',
  `
  TOMORROW                        | 2026-03-05
  the day after tomorrow          | 2026-03-06
  wed                             | 2026-03-04
  this monday                     | 2026-03-09
  next friday                     | 2026-03-13
  tuesday of next week            | 2026-03-10
  a week from friday              | 2026-03-13
  a week today                    | 2026-03-11
  monday in two weeks             | 2026-03-16
  2 fridays from now              | 2026-03-13
  in 3 days                       | 2026-03-07
  in a couple of weeks            | 2026-03-18
  in 3 business days              | 2026-03-09
  next business day               | 2026-03-05
  this week                       | 2026-03-06
  next week                       | 2026-03-09
  this weekend                    | 2026-03-07
  EOW                             | 2026-03-06
  end of next month               | 2026-04-30
  end of Q2                       | 2026-06-30
  mid-May                         | 2026-05-15
  first monday of april           | 2026-04-06
  second week of april on tuesday | 2026-04-14
  on the 2nd                      | 2026-04-02
  Friday 13th                     | 2026-03-13
  March 3                         | 2027-03-03
  Apr. 10, 2027                   | 2027-04-10
  10-Apr-27                       | 2027-04-10
  2027/Apr/10                     | 2027-04-10
  april twenty-fifth              | 2026-04-25
  in April on the 5th             | 2026-04-05
  June 5 next year                | 2027-06-05
  2026/4/10                       | 2026-04-10
  25/12                           | 2026-12-25
  good friday                     | 2026-04-03
  two days before thanksgiving    | 2026-11-24
  `,
);

examples(
  'times',
  `
  3                        | 2026-03-04 15:00
  at 9                     | 2026-03-04 21:00
  at 10                    | 2026-03-05 10:00
  tomorrow at 9            | 2026-03-05 09:00
  tomorrow@5pm             | 2026-03-05 17:00
  06:30                    | 2026-03-05 06:30
  4.45pm                   | 2026-03-04 16:45
  17h30                    | 2026-03-04 17:30
  quarter to four          | 2026-03-04 15:45
  half past two            | 2026-03-04 14:30
  seven fifteen p.m.       | 2026-03-04 19:15
  from 11 to 1pm           | 2026-03-04 11:00
  2pm-3pm friday           | 2026-03-06 14:00
  wednesday 9am            | 2026-03-11 09:00
  tomorrow evening         | 2026-03-05 18:00
  this morning             | 2026-03-04 11:00
  tonight at 2             | 2026-03-05 02:00
  friday midnight          | 2026-03-07 00:00
  end of day               | 2026-03-04 23:59
  COB friday               | 2026-03-06 17:00
  in 1h30m                 | 2026-03-04 11:45
  in an hour and a half    | 2026-03-04 11:45
  in an hour and 5 minutes | 2026-03-04 11:20
  in 2 days at noon        | 2026-03-06 12:00
  3pm PT                   | 2026-03-05 00:00
  3pm PST on March 10      | 2026-03-10 23:00
  9am Tokyo time tomorrow  | 2026-03-05 01:00
  2026-03-10T09:00:00Z     | 2026-03-10 10:00
  March 29 at 2:30am       | 2026-03-29 03:30
  `,
);

examples(
  'Chinese',
  `
  大后天              | 2026-03-07
  下周三              | 2026-03-11
  下下個禮拜一        | 2026-03-16
  月底                | 2026-03-31
  下个月5号           | 2026-04-05
  二〇二七年一月五日  | 2027-01-05
  5月第二个周日       | 2026-05-10
  3个工作日后         | 2026-03-09
  两点半              | 2026-03-04 14:30
  差十分三点          | 2026-03-04 14:50
  周二十点            | 2026-03-10 10:00
  明早八点一刻        | 2026-03-05 08:15
  今晚12点            | 2026-03-05 00:00
  明天 下午 ３：３０  | 2026-03-05 15:30
  一个半小时后        | 2026-03-04 11:45
  下午两点到下午四点  | 2026-03-04 14:00
  周五下班前          | 2026-03-06 17:00
  北京时间晚上8点     | 2026-03-04 13:00
  周五 10am           | 2026-03-06 10:00
  中秋节              | 2026-09-25
  2027年春节          | 2027-02-06
  2030年春节          | 2030-02-03
  `,
);

examples(
  'repeats',
  `
  every weekday at 9            | 2026-03-05 09:00 FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR
  every other Friday            | 2026-03-06 FREQ=WEEKLY;INTERVAL=2;BYDAY=FR
  every other Monday            | 2026-03-09 FREQ=WEEKLY;INTERVAL=2;BYDAY=MO
  every mon, wed and fri at 7am | 2026-03-06 07:00 FREQ=WEEKLY;BYDAY=MO,WE,FR
  every day except sunday       | 2026-03-04 FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA
  every day at 9 and 5          | 2026-03-04 17:00 FREQ=DAILY;BYHOUR=9,17
  every 2 hours                 | 2026-03-04 12:15 FREQ=HOURLY;INTERVAL=2
  every 3 days starting Friday  | 2026-03-06 FREQ=DAILY;INTERVAL=3
  daily until March 20          | 2026-03-04 FREQ=DAILY;UNTIL=20260320
  every day for 2 weeks         | 2026-03-04 FREQ=DAILY;UNTIL=20260317
  every monday 5 times          | 2026-03-09 FREQ=WEEKLY;BYDAY=MO;COUNT=5
  last day of the month         | 2026-03-31 FREQ=MONTHLY;BYMONTHDAY=-1
  monthly on the 30th           | 2026-03-30 FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1
  1st and 15th of every month   | 2026-03-15 FREQ=MONTHLY;BYMONTHDAY=1,15
  every last workday            | 2026-03-31 FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1
  every 4 hours from 9 to 5     | 2026-03-04 13:00 FREQ=DAILY;BYHOUR=9,13,17
  every monday in april         | 2026-04-06 FREQ=WEEKLY;BYDAY=MO;UNTIL=20260430
  every christmas               | 2026-12-25 FREQ=YEARLY
  every jan 5                   | 2027-01-05 FREQ=YEARLY;BYMONTH=1;BYMONTHDAY=5
  every monday 5pm PT           | 2026-03-10 02:00 FREQ=WEEKLY;BYDAY=TU
  每周一早上                    | 2026-03-09 09:00 FREQ=WEEKLY;BYDAY=MO
  每周一三五十点                | 2026-03-06 10:00 FREQ=WEEKLY;BYDAY=MO,WE,FR
  每周一到周五9点               | 2026-03-05 09:00 FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR
  每隔一天                      | 2026-03-04 FREQ=DAILY;INTERVAL=2
  每月第一个周一                | 2026-04-06 FREQ=MONTHLY;BYDAY=1MO
  从下周一开始每天8点           | 2026-03-09 08:00 FREQ=DAILY
  `,
);

examples(
  'days told by another day',
  `
  the Monday after Easter           | 2026-04-06
  the Friday before Christmas       | 2026-12-18
  Monday after lunch                | 2026-03-09 13:00
  the night before Christmas        | 2026-12-24 20:00
  the week of March 16 on Thursday  | 2026-03-19
  Tuesday in week 12                | 2026-03-17
  the second to last day of March   | 2026-03-30
  the first Monday of next year     | 2027-01-04
  in April, the second Tuesday      | 2026-04-14
  this time next week               | 2026-03-11 10:15
  same time tomorrow                | 2026-03-05 10:15
  two Fridays ago                   | 2026-02-20 past
  last Christmas                    | 2025-12-25 past
  two years ago on Jan 15           | 2024-01-15 past
  15 minutes before 5pm             | 2026-03-04 16:45
  Friday 3pm, 30 minutes before     | 2026-03-06 15:00
  下周的今天                        | 2026-03-11
  两个月后的2号                     | 2026-05-02
  国庆节后第一个周一                | 2026-10-05
  `,
);

examples(
  'less usual spellings',
  `
  May third nineteen eighty seven   | 1987-05-03 past
  in 2027, on April 5               | 2027-04-05
  on 25 04 2027                     | 2027-04-25
  Jan-15-27                         | 2027-01-15
  Febuary 9                         | 2027-02-09
  Thursday the 12                   | 2026-03-12
  Tues., March 10 at 4 p.m.         | 2026-03-10 16:00
  10 Mar 2026 16:12:05 +0000        | 2026-03-10 17:12
  at oh eight hundred tomorrow      | 2026-03-05 08:00
  it's twenty after five            | 2026-03-04 17:20
  12:30 in the morning              | 2026-03-05 00:30
  tmrw am                           | 2026-03-05 09:00
  in an hour and a quarter          | 2026-03-04 11:30
  民國116年4月5日                   | 2027-04-05
  明天下午3.30                      | 2026-03-05 15:30
  `,
);

examples(
  'look-alikes and days that are ruled out',
  `
  sales grew in the first quarter   |
  the ratio is 16:10                |
  the rate is at 4.25               |
  they march 10 miles               |
  涨了三点五个百分点                |
  next week but not Monday          |
  every day at 9 except Sunday      | unsupported
  每天喝水，周末除外                | unsupported
  `,
);

examples(
  'questions and refusals',
  `
  5/6                  | 2026-05-06 or 2026-06-05
  Friday March 10      | 2026-03-10 or 2026-03-13
  tomorrow at 3 or 4pm | 2026-03-05 15:00 or 2026-03-05 16:00
  friday or monday     | 2026-03-06 or 2026-03-09
  yesterday            | 2026-03-03 past
  today at 8am         | 2026-03-04 08:00 past
  April 31             | impossible
  2026-13-01           | impossible
  25:00                | impossible
  2月30日              | impossible
  every feb 30         | impossible
  every 5 seconds      | unsupported
  every easter         | unsupported
  twice a week         | unsupported
  每10分钟             | unsupported
  whenever             |
  `,
);

test.each([
  ['en-US', '2026-05-06'],
  ['en-GB', '2026-06-05'],
  ['zh-CN', '2026-05-06'],
  ['not a locale', '2026-05-06 or 2026-06-05'],
])('the locale %s reads 5/6 as %s', (locale, expected) => {
  expect(brief(readTiming('5/6', { ...context, locale }))).toBe(expected);
});

test('business days follow the calendar that is given', () => {
  const isWorkingDay = (day: string): boolean => day === '2026-03-08';
  expect(readTiming('next business day', { ...context, isWorkingDay }).due).toBe('2026-03-08');
});

test('in the small hours, tonight is the night under way', () => {
  const now = new Date('2026-03-04T00:30:00+01:00');
  expect(readTiming('tonight at 2', { ...context, now }).due).toBe('2026-03-04T02:00:00+01:00');
});

test('in China, CST is the local clock', () => {
  expect(readTiming('tomorrow 3pm CST', { ...context, zone: 'Asia/Shanghai' }).due).toBe('2026-03-05T15:00:00+08:00');
});

test('a timing says which parts were spoken, and a refusal in what words', () => {
  expect(readTiming('3pm', context).stated).toEqual({ day: false, time: true });
  expect(readTiming('Friday', context).stated).toEqual({ day: true, time: false });
  expect(readTiming('on April 31', context).problem).toEqual({ kind: 'impossible', words: 'April 31' });
});
