import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import type { Bot } from '../../support/bot.ts';
import { ANN, asks, BOB, CY, createScripts, PATCH, SRE, startTeam } from './support.ts';

const scripts = createScripts();
const [drain] = PATCH.steps;
const on = (tool: string) => ({ name: tool, tool: `shell.${tool}`, args: { node: 'n' } });
const runbooks = {
  slow: { say: 'go slow', steps: [{ ...on('reboot'), retry: { attempts: 3, seconds: 0 } }] },
  two: { say: 'ask two', approvals: [{ by: [ANN, SRE, CY], count: 2 }], steps: [on('ship')] },
  soak: { say: 'soak it', approvals: [{ by: [SRE] }], steps: [{ wait: '1h' }, on('ship')] },
  second: { say: 'ask second', approvals: [{ by: [ANN, BOB, CY], secondPerson: true }], steps: [on('ship')] },
  blind: {
    say: 'go blind',
    steps: [on('build'), { approve: 'Risky?', when: { 'steps.build.json.migrations': { above: 0 } } }, on('ship')],
  },
  canary: {
    say: 'canary {node}',
    steps: [
      drain,
      { id: 'looks', ask: 'Well?', choices: ['good', 'bad'] },
      { stop: 'It looks bad.', when: { 'steps.looks.answer': 'bad' } },
      { approve: 'All?', by: [BOB] },
      on('ship'),
    ],
  },
};

let bot: Bot;
beforeAll(async () => {
  Object.assign(scripts.shell.commands.reboot, { timeoutSeconds: 1 });
  bot = await startTeam(scripts, { runbooks });
});
afterAll(async () => {
  await bot.close();
  scripts.remove();
});
beforeEach(() => {
  scripts.reset();
  bot.slack.setGroup(SRE, [BOB]);
});

test('a write that runs out of time is not tried again', async () => {
  scripts.hold('reboot');
  const thread = await asks(bot, CY, 'go slow');
  await thread.press(CY, 'Approve');
  expect([scripts.calls(), thread.buttons().includes('Retry')]).toEqual([['reboot n'], true]);
});

test('the yes of someone who has left the group is not counted', async () => {
  const thread = await asks(bot, CY, 'ask two');
  await thread.press(BOB, 'Approve');
  bot.slack.setGroup(SRE, []);
  await thread.press(ANN, 'Approve');
  expect(scripts.calls()).toEqual([]);
  await thread.press(CY, 'Approve');
  expect(scripts.read('env-ship')).toContain(` ${ANN},${CY} `);
});

test('a run whose approver has left meanwhile asks again before its next write', async () => {
  const thread = await asks(bot, CY, 'soak it');
  await thread.press(BOB, 'Approve');
  bot.slack.setGroup(SRE, [ANN]);
  await bot.travelTo(new Date(bot.clock.now().getTime() + 3601_000).toISOString());
  expect([scripts.calls(), thread.shows()]).toEqual([[], expect.stringContaining('needs approval again')]);
  await thread.press(ANN, 'Approve');
  expect(scripts.calls()).toEqual(['ship n']);
});

test('after Take over, neither the old owner nor the new is a second person', async () => {
  const thread = await asks(bot, CY, 'ask second');
  await thread.press(BOB, 'Take over');
  for (const owner of [BOB, CY]) expect(await thread.press(owner, 'Approve')).toContain('not its requester');
  await thread.press(ANN, 'Approve');
  expect(scripts.calls()).toEqual(['ship n']);
});

test('a condition on a result that is missing fails its step, and does not skip an approval', async () => {
  const thread = await asks(bot, CY, 'go blind');
  await thread.press(CY, 'Approve');
  expect([scripts.calls(), thread.shows()]).toEqual([
    ['build n'],
    expect.stringContaining('needs steps.build.json.migrations'),
  ]);
});

test('a stop offers Roll back, and whoever approves midway is on the record', async () => {
  const bad = await asks(bot, CY, 'canary a');
  for (const label of ['Approve', 'bad', 'Roll back']) await bad.press(CY, label);
  expect(scripts.calls()).toEqual(['drain a', 'undrain a']);

  const good = await asks(bot, CY, 'canary b');
  for (const label of ['Approve', 'good']) await good.press(CY, label);
  await good.press(BOB, 'Approve');
  expect([good.shows(), scripts.read('env-ship')]).toEqual([
    expect.stringContaining('Approved by @cy, @bob.'),
    expect.stringContaining(`${CY},${BOB}`),
  ]);
});

test('"cancel" in its thread cancels a run that waits for approval', async () => {
  const thread = await asks(bot, CY, 'ask second');
  await bot.person(CY).replies(thread.messages()[0], 'cancel');
  expect(thread.buttons()).not.toContain('Approve');
});
