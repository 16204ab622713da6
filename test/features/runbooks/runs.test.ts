import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { type Bot, TEAM, until } from '../../support/bot.ts';
import { ADMIN, ANN, asks, BOB, CY, createScripts, PATCH, startTeam } from './support.ts';

const scripts = createScripts();
const RELEASE = {
  say: ['release {service}', '发布{service}'],
  params: {
    service: ['api', 'web'],
    canary: { type: 'integer', min: 0, max: 50, default: 5 },
    notify: { default: false },
  },
  steps: [
    { name: 'Build', tool: 'shell.build', args: { node: '{service}' } },
    { name: 'Soak', wait: '10m', when: { service: 'api' } },
    { name: 'Region', ask: 'Where should {steps.build.json.version} go?', choices: ['eu', 'us'] },
    { name: 'Sign-off', approve: 'Ship {steps.build.json.version}?', by: [BOB], when: { 'steps.region.answer': 'us' } },
    { name: 'Ship', tool: 'shell.ship', args: { node: '{steps.build.json.version}' } },
    {
      name: 'Extra checks',
      tool: 'shell.health',
      args: { node: '{service}' },
      when: { 'steps.build.json.tests': { below: 10 } },
    },
  ],
  done: '{service} is at {steps.build.json.version}, with a canary of {canary}%.',
};
const RESTORE = {
  say: 'restore {node}',
  duringFreeze: true,
  steps: [{ tool: 'shell.undrain', args: { node: '{node}' } }],
};
const BLANK = {
  say: 'blank out',
  steps: [
    { id: 'a', tool: 'shell.drain', args: { node: 'n' } },
    { tool: 'shell.ship', args: { node: '{steps.a.json.version}' } },
  ],
};

let bot: Bot;
beforeAll(async () => {
  bot = await startTeam(scripts, {
    runbooks: { patch: PATCH, release: RELEASE, restore: RESTORE, blank: BLANK },
    tools: { 'shell.reboot': { approvals: [{ when: { node: 'db1' }, by: [ADMIN] }] } },
  });
});
afterAll(async () => {
  await bot.close();
  scripts.remove();
});
beforeEach(() => scripts.reset());

test('one approval shows each step and undo in words, and covers the run', async () => {
  const thread = await asks(bot, CY, 'patch web1 in staging');
  expect(thread.shows()).toContain('1. Drain: shell.drain with node web1.');
  expect(thread.shows()).toContain('Undo: shell.undrain with node web1.');
  expect(thread.shows()).not.toMatch(/[{}]/);
  expect(scripts.calls()).toEqual([]);

  await thread.press(CY, 'Approve');
  expect(scripts.calls()).toEqual(['drain web1', 'reboot web1', 'health web1']);
  expect(thread.shows()).toContain('Patch web1 in staging: done.');
  expect(scripts.read('env-health')).toMatch(/^U0CY U0CY [\da-f-]{36}$/);
  expect((await bot.person(CY).runs('/errand tasks')).shows).toContain('Patch web1 in staging');
  expect((await bot.person(ADMIN).runs('/errand audit')).shows).toMatch(/@cy approved Patch web1 in staging/);
});

test('a dry run shows the same, and runs nothing', async () => {
  const thread = await asks(bot, CY, 'patch web1 in prod --dry-run');
  expect(thread.shows()).toMatch(/Nothing was run[\s\S]*Undo: shell.undrain[\s\S]*approval from 2 of @ann/);
  expect(thread.buttons()).toEqual([]);
  expect(scripts.calls()).toEqual([]);
});

test('a step is tried as often as it says, and Retry begins its tries anew', async () => {
  scripts.fail('health', 4);
  const thread = await asks(bot, CY, 'patch web1 in staging');
  await thread.press(CY, 'Approve');
  expect(scripts.calls()).toEqual(['drain web1', 'reboot web1', ...Array(3).fill('health web1')]);
  expect(thread.shows()).toMatch(/Patch web1 in staging: failed[\s\S]*health broke/);

  await thread.press(CY, 'Retry');
  expect(scripts.calls()).toEqual(['health web1', 'health web1']);
  expect(thread.shows()).toContain('Patch web1 in staging: done.');
  expect(thread.buttons()).not.toContain('Roll back');
});

test('Roll back undoes the finished steps in reverse, and the task does not count as done', async () => {
  scripts.fail('health');
  const thread = await asks(bot, CY, 'patch web1 in staging');
  await thread.press(CY, 'Approve');
  scripts.calls();
  await thread.press(BOB, 'Roll back');
  expect((await bot.person(ADMIN).runs('/errand audit')).shows).toContain('as a colleague: Roll back');
  expect(scripts.calls()).toEqual(['unreboot web1', 'undrain web1']);
  expect(thread.messages().at(-1)?.shows).toMatch(/rolled back\.\nUndone: Reboot, Drain\.\nDid not finish.*: Check/);
  expect(thread.buttons().filter((label) => label !== 'Details')).toEqual([]);
  expect((await bot.person(CY).runs('/errand tasks')).shows).toMatch(/Patch web1 in staging\ncancelled/);
});

