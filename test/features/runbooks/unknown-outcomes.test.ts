import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import type { Bot } from '../../support/bot.ts';
import { asks, BOB, CY, createScripts, PATCH, startTeam } from './support.ts';

const scripts = createScripts();
const LOSSY = {
  command: process.execPath,
  args: ['test/support/dying-server.ts'],
  env: { LOG: `${scripts.folder}/calls` },
};
const [drain, reboot, check] = PATCH.steps;
const lost = { tool: 'lossy.act', retry: { attempts: 3, seconds: 0 } };

let bot: Bot;
beforeAll(async () => {
  bot = await startTeam(scripts, {
    mcpServers: { lossy: LOSSY },
    runbooks: {
      step: { say: 'step {node}', steps: [drain, { name: 'Act', ...lost }, check] },
      undo: { say: 'back {node}', steps: [drain, { ...reboot, undo: lost }, check] },
    },
  });
});
afterAll(async () => {
  await bot.close();
  scripts.remove();
});
beforeEach(() => scripts.reset());

test('a step that gets no answer goes to a person, whatever its retry says', async () => {
  const thread = await asks(bot, CY, 'step a');
  await thread.press(CY, 'Approve');
  expect(thread.shows()).toContain('I cannot tell whether this happened: Act');
  expect(scripts.calls()).toEqual(['drain a', 'act']);
  await thread.press(CY, 'Skip');
  expect(scripts.calls()).toEqual(['health a']);
  expect(thread.shows()).toContain('ended, but nobody knows whether these happened: Act.');
});

test('so does an undo, and the earlier ones wait for that answer', async () => {
  scripts.fail('health');
  const thread = await asks(bot, CY, 'back a');
  await thread.press(CY, 'Approve');
  scripts.calls();
  await thread.press(CY, 'Roll back');
  expect(thread.shows()).toContain('I cannot tell whether this happened: Undo Reboot');
  expect(scripts.calls()).toEqual(['act']);
  await thread.press(BOB, 'It happened');
  expect(scripts.calls()).toEqual(['undrain a']);
  expect(thread.shows()).toContain('Undone: Reboot, Drain.');
});
