import { describe, expect, test } from '@jest/globals';
import { stringify } from 'csv-stringify/sync';
import { fixture, notesOf, todo, todosOf } from './support.ts';

const BERLIN = { zone: 'Europe/Berlin' };

/** Each row gives only the cells that matter. */
function exportOf(header: string, rows: Record<string, string>[]): string {
  return stringify(rows, { header: true, columns: header.split(','), quoted: true });
}

describe('TickTick', () => {
  const backup = (...rows: Record<string, string>[]): string =>
    `"Date: 2026-12-20+0000"\n"Version: 7.2"\n"Status: \n0 Normal\n-1 Abandoned \n2 Completed"\n${exportOf(
      'Folder Name,List Name,Title,Kind,Tags,Content,Is Check list,Start Date,Due Date,Reminder,Repeat,Priority,Status,Created Time,Completed Time,Order,Timezone,Is All Day,Is Floating,taskId',
      rows.map((row) => ({
        'List Name': 'Inbox',
        Title: 'a',
        Priority: '0',
        Status: '0',
        Timezone: 'Europe/Berlin',
        ...row,
      })),
    )}`;
  const TIMED = { 'Due Date': '2027-01-20T08:00:00+0000', 'Is All Day': 'false' };
  const ALL_DAY = { 'Due Date': '2027-01-14T23:00:00+0000', 'Is All Day': 'true' };

  test.each([
    ['Europe/Berlin', '2027-01-20T09:00:00+01:00'],
    ['America/Los_Angeles', '2027-01-20T00:00:00-08:00'],
  ])('a whole day is that of its own zone, for a reader in %s', async (zone, due) => {
    expect(await todosOf(fixture('ticktick.csv'), { zone })).toEqual([
      todo({ title: 'Sort the shed', priority: 'low', due: '2027-01-15' }),
      todo({ title: 'Call the vet', due }),
    ]);
  });

  test('its numbers have their own scales, which are no guess', async () => {
    const finished = { 'Completed Time': '2026-12-01T10:00:00+0000' };
    const completedAt = '2026-12-01T11:00:00+01:00';
    const file = backup(
      { Priority: '5', 'List Name': 'Side project', Tags: 'x, y', Content: '▫Buy\r▪Ask' },
      { Priority: '1', Status: '1', ...finished },
      { Priority: '3', Status: '2', ...finished },
      { Status: '-1' },
      { ...ALL_DAY, Repeat: 'RRULE:FREQ=WEEKLY;INTERVAL=1', ...finished },
    );
    expect(await todosOf(file, BERLIN)).toEqual([
      todo({ title: 'a', priority: 'high', tags: ['side-project', 'x', 'y'], description: '▫Buy\n▪Ask' }),
      todo({ title: 'a', priority: 'low', status: 'done', completedAt }),
      todo({ title: 'a', status: 'done', completedAt }),
      todo({ title: 'a', status: 'archived' }),
      todo({ title: 'a', due: '2027-01-15', recurrence: 'FREQ=WEEKLY;INTERVAL=1' }),
    ]);
    expect(await notesOf(file)).toEqual([]);
  });

  test.each([
    [{ ...TIMED, Reminder: '-PT30M' }, { remindBefore: 30 }],
    [{ ...TIMED, Reminder: 'TRIGGER:PT0S' }, { remindAtDue: true }],
    [{ ...ALL_DAY, Reminder: '-P0DT15H0M0S' }, { remindBefore: 1440 }],
    [{ ...ALL_DAY, Reminder: 'P0DT18H0M0S' }, { snoozedUntil: '2027-01-15T18:00:00+01:00' }],
    [{ 'Start Date': TIMED['Due Date'] }, { due: '2027-01-20T09:00:00+01:00' }],
    [{ ...TIMED, Repeat: 'FREQ=DAILY;TT_SKIP=WEEKEND' }, { recurrence: 'FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR' }],
  ])('%j gives %j', async (row, fields) => {
    expect(await todosOf(backup(row), BERLIN)).toMatchObject([fields]);
    expect(await notesOf(backup(row), BERLIN)).toEqual([]);
  });

  test('what has no place in Errand is named, and refuses nothing', async () => {
    const file = backup(
      { ...TIMED, Reminder: '-PT5M\n-PT60M', Repeat: 'FREQ=DAILY;TT_SKIP=HOLIDAY,WEEKEND' },
      { ...TIMED, Repeat: 'LUNAR:FREQ=YEARLY;BYMONTH=8' },
      { Title: '' },
    );
    expect(await todosOf(file)).toMatchObject([{ remindBefore: 5 }, { recurrence: null }]);
    expect(await notesOf(file)).toEqual([
      'From "Repeat" I cannot keep "TT_SKIP=HOLIDAY", "LUNAR:FREQ=YEARLY;BYMONTH=8".',
      'Rows with no title will be left out: 7.',
      'From "Reminder" I cannot keep "-PT60M".',
    ]);
  });
});

