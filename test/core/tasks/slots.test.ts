import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { SLOTS } from '../../../src/core/queue/jobs.ts';
import { defineWorkflow } from '../../../src/index.ts';
import { type Bot, MONDAY, startBot, until } from '../../support/bot.ts';
import { type ModelServer, startModelServer } from '../../support/model-server.ts';
import { startRemote } from '../tools/fixtures/remote.ts';

const CROWD = SLOTS.scheduled + 2;
let bot: Bot;
let model: ModelServer;
let remote: Awaited<ReturnType<typeof startRemote>>;
let hanging = 0;

let release = Promise.withResolvers<void>();

function hang() {
  hanging += 1;
  return release.promise;
}

const probe = defineWorkflow<{ probe: unknown }>({
  name: 'probe',
  version: 1,
  title: 'Probe',
  trigger: /^probe the site$/,
  start: 'probe',
  states: { probe: { label: 'Probe', run: (task) => task.waitFor(hang()).then(() => ({ done: 'Up.' })) } },
});

beforeAll(async () => {
  remote = await startRemote({ onCall: hang });
  model = await startModelServer();
  const config = {
    mcpServers: { ops: { url: remote.url, risk: { echo: 'read' } } },
    aliases: [{ pattern: 'ping ops', tool: 'ops.echo', args: { text: 'ping' } }],
  };
  bot = await startBot({ config, workflows: [probe], env: model.env() });
});
afterAll(async () => {
  await bot.close();
  await model.close();
  remote.close();
});

test.each([
  ['a server', 'ping ops', 1],
  ['a model', 'summarise the release notes', 2],
  ["an extension's own request", 'probe the site', 3],
])('a reminder is sent while a crowd of schedules waits on %s', async (_what, request, day) => {
  const at = (hours: number) => new Date(Date.parse(MONDAY) + (24 * day + hours) * 3600_000).toISOString();
  bot.setTime(at(0));
  hanging = 0;
  release = Promise.withResolvers();
  const crowd = Array.from({ length: CROWD }, () => bot.newPerson());
  if (day === 2) model.will(...crowd.map(() => () => hang().then(() => ({ status: 400 }))));
  const weekday = ['Monday', 'Tuesday', 'Wednesday', 'Thursday'][day];
  for (const member of crowd)
    expect((await member.says(`every ${weekday} at 9am ${request}`)).shows).toMatch(/Scheduled/);
  const person = bot.newPerson();
  await person.says('remind me at 10am to stretch');

  bot.setTime(at(1));
  await until(() => hanging === CROWD, 'every run to wait');
  bot.setTime(at(2));
  await until(() => person.sees().some(({ text }) => text === 'Reminder: stretch'), 'the reminder');

  release.resolve();
  await bot.idle();
});
