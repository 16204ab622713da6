import { expect, test } from '@jest/globals';
import ICAL from 'ical.js';
import { DateTime } from 'luxon';
import type { PortableTodo } from '../../../../servers/todos/contract/todo.ts';
import { writeTodoCalendar } from '../../../../src/features/todos/files/index.ts';
import { toDue } from '../../../../src/lib/time/due.ts';
import { CONTEXT, todo } from './support.ts';

async function written(list: Partial<PortableTodo>[], zone = 'America/New_York'): Promise<string> {
  const todos = list.map((fields, index) => ({ ...todo({ title: 'a', ...fields }), id: `t${index}` }));
  return (await writeTodoCalendar(todos, zone, CONTEXT.now)).toString();
}

async function readBack(list: Partial<PortableTodo>[], zone?: string): Promise<ICAL.Component[]> {
  return ICAL.Component.fromString(await written(list, zone))
    .getAllSubcomponents()
    .filter(({ name }) => name !== 'vtimezone');
}

function valuesOf(component: ICAL.Component | undefined): Record<string, string> {
  return Object.fromEntries(component?.getAllProperties().map((it) => [it.name, it.getValues().join('|')]) ?? []);
}

async function occurrences(fields: Partial<PortableTodo>, zone: string): Promise<DateTime[]> {
  const iterator = new ICAL.Event((await readBack([fields], zone))[0]).iterator();
  const times: DateTime[] = [];
  for (let next = iterator.next(); next && times.length < 160; next = iterator.next()) {
    times.push(DateTime.fromSeconds(next.toUnixTime(), { zone }));
  }
  return times;
}

test('open to-dos with a date are events, and none of the others is lost', async () => {
  const components = await readBack([
    { due: '2027-01-31', priority: 'high', tags: ['work', 'a,b'] },
    { due: '2027-01-15T15:30:00+08:00' },
    {},
    { due: '2026-11-20', status: 'done' },
    { status: 'archived', completedAt: '2026-06-05T15:00:00Z' },
  ]);
  expect(components.map((it) => ({ kind: it.name, ...valuesOf(it) }))).toMatchObject([
    {
      kind: 'vevent',
      uid: 't0@errand',
      dtstart: '2027-01-31',
      dtend: '2027-02-01',
      priority: '1',
      categories: 'work|a,b',
    },
    { kind: 'vevent', dtstart: '2027-01-15T07:30:00Z', duration: 'PT30M', dtstamp: '2026-12-25T02:00:00Z' },
    { kind: 'vtodo', status: 'NEEDS-ACTION' },
    { kind: 'vtodo', status: 'COMPLETED', due: '2026-11-20' },
    { kind: 'vtodo', status: 'COMPLETED' },
  ]);
});

test.each(['America/New_York', 'Europe/London', 'Australia/Lord_Howe', 'Asia/Shanghai'])(
  'a weekly 9:00 stays at 9:00 for three years in %s',
  async (zone) => {
    const due = toDue(DateTime.fromISO('2026-06-07T09:00', { zone }));
    const times = await occurrences({ due, recurrence: 'FREQ=WEEKLY;BYDAY=SU' }, zone);
    expect(times.map((time) => time.toFormat('c HH:mm'))).toEqual(Array(160).fill('7 09:00'));
  },
);

test.each(['20270117', '20270117T235959', '20270118T045959Z'])('UNTIL=%s includes its last day', async (until) => {
  const recurrence = `FREQ=DAILY;UNTIL=${until}`;
  expect(await occurrences({ due: '2027-01-15T22:00:00-05:00', recurrence }, 'America/New_York')).toHaveLength(3);
  expect(await written([{ due: '2027-01-15', recurrence }])).toContain('\r\nRRULE:FREQ=DAILY;UNTIL=20270117\r\n');
});

test("Slack's tokens become words, and their addresses go to the description", async () => {
  const title = 'Ask <@U1> in <#C1|team> about <https://x.example/a|the plan> if a < b';
  expect(valuesOf((await readBack([{ title, link: 'https://x.example/m' }]))[0])).toMatchObject({
    summary: 'Ask @U1 in #team about the plan if a < b',
    description: 'https://x.example/a\n\nhttps://x.example/m',
    url: 'https://x.example/m',
  });
});

test('text stays text, in lines of at most 75 bytes', async () => {
  const list = [
    { title: `${'周报😀'.repeat(30)}${'a'.repeat(160)}; \\n,`, description: 'a\rEND:VTODO\r\nBEGIN:VEVENT\x07' },
  ];
  expect((await readBack(list)).map(valuesOf)).toMatchObject([
    { summary: list[0]?.title, description: 'a\nEND:VTODO\nBEGIN:VEVENT' },
  ]);
  expect((await written(list)).split('\r\n').filter((line) => Buffer.byteLength(line) > 75)).toEqual([]);
});

test('an empty list is still a valid calendar', async () => {
  expect(
    ICAL.Component.fromString(await written([]))
      .getAllSubcomponents()
      .map(({ name }) => name),
  ).toEqual(['vtimezone']);
});

test('a paused series does not repeat, and a to-do that was given up is not completed', async () => {
  const [paused, givenUp, finished] = await readBack([
    { due: '2027-01-15', recurrence: 'FREQ=WEEKLY', paused: true },
    { status: 'archived' },
    { status: 'archived', completedAt: '2026-06-05T15:00:00Z' },
  ]);
  expect(paused?.name).toBe('vtodo');
  expect(['rrule', 'due'].filter((name) => paused?.hasProperty(name))).toEqual([]);
  expect([paused, givenUp, finished].map((one) => valuesOf(one).status)).toEqual([
    'NEEDS-ACTION',
    'CANCELLED',
    'COMPLETED',
  ]);
});
