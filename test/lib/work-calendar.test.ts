import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { loadCalendar, MAX_CALENDAR_BYTES, WEEKENDS_ONLY, type WorkCalendar } from '../../src/lib/calendar/index.ts';
import { addDays } from '../../src/lib/time/due.ts';

const folder = mkdtempSync(join(tmpdir(), 'errand-calendar-'));
const path = join(folder, 'holidays');
afterAll(() => rmSync(folder, { recursive: true }));

const fixture = (name: string): string =>
  readFileSync(new URL(`../fixtures/calendars/${name}`, import.meta.url), 'utf8');
const feed = (...events: string[]): string =>
  `BEGIN:VCALENDAR\nX-WR-TIMEZONE:Asia/Shanghai\n${events.map((it) => `BEGIN:VEVENT\n${it}\nEND:VEVENT\n`).join('')}END:VCALENDAR\n`;

function load(content: string | Buffer): Promise<WorkCalendar> {
  writeFileSync(path, content);
  return loadCalendar(path);
}

/** The days of 2026 that differ from an ordinary week. */
async function exceptionsOf(content: string | Buffer): Promise<string[]> {
  const calendar = await load(content);
  return Array.from({ length: 365 }, (_, index) => addDays('2026-01-01', index)).flatMap((day) => {
    const off = calendar.dayOff(day);
    if (off?.reason === WEEKENDS_ONLY.dayOff(day)?.reason) return [];
    return `${day.slice(5)} ${off?.reason === 'holiday' ? off.name : (off?.reason ?? 'work')}`;
  });
}

test('without a file, Saturday and Sunday are off', () => {
  const days = ['2026-12-25', '2026-12-26', '2026-12-27', '2026-12-28'];
  expect(days.map((day) => WEEKENDS_ONLY.dayOff(day))).toEqual([
    null,
    { reason: 'weekend' },
    { reason: 'weekend' },
    null,
  ]);
});