test('an undo that fails can be tried again or skipped, and the receipt says which stands', async () => {
  scripts.fail('health');
  scripts.fail('unreboot');
  const thread = await asks(bot, CY, 'patch web1 in staging');
  await thread.press(CY, 'Approve');
  scripts.calls();
  await thread.press(CY, 'Roll back');
  await thread.press(CY, 'Retry');
  await thread.press(CY, 'Skip this undo');
  expect(scripts.calls()).toEqual(['unreboot web1', 'unreboot web1', 'undrain web1']);
  expect(thread.messages().at(-1)?.shows).toMatch(/only partly rolled back[\s\S]*Not known to be undone: Reboot/);
});

test('with nothing finished there is no Roll back', async () => {
  scripts.fail('drain');
  const thread = await asks(bot, CY, 'patch web1 in staging');
  await thread.press(CY, 'Approve');
  expect(thread.buttons()).toContain('Retry');
  expect(thread.buttons()).not.toContain('Roll back');
});

test('a run shows its live output, and once cancelled can be rolled back', async () => {
  scripts.hold('reboot');
  const thread = await asks(bot, CY, 'patch web1 in staging');
  await bot.slack.click({ user: CY, message: thread.withButton('Approve'), label: 'Approve' });
  await until(() => thread.shows().includes('working on web1'), 'the live output');
  await thread.press(CY, 'Cancel');
  scripts.reset();
  await thread.press(CY, 'Roll back');
  expect(scripts.calls()).toEqual(['undrain web1']);
  expect(thread.shows()).toMatch(/was not undone.*: Reboot/);
});

test('steps wait, ask, are approved midway, and use earlier results', async () => {
  const thread = await asks(bot, CY, 'release api');
  expect(thread.shows()).toContain('shell.ship with node “‹json.version of Build›”');
  await thread.press(CY, 'Approve');
  expect(scripts.calls()).toEqual(['build api']);
  await bot.travelTo(new Date(bot.clock.now().getTime() + 601_000).toISOString());
  expect(thread.shows()).toContain('Where should 1.4.2 go?');
  await thread.press(CY, 'us');
  expect(await thread.press(CY, 'Approve')).toMatch(/approvers can decide/);
  await thread.press(BOB, 'Approve');
  expect(scripts.calls()).toEqual(['ship 1.4.2']);
  expect(thread.shows()).toContain('api is at 1.4.2, with a canary of 5%.');
});

test('a step whose result is not there fails, and runs nothing on a blank', async () => {
  const thread = await asks(bot, CY, 'blank out');
  await thread.press(CY, 'Approve');
  expect(scripts.calls()).toEqual(['drain n']);
  expect(thread.shows()).toContain('needs steps.a.json.version, which no earlier step gave');
});

test('a missing or wrong value gets a form, and a right one goes on', async () => {
  const cy = bot.person(CY);
  expect((await cy.runs('/errand runbook release service=db canary=80')).shows).toMatch(
    /service cannot be “db”: it must be one of api, web\.\ncanary cannot be “80”: it must be at most 50/,
  );
  expect((await cy.fillsIn('Fill in', { service: 'web', canary: '10' })).shows).toMatch(
    /Release web\?[\s\S]*Left out by their conditions: Soak/,
  );
  expect((await cy.says('patch web1')).shows).toContain('It still needs: env.');
  expect((await cy.says('patch "a; rm -rf" in staging')).shows).toContain('node cannot be');
  expect((await cy.runs('/errand runbook nope')).shows).toContain('There is no runbook “nope”. There are: patch,');
  expect(scripts.calls()).toEqual([]);
});

test('a tool’s own stricter rule still holds', async () => {
  const thread = await asks(bot, CY, 'patch db1 in staging');
  expect(thread.shows()).toMatch(/\breboot needs approval from @admin/i);
  await thread.press(CY, 'Approve');
  expect(scripts.calls()).toEqual(['drain db1']);
  await thread.press(ADMIN, 'Approve');
  expect(scripts.calls()).toEqual(['reboot db1', 'health db1']);
});

test('a freeze stops a runbook, unless it is marked', async () => {
  await bot.person(ADMIN).runs('/errand freeze incident');
  const stopped = await asks(bot, CY, 'patch web1 in staging');
  await stopped.press(CY, 'Approve');
  await (await asks(bot, CY, 'restore web1')).press(CY, 'Approve');
  await bot.person(ADMIN).runs('/errand unfreeze');
  expect(stopped.shows()).toContain('incident');
  expect(scripts.calls()).toEqual(['undrain web1']);
});

test('a runbook is listed, and can be scheduled', async () => {
  const ann = bot.person(ANN);
  const list = await ann.runs('/errand runbooks');
  expect(list.shows).toContain('Say: patch {node} in {env}');
  expect(buttonLabels(list)).toContain('Start');
  expect((await ann.says('@errand every day at 3am restore web9', { channel: TEAM })).shows).toContain('Scheduled');
  await bot.travelTo('2026-10-20T03:00:01Z');
  await ann.clicks(
    ann.sees({ channel: TEAM }).findLast(({ shows }) => shows.includes('Restore web9?')),
    'Approve',
  );
  expect(scripts.calls()).toEqual(['undrain web9']);
});

test('it speaks Chinese', async () => {
  expect((await bot.newPerson({ locale: 'zh-CN' }).says('请发布web。')).shows).toMatch(/shell\.build，参数 node web/);
});
