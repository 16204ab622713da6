import { expect, test } from '@jest/globals';
import {
  describeRecurrence,
  isValidRule,
  latestOccurrence,
  nextOccurrence,
  type Series,
  withUntil,
} from '../../../../src/lib/time/recurrence.ts';
import { table } from './support.ts';

function following(series: Series, from: string, count: number): (string | null)[] {
  const dues: (string | null)[] = [];
  while (dues.length < count) dues.push(nextOccurrence(series, new Date(dues.at(-1) ?? from)));
  return dues;
}

const dailyInNewYork = (time: string): Series => ({
  rule: 'FREQ=DAILY',
  start: `2012-01-01T${time}:00`,
  zone: 'America/New_York',
});

test('the wall-clock time holds when the clocks go back', () => {
  const series = { rule: 'FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR', start: '2026-10-01T09:00:00', zone: 'Europe/Berlin' };
  expect(nextOccurrence(series, new Date('2026-10-23T09:00:00+02:00'))).toBe('2026-10-26T09:00:00+01:00');
});

test('a skipped time happens once, even when asked for just after the gap', () => {
  expect(following(dailyInNewYork('02:30'), '2027-03-14T03:10:00-04:00', 2)).toEqual([
    '2027-03-14T03:30:00-04:00',
    '2027-03-15T02:30:00-04:00',
  ]);
});

test('a doubled time happens once', () => {
  const series = dailyInNewYork('01:30');
  expect(following(series, '2026-11-01T00:00:00-04:00', 2)).toEqual([
    '2026-11-01T01:30:00-04:00',
    '2026-11-02T01:30:00-05:00',
  ]);
  expect(latestOccurrence(series, new Date('2026-11-01T01:10:00-05:00'))).toBe('2026-11-01T01:30:00-04:00');
});

test('a date counts as the start of its local day', () => {
  const series = { rule: 'FREQ=DAILY', start: '2026-03-01', zone: 'Asia/Shanghai' };
  const midnight = new Date('2026-03-04T00:00:00+08:00');
  expect([latestOccurrence(series, midnight), nextOccurrence(series, midnight)]).toEqual(['2026-03-04', '2026-03-05']);
});

test('a series includes its last day and then ends', () => {
  const series = { ...dailyInNewYork('23:30'), rule: withUntil('FREQ=DAILY;COUNT=3', '2026-03-04') };
  expect(series.rule).toBe('FREQ=DAILY;UNTIL=20260304');
  expect(following(series, '2026-03-04T12:00:00-05:00', 2)).toEqual(['2026-03-04T23:30:00-05:00', null]);
  expect(latestOccurrence(series, new Date('2030-01-01'))).toBe('2026-03-04T23:30:00-05:00');
});

test('a rule that never occurs, or has not begun, gives nothing', () => {
  const never = { ...dailyInNewYork('09:00'), rule: 'FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30' };
  expect(nextOccurrence(never, new Date('2026-01-01'))).toBeNull();
  expect(latestOccurrence(never, new Date('2026-01-01'))).toBeNull();
  expect(latestOccurrence(dailyInNewYork('09:00'), new Date('2011-01-01'))).toBeNull();
});

test.each([
  '',
  'daily',
  'FREQ=MINUTELY;INTERVAL=5',
  'FREQ=HOURLY;BYMINUTE=0,30',
  'FREQ=DAILY;INTERVAL=0',
  'FREQ=DAILY;UNTIL=20260230',
  'FREQ=DAILY;COUNT=2;UNTIL=20260301',
  'FREQ=WEEKLY;BYDAY=XX',
  'FREQ=DAILY\nEXDATE:20260301',
])('%j is no rule that Errand keeps', (rule) => {
  expect(isValidRule(rule)).toBe(false);
});

test.each(
  table(`
  FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR                | every weekday                   | 每个工作日
  FREQ=WEEKLY;BYDAY=MO                            | every Monday                    | 每周一
  FREQ=WEEKLY;INTERVAL=2;BYDAY=FR                 | every other Friday              | 每两周的周五
  FREQ=DAILY;INTERVAL=3;COUNT=5                   | every 3 days, 5 times           | 每3天，共5次
  FREQ=HOURLY;UNTIL=20260320                      | every hour until 2026-03-20     | 每小时，直到 2026-03-20
  FREQ=MONTHLY;BYMONTHDAY=-1                      | every month on the last day     | 每月最后一天
  FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1    | every month on the 30th         | 每月30日
  FREQ=MONTHLY;BYDAY=1MO                          | every month on the first Monday | 每月第一个周一
  FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1   | every month on the last weekday | 每月最后一个工作日
  FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=2              | every year on the 2nd of March  | 每年3月2日
  `),
)('%s is "%s" and %s', (rule = '', english, chinese) => {
  expect(isValidRule(rule)).toBe(true);
  expect([describeRecurrence(rule, 'en'), describeRecurrence(rule, 'zh')]).toEqual([english, chinese]);
});