describe('the same holidays and make-up day', () => {
  const [yaml, json, ics] = [fixture('holidays.yaml'), fixture('holiday-cn.json'), fixture('feed.ics')];

  test.each<[string, string | Buffer]>([
    ['YAML', yaml],
    ['YAML in UTF-16 with CRLF', Buffer.from(`\uFEFF${yaml.replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['YAML with no-break spaces and capitals', yaml.replaceAll(': ', ':\u00a0').replace('workdays', 'Work_Days')],
    [
      'YAML with other date spellings',
      yaml
        .replace('2026-01-01', '1/1/2026')
        .replace('2026-10-01', '2026年10月1日')
        .replace('2026-10-03', 'Oct 3, 2026'),
    ],
    ['YAML with a range on one line', yaml.replace(/from: (\S+)\s+to: /, 'date: $1..')],
    ['holiday-cn', json],
    ['holiday-cn with a comment, in a list of years', `// two years\n[${json}, {"year": 2027, "days": []}]`],
    ['a feed that marks its days off', ics],
    ['a feed without VALUE=DATE', ics.replaceAll(';VALUE=DATE', '')],
    [
      'a feed of timed events',
      feed(
        'SUMMARY:元旦 第1天/共1天\nDTSTART:20251231T160000Z\nDTEND:20260101T160000Z',
        'SUMMARY:国庆节\nDTSTART;VALUE=DATE:20261001\nDURATION:P3D',
        'SUMMARY:上班(补国庆节假期)\nDTSTART:20261010T090000\nDTEND:20261010T180000',
      ),
    ],
  ])('from %s', async (_name, content) => {
    expect(await exceptionsOf(content)).toEqual([
      '01-01 元旦',
      '10-01 国庆节',
      '10-02 国庆节',
      '10-03 国庆节',
      '10-10 work',
    ]);
  });
});

test('the weekend can be other days', async () => {
  const calendar = await load('weekend: [Fri, 周六]');
  expect(['2026-12-25', '2026-12-26', '2026-12-27'].map((day) => calendar.dayOff(day)?.reason)).toEqual([
    'weekend',
    'weekend',
    undefined,
  ]);
});

test('a feed repeats, moves and cancels holidays, and its observances are working days', async () => {
  const content = feed(
    'SUMMARY:Thanksgiving\nDTSTART:20201126\nRRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=4TH',
    'UID:a\nSUMMARY:Founding day\nDTSTART:20200704\nRRULE:FREQ=YEARLY',
    'UID:a\nSUMMARY:Founding day\nRECURRENCE-ID:20260704\nDTSTART:20260703',
    'SUMMARY:Skipped\nDTSTART:20200505\nRRULE:FREQ=YEARLY\nEXDATE:20260505',
    'SUMMARY:Called off\nDTSTART:20260602\nSTATUS:CANCELLED',
    'SUMMARY:Tax Day\nDTSTART:20260415\nDESCRIPTION:Observance',
    'SUMMARY:Non-working day\nDTSTART:20261228\nDTEND:20261228',
  );
  expect(await exceptionsOf(content)).toEqual(['07-03 Founding day', '11-26 Thanksgiving', '12-28 Non-working day']);
});

test.each([
  'DESCRIPTION:节假日\\n如需隐藏节假日，请前往日历设置',
  'DESCRIPTION:祭日\\n祭日を非表示にするには、設定に移動してください',
  'DESCRIPTION:Gedenktag',
  'DESCRIPTION:Merkedag\\nGå til Innstillinger for Google Kalender > Helligdager i Norge',
  'CATEGORIES:Holidays,Observance',
])('an event with %s is no day off', async (mark) => {
  const holiday = 'SUMMARY:A\nDTSTART:20261001\nDESCRIPTION:Public holiday\\nOffices close in observance of it';
  expect(await exceptionsOf(feed(holiday, `SUMMARY:B\nDTSTART:20260910\n${mark}`))).toEqual(['10-01 A']);
});

test('a nameless event takes the name of its series, and is otherwise a day off without one', async () => {
  const content = feed(
    'UID:a\nDTSTART:20260817\nRDATE:20260817\nEXDATE:20260817\nX-MOZ-FAKED-MASTER:1',
    'UID:a\nRECURRENCE-ID:20260817\nDTSTART:20260818\nSUMMARY:Founders Day',
    'UID:b\nSUMMARY:Founding day\nDTSTART:20200704\nRRULE:FREQ=YEARLY',
    'UID:b\nRECURRENCE-ID:20260704\nDTSTART:20260703',
    'DTSTART:20260703',
    'DTSTART:20261201',
  );
  expect(await exceptionsOf(content)).toEqual(['07-03 Founding day', '08-18 Founders Day', '12-01 ']);
});

test.each<[string | Buffer, string]>([
  ['', 'it is empty'],
  ['just some words', 'it is not a calendar'],
  ['holidays:\n\t- a', 'Tabs are not allowed as indentation at line 2'],
  ['holiday: []', 'the top level has the unknown key "holiday". Use holidays'],
  ['holidays: [{name: A, date: 2026-02-30}]', 'holidays entry 1 (A): "2026-02-30" is not a real date. Write it as'],
  ['workdays: [2026-01-04, 03/04/2026]', 'workdays entry 2: "03/04/2026" could be 2026-03-04 or 2026-04-03'],
  ['holidays: [{name: A, date: 2026-01-01, untill: 2026-01-03}]', 'holidays entry 1 has the unknown key "untill"'],
  ['holidays: [{name: A, from: 2026-01-03, to: 2026-01-01}]', 'holidays entry 1 (A) ends on 2026-01-01, before'],
  ['holidays: [{name: A, from: 2026-01-03, to: 2206-01-04}]', 'holidays entry 1 (A) lasts over a year'],
  ['holidays: [2026-01-01]', 'holidays entry 1 has no name'],
  ['days: [{name: A, date: 2026-01-01}]', 'days entry 1 (A) does not say whether it is a day off'],
  ['weekend: [caturday]', 'weekend: "caturday" is not a day of the week'],
  ['weekend: [1, 2, 3, 4, 5, 6, 7]', 'Leave at least one working day'],
  [feed('SUMMARY:A\nDTSTART:20260230'), 'event 1 (A): "2026-02-30" is not a real date'],
  [feed('SUMMARY:A'), 'event 1 (A) has no start'],
  [feed('SUMMARY:A\nDTSTART:20260101\nRRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30'), 'event 1 (A) repeats more often'],
  ['BEGIN:VCALENDAR\nBEGIN:VEVENT\n', 'it is not valid iCalendar'],
  ['PK\x03\x04xl/workbook.xml', 'it is not a text file'],
  [Buffer.alloc(MAX_CALENDAR_BYTES + 1), 'larger than the limit of 1 MB'],
])('bad file %# is refused with its name and the cause', async (content, cause) => {
  const loading = load(content);
  await expect(loading).rejects.toThrow(cause);
  await expect(loading).rejects.toThrow(path);
});

test('a missing file names the setting', async () => {
  await expect(loadCalendar(join(folder, 'absent.yaml'))).rejects.toThrow(/absent\.yaml.*"calendar" setting/);
});