test('Trello', async () => {
  const file = exportOf(
    'Card ID,Card Name,Card URL,Card Description,Labels,Members,Due Date,List Name,Board Name,Archived,Due Complete,Due Reminder',
    [
      {
        'Card Name': 'Order tiles',
        'Card URL': 'https://boards.example/c/1',
        'Card Description': 'For the hall',
        Labels: 'Shop (green), (red_dark), Q1 (draft) (sky)',
        'Due Date': '2027-01-09T08:00:00.000Z',
        'List Name': 'Doing',
        Archived: 'false',
        'Due Complete': 'false',
        'Due Reminder': '1440',
      },
      { 'Card Name': 'b', 'Due Complete': 'true' },
      { 'Card Name': 'c', Archived: 'true' },
      { 'Card Name': 'd', 'List Name': 'Done', 'Due Complete': 'false' },
    ],
  );
  expect(await todosOf(file, BERLIN)).toEqual([
    todo({
      title: 'Order tiles',
      description: 'For the hall',
      due: '2027-01-09T09:00:00+01:00',
      tags: ['doing', 'shop', 'q1-(draft)'],
      link: 'https://boards.example/c/1',
      remindBefore: 1440,
    }),
    todo({ title: 'b', status: 'done' }),
    todo({ title: 'c', status: 'archived' }),
    todo({ title: 'd', status: 'done', tags: ['done'] }),
  ]);
  expect(await notesOf(file)).toEqual(['Cards in "Done" will be done.']);
});

test('Asana', async () => {
  const file = exportOf(
    'Task ID,Created At,Completed At,Name,Section/Column,Start Date,Due Date,Tags,Notes,Priority,Status',
    [
      { Name: 'a', 'Section/Column': 'Design', 'Due Date': '2027-01-09', Priority: 'High', Status: 'On track' },
      { Name: 'b', 'Section/Column': 'Untitled section', 'Completed At': '2026-12-01', Status: 'Off track' },
      { Name: 'c', Status: 'At risk' },
    ],
  );
  expect(await todosOf(file)).toEqual([
    todo({ title: 'a', due: '2027-01-09', priority: 'high', tags: ['design'] }),
    todo({ title: 'b', status: 'done', completedAt: '2026-12-01T00:00:00+08:00' }),
    todo({ title: 'c' }),
  ]);
  expect(await notesOf(file)).toEqual(['Statuses that I do not know will be open: "On track", "At risk".']);
});

describe('Outlook', () => {
  test('tasks', async () => {
    const file = exportOf(
      'Subject,Start Date,Due Date,Reminder On/Off,Reminder Date,Reminder Time,Date Completed,% Complete,Categories,Notes,Priority,Schedule+ Priority,Status',
      [
        {
          Subject: 'a',
          'Due Date': '1/8/2027',
          'Reminder On/Off': 'True',
          'Reminder Date': '1/7/2027',
          'Reminder Time': '8:00:00 AM',
          Categories: 'Red Category;Home',
          Priority: 'Normal',
          Status: 'Waiting on someone else',
        },
        {
          Subject: 'b',
          'Due Date': 'None',
          'Date Completed': '11/25/2026',
          '% Complete': '1.000',
          Status: 'Completed',
        },
        {
          Subject: 'c',
          'Due Date': '1/1/4501',
          'Reminder On/Off': 'False',
          'Reminder Date': '1/7/2027',
          '% Complete': '0.500',
        },
        { Subject: 'd', 'Reminder On/Off': 'True', 'Reminder Date': '1/7/2027', 'Reminder Time': '2:00:00 PM' },
      ],
    );
    expect(await todosOf(file)).toEqual([
      todo({ title: 'a', due: '2027-01-08', tags: ['red-category', 'home'], remindBefore: 25 * 60 }),
      todo({ title: 'b', status: 'done', completedAt: '2026-11-25T00:00:00+08:00' }),
      todo({ title: 'c' }),
      todo({ title: 'd', snoozedUntil: '2027-01-07T14:00:00+08:00' }),
    ]);
    expect(await notesOf(file)).toEqual([]);
  });

  test('tasks in Chinese, where alone 完成日期 says that one is finished', async () => {
    expect(
      await todosOf('主题,截止日期,提醒开/关,完成日期,附注\n写周报,2027/1/8,False,2026/12/1,发给组里'),
    ).toMatchObject([
      { description: '发给组里', due: '2027-01-08', status: 'done', completedAt: '2026-12-01T00:00:00+08:00' },
    ]);
    expect(await todosOf('任务,完成日期\n写周报,2026/12/1')).toMatchObject([{ status: 'open' }]);
  });

  test('an event is due when it starts', async () => {
    const file = `Subject,Start Date,Start Time,End Date,End Time,All day event,Reminder on/off,Reminder Date,Reminder Time
a,1/20/2027,1:30:00 PM,1/20/2027,3:00:00 PM,False,True,1/20/2027,1:15:00 PM
b,1/21/2027,12:00:00 AM,1/22/2027,12:00:00 AM,True,False,1/20/2027,6:00:00 AM`;
    expect(await todosOf(file)).toEqual([
      todo({ title: 'a', due: '2027-01-20T13:30:00+08:00', remindBefore: 15 }),
      todo({ title: 'b', due: '2027-01-21' }),
    ]);
  });
});

