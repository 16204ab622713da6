import { describe, expect, test } from '@jest/globals';
import { problemsOf, todosOf } from './support.ts';

const fileOf = (...dates: string[]): string => ['Title;Due', ...dates.map((date) => `a;${date}`)].join('\n');
const duesOf = async (dates: string[], locale?: string): Promise<unknown[]> =>
  (await todosOf(fileOf(...dates), { locale })).map(({ due }) => due);

test.each([
  '2027-01-15',
  '2027/1/15',
  '2027.01.15',
  '20270115',
  '2027年1月15日',
  '２０２７－０１－１５',
  '2027年1月15日 星期五',
  '1月15日',
  '15/01/2027',
  '1/15/27',
  '15.01.27',
  '15-Jan-27',
  '15-Jan',
  'Jan 15th, 2027',
  'Friday, January 15, 2027',
  '2027-01-15 00:00:00',
  '46402',
  'in 3 weeks',
])('%s is the whole of 15 January 2027', async (date) => {
  expect(await duesOf([date])).toEqual(['2027-01-15']);
});

test.each([
  '2027-01-15 15:30',
  '2027-01-15T07:30:00.000Z',
  '2027-01-15T02:30:00-0500',
  '2027-01-15 07:30 UTC',
  '20270115T073000Z',
  '1/15/2027 3:30 PM',
  'Jan 15 2027 at 3:30pm',
  '2027/1/15 下午3:30',
  '2027年1月15日15:30',
  '46402.645833',
  '2027-01-15 07:30 Europe/London',
])('%s is half past three in Shanghai', async (date) => {
  expect(await duesOf([date])).toEqual(['2027-01-15T15:30:00+08:00']);
});

test('a date with no year is in the past only when that is recent', async () => {
  expect(await duesOf(['Oct 1', 'Sep 1'])).toEqual(['2026-10-01', '2027-09-01']);
});

test('a time and a zone can have columns of their own', async () => {
  const [read] = await todosOf('Title,Date,Time,Time zone\na,2027-01-15,9am,Europe/London');
  expect(read?.due).toBe('2027-01-15T17:00:00+08:00');
});

test.each(['2027-02-30', '31/31/2027', '2027-01-15 25:00', 'soon', '7', '15 janvier 2027 9:00'])(
  '%s is refused',
  async (value) => {
    expect(await problemsOf(fileOf(value))).toEqual([{ kind: 'bad_date', row: 2, column: 'Due', value }]);
  },
);

describe('03/04/2027', () => {
  const open = { kind: 'ambiguous_date', row: 2, column: 'Due', readings: ['2027-03-04', '2027-04-03'] };

  test('follows the rest of the column, whatever the locale', async () => {
    expect((await duesOf(['03/04/2027', '25/04/2027'], 'en-US'))[0]).toBe('2027-04-03');
    expect((await duesOf(['03/04/2027', '04/25/2027'], 'en-GB'))[0]).toBe('2027-03-04');
  });

  test('else follows the locale', async () => {
    expect(await duesOf(['03/04/2027'], 'en-GB')).toEqual(['2027-04-03']);
    expect(await duesOf(['03/04/2027'], 'en-US')).toEqual(['2027-03-04']);
    expect(await duesOf(['27/03/04'], 'zh-CN')).toEqual(['2027-03-04']);
  });

  test('else is a problem that names the row', async () => {
    expect(await problemsOf(fileOf('03/04/2027', '2027-04-25'))).toEqual([{ ...open, value: '03/04/2027' }]);
  });

  test('is a problem in a column that mixes both orders', async () => {
    expect(await problemsOf(fileOf('03/04/2027', '25/04/2027', '04/25/2027'), { locale: 'en-US' })).toMatchObject([
      open,
    ]);
  });

  test('with dots is not read month first on the word of the locale alone', async () => {
    expect(await problemsOf(fileOf('03.04.2027'), { locale: 'en-US' })).toMatchObject([open]);
  });
});

describe('repeats', () => {
  test.each([
    ['2027-01-18', 'rrule:freq=weekly;byday=mo', '2027-01-18', 'FREQ=WEEKLY;BYDAY=MO'],
    ['2027-01-18', 'every Monday at 9', '2027-01-18T09:00:00+08:00', 'FREQ=WEEKLY;BYDAY=MO'],
    ['', '每周一', '2026-12-28', 'FREQ=WEEKLY;BYDAY=MO'],
    ['2027-01-18', 'No', '2027-01-18', null],
    ['every! monday', '', '2026-12-28', 'FREQ=WEEKLY;BYDAY=MO'],
  ])('due "%s" and repeat "%s"', async (date, repeat, due, recurrence) => {
    expect(await todosOf(`Title,Due,Repeat\na,${date},${repeat}`)).toMatchObject([{ due, recurrence }]);
  });

  test('"weekly" keeps to the weekday of the due date', async () => {
    const [read] = await todosOf('Title,Due,Repeat\na,2027-01-19,weekly');
    expect(read).toMatchObject({ due: '2027-01-19', recurrence: expect.stringMatching(/^FREQ=WEEKLY(;BYDAY=TU)?$/) });
  });

  test('one that cannot be kept does not become a single date', async () => {
    expect(await problemsOf(fileOf('every full moon from Friday'))).toMatchObject([{ kind: 'bad_repeat', row: 2 }]);
  });

  test('words in a language that Errand does not read are refused', async () => {
    expect(await problemsOf('TYPE,CONTENT,DATE,DATE_LANG\ntask,a,jeden 2. Mar,de')).toMatchObject([
      { kind: 'bad_date', row: 2 },
    ]);
  });
});
