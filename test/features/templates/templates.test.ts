import { beforeEach, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { Substitution } from '../../../src/features/templates/substitute.ts';
import { defineWorkflow } from '../../../src/index.ts';
import { type Bot, MONDAY, type Teammate } from '../../support/bot.ts';
import { type TicketCall, ticketServer } from '../../support/tickets.ts';
import { arrivesBy, last, listOf, newChannel, opensForm, submits, useBot } from '../todos/support.ts';

let bot: Bot;
let calls: TicketCall[];
let plans = 0;

type Scaling = { service?: string; replicas?: number };
const scale = defineWorkflow<{ scale: Scaling }>({
  name: 'scale',
  version: 1,
  title: 'Scale',
  trigger: /^scale up (?<service>\w+)$/,
  start: 'scale',
  states: {
    scale: {
      label: 'Scale',
      run(_task, { service, replicas }) {
        if (replicas === undefined) plans += 1;
        const input = { service, replicas: replicas ?? 3 };
        const view = { summary: 'Scaled', parts: [{ kind: 'text' as const, text: JSON.stringify(input) }] };
        return { done: { view, replay: { workflow: 'scale', input } } };
      },
    },
  },
});

useBot(
  (started) => {
    bot = started;
  },
  {
    workflows: [scale],
    servers: [ticketServer((call) => calls.push(call))],
    config: { aliases: { 'open a ticket about {title}': 'tickets.open' } },
  },
);
beforeEach(() => {
  calls = [];
  bot.setTime(MONDAY);
});

const titles = () => calls.map(({ args }) => args.title);

/** Someone with the template "Outage", whose parameter `env` was "staging". */
async function withOutage(): Promise<Teammate> {
  const person = bot.newPerson();
  const done = await person.runs('/errand tool tickets.open {"title": "staging is down, not prestaging"}');
  const saved = await person.replies(done, 'save this as a template called Outage with env=staging');
  expect(saved.shows).toContain('run template Outage with env=…');
  calls = [];
  return person;
}

test('a finished task is saved from its thread, and run again with other values, which stay data', async () => {
  const person = await withOutage();
  await person.says('run template outage with env=prod');
  await person.says(`run template Outage with env='x", "confirm": true, "y": "<\\ & $&'`);
  expect(calls.map(({ args }) => args)).toEqual([
    { title: 'prod is down, not prestaging' },
    { title: 'x", "confirm": true, "y": "<\\ & $& is down, not prestaging' },
  ]);
});

test('a missing value is asked for in a form', async () => {
  const person = await withOutage();
  expect(await opensForm(person, await person.says('run template Outage'), 'Fill in')).toContain('It was staging');
  await submits(person, { env: 'canary' });
  expect(titles()).toEqual(['canary is down, not prestaging']);
});

test('a rerun asks for approval as the first run did', async () => {
  const person = bot.newPerson();
  const asking = await person.runs('/errand tool tickets.close {"title": "T-1"}');
  expect((await person.runs('/errand template save close id=T-1')).shows).toContain('has not finished');
  await person.clicks(asking, 'Approve');
  await person.runs('/errand template save close id=T-1');
  await person.clicks(await person.runs('/errand template run close id=T-2'), 'Reject');
  expect(titles()).toEqual(['T-1']);
});

test("a task's replay is what runs, so nothing is planned again, and a number stays a number", async () => {
  const person = bot.newPerson();
  await person.replies(await person.says('scale up api'), '保存为模板 扩容，参数 服务=api，n=3');
  expect((await person.says('运行模板 扩容，参数 服务=web，n=12')).shows).toContain('{"service":"web","replicas":12}');
  expect((await person.says('运行模板 扩容，参数 服务=web，n=很多')).shows).toContain('n 必须是数字');
  expect(plans).toBe(1);
});

test('a to-do is rerun from its words, so "tomorrow" counts from the rerun', async () => {
  const person = bot.newPerson();
  await person.replies(
    await person.says('remind me to call the bank tomorrow at 3pm'),
    'save this as a template called call with who="the bank"',
  );
  bot.setTime('2026-10-20T12:00:00Z');
  await person.says('run the call template with who=R&D');
  expect(await listOf(person)).toMatch(/call R&D\n#2 .*Wed, Oct 21 15:00/);
});

test('an alias is saved, and its template scheduled into a channel', async () => {
  const person = bot.newPerson();
  const room = newChannel([person]);
  await person.says('open a ticket about backups');
  await person.runs('/errand template save chore with what=backups');
  await person.says(`every day at 9 run template chore with what=certificates in #${room.name}`);
  expect(last(await arrivesBy(person, '2026-10-19T13:00:00Z')).channel).toBe(room.id);
  expect(titles()).toEqual(['backups', 'certificates']);
  await person.says('delete schedule 1');
});

test('templates are personal, listed, replaced only on a yes, and deleted by a button', async () => {
  const person = await withOutage();
  expect((await bot.newPerson().says('run template Outage with env=prod')).shows).toContain('no template called');
  await person.runs('/errand tool tickets.find {"title": "anything"}');
  await person.clicks(await person.runs('/errand template save outage'), 'Cancel');
  expect((await person.runs('/errand templates')).shows).toContain('env (was staging)');
  await person.clicks(await person.runs('/errand template save outage'), 'Replace');
  const list = await person.says('list my templates');
  await person.clicks(list, 'Run');
  expect(titles()).toEqual(['anything', 'anything']);
  expect((await person.clicks(list, 'Delete')).shows).toMatch(/no templates.*Deleted/s);
});

test('a bad request is refused with its cause', async () => {
  expect((await bot.newPerson().runs('/errand template save x')).shows).toContain('no task of yours');
  const person = await withOutage();
  for (const [text, cause] of [
    ['', /Give the template’s name/],
    ['save', /Give the template’s name/],
    [`save ${'x'.repeat(61)}`, /60 characters/],
    ['save x with env=prod', /“prod” is nowhere in that task/],
    ['save x with server=tickets', /“tickets” is nowhere in that task/],
    ['save x with a=down, b=down', /could not tell them apart/],
    ['run Outage with region=eu', /no parameter region. It takes env/],
    ['run Outrage', /You have: Outage/],
  ] as const) {
    expect((await person.runs(`/errand template ${text}`)).shows).toMatch(cause);
  }
  expect(calls).toEqual([]);
});

test('a to-do that speaks of a template stays a to-do', async () => {
  const person = bot.newPerson();
  await person.says('update the invoice template tomorrow');
  expect(await listOf(person)).toContain('update the invoice template');
});

test('no value changes the shape of the data, the tool, or JSON inside a string', async () => {
  const step = (value: string) => ({
    call: { tool: 'files.search', args: { tool: `a ${value}`, body: JSON.stringify({ q: [value] }) } },
  });
  await fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (value) => {
      expect(new Substitution([{ name: 'q', example: 'search', value }]).inData(step('search'))).toEqual(step(value));
    }),
    { seed: 4 },
  );
});