describe('a guess is shown', () => {
  test.each([
    ['3 1 2', '1 as high, 2 as medium, 3 as low'],
    ['1 2 3 5', '1 as high, 2 as high, 3 as medium, 5 as low'],
    ['0 1 3 5', '0 as medium, 1 as low, 3 as medium, 5 as high'],
    ['0 2', '0 as high, 2 as medium'],
  ])('for the priorities %s', async (numbers, readings) => {
    const file = ['Title,Priority', ...numbers.split(' ').map((number) => `${number},${number}`)].join('\n');
    expect(await notesOf(file)).toEqual([expect.stringContaining(`"Priority" is a guess: I read ${readings}.`)]);
    for (const { title, priority } of await todosOf(file)) expect(readings).toContain(`${title} as ${priority}`);
  });

  test('for statuses in numbers, in Chinese too', async () => {
    expect(await notesOf('Title,Status\na,0\nb,1\nc,-1', {}, 'zh')).toEqual([
      '“Status”列的数字含义是推测的：0 为未完成、1 为已完成。如果不对，请把这一列改成文字。',
      '无法识别的状态会按未完成导入：“-1”。',
    ]);
  });

  test('for an order of day and month that only the locale settles', async () => {
    expect(await notesOf('Title,Due\na,03/04/2027', { locale: 'en-GB' })).toEqual([
      expect.stringContaining('I read 03/04/2027 as 2027-04-03'),
    ]);
    expect(await notesOf('Title,Due\na,03/04/2027\nb,25/04/2027', { locale: 'en-GB' })).toEqual([]);
  });

  test('and words are none', async () => {
    expect(await notesOf('Title,Priority,Status\na,P1,Done ✅\nb,low,open')).toEqual([]);
  });
});

test.each([
  ['Status,Resolution,Resolved', 'Closed,Done,05/Jun/26 3:00 PM', 'done', '2026-06-05T15:00:00+08:00'],
  ['Status,Resolution,Resolved', "Done,Won't Do,05/Jun/26 3:00 PM", 'archived', undefined],
  ['Status,Completed at', 'Cancelled,2026-06-05', 'archived', undefined],
  ['Status,Completed,Canceled', 'Stale,,2026-06-03T10:00:00.000Z', 'archived', undefined],
  ['Status,Completed,Archived', 'Done,2026-06-03,2026-09-03', 'archived', '2026-06-03T00:00:00+08:00'],
  ['Progress', 'Completed', 'done', undefined],
  ['Progress', 'In progress', 'open', undefined],
  ['Progress', '100%', 'done', undefined],
])('only work that was done has a completion time: %s = %s', async (header, cells, status, completedAt) => {
  const [read] = await todosOf(`Title,${header}\na,${cells}`);
  expect([read?.status, read?.completedAt]).toEqual([status, completedAt]);
});

test.each([
  ['January 15, 2027 → January 18, 2027', '2027-01-18', 'will be due at its end'],
  ['2027/1/15 ~ 2027/1/18', '2027-01-18', 'will be due at its end'],
  ['January 15, 2027 3:00 PM → 4:00 PM (GMT+1)', '2027-01-15T22:00:00+08:00', 'cannot keep "4:00 PM (GMT+1)"'],
])('the preview says how the range %s is read', async (range, due, note) => {
  const file = `Name,Due\na,"${range}"`;
  expect(await todosOf(file)).toEqual([todo({ title: 'a', due })]);
  expect(await notesOf(file)).toEqual([expect.stringContaining(note)]);
});
