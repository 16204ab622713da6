import { expect, test } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { DateTime } from 'luxon';
import {
  MAX_LEAD_MINUTES,
  type PortableTodo,
  PRIORITIES,
  TODO_STATUSES,
} from '../../../../servers/todos/contract/todo.ts';
import { writeTodoCsv } from '../../../../src/features/todos/files/index.ts';
import { toDay, toDue } from '../../../../src/lib/time/due.ts';
import { todo, todosOf } from './support.ts';

const RUNS = { seed: 20_270_115, numRuns: 300 };
const PIECES = [...'=+-@＝\'",;\t |，a1周😀é', '<@U1>', '<https://x.example/?a=1|a, b>', 'Title', 'N/A', 'sep=;'];

function texts(pieces: string[]): fc.Arbitrary<string> {
  return fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join('').trim());
}

function todosIn(zone: string): fc.Arbitrary<PortableTodo[]> {
  const time = fc.integer({ min: 1.5e9, max: 2.2e9 }).map((seconds) => DateTime.fromSeconds(seconds, { zone }));
  const due = fc.oneof(
    fc.constant(null),
    time.map(toDay),
    time.map(toDue),
    time.map((it) => toDue(it.startOf('day'))),
  );
  const one = fc.record({
    title: texts(PIECES).filter(Boolean),
    description: texts([...PIECES, '\n']),
    priority: fc.constantFrom(...PRIORITIES),
    due,
    recurrence: fc.constantFrom(null, 'FREQ=DAILY', 'FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,FR', 'FREQ=MONTHLY;BYMONTHDAY=-1'),
    tags: fc.uniqueArray(fc.constantFrom('work', '工作', 'q1-plan', '-x', 'none'), { maxLength: 3 }),
    status: fc.constantFrom(...TODO_STATUSES),
    link: fc.constantFrom(null, 'https://example.com/a,b;=c'),
  });
  const moment = fc
    .oneof(
      time,
      time.map((it) => it.startOf('day')),
    )
    .map(toDue);
  const ofOpen = fc.tuple(
    fc.oneof(
      fc.constantFrom({}, { remindAtDue: true }),
      fc.record({ remindBefore: fc.constantFrom(1, 45, 60, 90, 1440, 10_080, MAX_LEAD_MINUTES) }),
    ),
    fc.record({ snoozedUntil: moment, alsoArchive: fc.constant(true) }, { requiredKeys: [] }),
    fc.boolean(),
  );
  return fc.array(
    fc.tuple(one, ofOpen, moment).map(([it, [reminder, more, paused], completedAt]) => {
      const recurrence = it.due && it.recurrence;
      const state =
        it.status === 'open' ? { ...reminder, ...more, ...(recurrence && paused && { paused }) } : { completedAt };
      return { ...it, recurrence, ...state };
    }),
    { minLength: 1, maxLength: 6 },
  );
}

test('the file starts with a byte-order mark and has dates that a spreadsheet knows', async () => {
  const list = [
    todo({ title: '写周报', due: '2027-01-15T07:30:00Z', tags: ['a', 'b'] }),
    todo({ title: '=1+1', due: '2027-01-16' }),
  ];
  expect((await writeTodoCsv(list, 'Asia/Shanghai')).toString().split('\r\n')).toEqual([
    '\uFEFFTitle,Description,Due,Time zone,Repeat,Priority,Tags,Status,Link,Reminder,Snoozed until,Paused,Completed at,Archives finished',
    '写周报,,2027-01-15 15:30,Asia/Shanghai,,medium,"a, b",open,,,,,,',
    "'=1+1,,2027-01-16,,,medium,,open,,,,,,",
    '',
  ]);
});

test.each(['Asia/Shanghai', 'America/New_York', 'Australia/Lord_Howe'])(
  'any list reads back the same in %s',
  async (zone) => {
    return fc.assert(
      fc.asyncProperty(todosIn(zone), async (list) => {
        expect(await todosOf(await writeTodoCsv(list, zone), { zone })).toEqual(list);
      }),
      RUNS,
    );
  },
);

test('an export of version 0.1 still reads', async () => {
  const file = `\uFEFFTitle,Description,Due,Time zone,Repeat,Priority,Tags,Status,Link\r
'=1+1,,2027-01-15 15:30,Asia/Shanghai,FREQ=DAILY,high,"a, b",open,\r\nb,,,,,low,,archived,\r\n`;
  expect(await todosOf(file)).toEqual([
    todo({
      title: '=1+1',
      due: '2027-01-15T15:30:00+08:00',
      recurrence: 'FREQ=DAILY',
      priority: 'high',
      tags: ['a', 'b'],
    }),
    todo({ title: 'b', priority: 'low', status: 'archived' }),
  ]);
});

test('the hour that comes twice keeps its two readings apart', async () => {
  const list = ['-04:00', '-05:00'].map((offset) => todo({ title: 'a', due: `2027-11-07T01:30:00${offset}` }));
  expect(await todosOf(await writeTodoCsv(list, 'America/New_York'), { zone: 'America/New_York' })).toEqual(list);
});

test('no cell can be a formula, whichever separator the spreadsheet splits at', async () => {
  return fc.assert(
    fc.asyncProperty(todosIn('UTC'), async (list) => {
      const file = await writeTodoCsv(list, 'UTC');
      const cells = [...parse(file, { bom: true }).flat(), ...file.toString().split(/[;\t\r\n]/)];
      expect(cells.filter((cell) => /^[\s"]*[-=+@＝]/.test(cell))).toEqual([]);
    }),
    RUNS,
  );
});
