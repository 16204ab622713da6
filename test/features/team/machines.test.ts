import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { manageTokens } from '../../../src/adapters/http/manage-tokens.ts';
import { serviceId } from '../../../src/core/types/service-account.ts';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { checkConfig } from '../../../src/wiring/config.ts';
import { callerOf } from '../../adapters/http/api/support.ts';
import { type Bot, TEAM, until } from '../../support/bot.ts';
import { CLI, launch } from '../../support/process.ts';
import { ADMIN, ANN, asks, BOB, CY, createScripts, GUEST, startTeam, threadOf } from '../runbooks/support.ts';

const scripts = createScripts();
const serviceAccounts = { ci: { channel: TEAM }, 'gate-only': { channel: TEAM, workflows: ['gate'] } };

let bot: Bot;
beforeAll(async () => {
  bot = await startTeam(scripts, { serviceAccounts });
});
afterAll(async () => {
  await bot.close();
  scripts.remove();
});
beforeEach(() => scripts.reset());

const machine = (name = 'ci', scopes = ['ask']) => callerOf(bot, { id: serviceId(name) }, scopes);

/** The thread of the latest message that has this text and waits for an approval. */
async function question(text: string) {
  const message = await until(
    () =>
      bot
        .person(ADMIN)
        .sees({ channel: TEAM })
        .findLast((one) => one.shows.includes(text) && buttonLabels(one).includes('Approve')),
    text,
  );
  await bot.idle();
  return threadOf(bot, message.thread_ts ?? message.ts);
}

test('a service account’s run shows in its channel, where a member approves it', async () => {
  const ci = await machine();
  const task = await ci.asks('patch web1 in staging');
  expect(task.status).toBe('waiting');
  const thread = await question('Patch web1 in staging?');
  await thread.press(GUEST, 'Approve');
  expect(scripts.calls()).toEqual([]);
  await thread.press(CY, 'Approve');
  expect(scripts.read('env-drain')).toBe(`service:ci ${CY} ${task.id}`);
  expect((await ci.get(`/tasks/${task.id}`)).body.status).toBe('done');
  expect(JSON.stringify(thread.messages())).not.toContain('<@USERVICE');
});

test('it never approves, even with a token that somehow has the scope', async () => {
  const ci = await machine('ci', ['ask', 'approve']);
  const { id, approval } = await ci.asks('patch web3 in staging');
  expect((await ci.post(`/approvals/${approval.id}`, { choice: 'approve' })).status).toBe(403);
  expect((await ci.post(`/tasks/${id}/cancel`)).body.status).toBe('cancelled');
  expect(scripts.calls()).toEqual([]);

  const deps = { ...bot, workspace: bot.slack.teamId, config: () => checkConfig({ serviceAccounts }, 'errand.yaml') };
  const create = (name: string, scopes: string[]) =>
    manageTokens(deps, {
      action: 'create',
      person: serviceId(name),
      name: 'CI',
      hash: 'a'.repeat(64),
      scopes,
      days: 1,
    });
  await expect(create('ci', ['approve'])).rejects.toThrow('never approves');
  await expect(create('cd', ['ask'])).rejects.toThrow('no "cd" under serviceAccounts');
});

test('its lists narrow it, and an account that the config lacks gets nothing', async () => {
  expect((await (await machine('gate-only')).asks('patch web1 in staging')).status).toBe('declined');
  await callerOf(bot);
  expect((await (await machine('gone')).get('/me')).status).toBe(403);
});

test('a gate waits through a restart for two people, and is asked once', async () => {
  const ci = await machine('gate-only');
  const open = () =>
    ci.post('/gates?wait=0', { channel: TEAM, text: 'Release <!here> 7?', count: 2 }, { 'idempotency-key': 'r7' });
  const { id } = (await open()).body;
  expect((await open()).body.id).toBe(id);
  const thread = await question('Release');
  expect(JSON.stringify(thread.messages().map(({ blocks }) => blocks))).not.toContain('<!here>');
  await thread.press(ANN, 'Approve');
  await thread.press(ANN, 'Approve');
  await bot.restart();
  expect((await ci.get(`/tasks/${id}`)).body.status).toBe('waiting');
  await thread.press(BOB, 'Approve');
  expect((await ci.get(`/tasks/${id}`)).body).toMatchObject({ status: 'done', output: { approvedBy: [ANN, BOB] } });
});

test('a person cannot open a gate in a channel that they are not in', async () => {
  const { status, body } = await (await callerOf(bot)).post('/gates', { channel: TEAM, text: 'Ship?' });
  expect([status, body.error]).toEqual([403, 'not_a_member']);
});

test('errand gate exits with 0 if approved and 4 if rejected, and leaves no question behind if interrupted', async () => {
  const env = { ERRAND_URL: bot.url, ERRAND_TOKEN: (await machine()).token };
  const [yes, no, never] = ['Ship one?', 'Ship two?', 'Ship three?'].map((text) =>
    launch([CLI, 'gate', '--channel', TEAM, text], env),
  );
  await (await question('Ship one?')).press(ANN, 'Approve');
  const left = await question('Ship three?');
  await never.prints(/Waiting/);
  expect(await never.kill('SIGTERM')).toBe(130);
  await question('Ship two?');
  await bot.person(BOB).fillsIn('Reject', { reason: 'The tests are red' });
  expect([await yes.exited, await no.exited]).toEqual([0, 4]);
  expect(no.output()).toContain('The tests are red');
  expect(left.buttons()).not.toContain('Approve');
});

test('a person’s lock stops a machine too, and tells it why', async () => {
  await bot.person(ANN).runs('/errand lock staging migrating');
  const task = await (await machine()).asks('patch web1 in staging');
  expect([task.status, task.view.text]).toEqual(['failed', expect.stringContaining('migrating')]);
  expect((await asks(bot, ANN, 'patch web1 in staging')).buttons()).toContain('Approve');
});

test('a near miss is no success for a program', async () => {
  expect((await (await machine()).asks('pach web1 in staging')).status).toBe('declined');
});
