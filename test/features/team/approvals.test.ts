import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { buttonLabels, visibleText } from '../../../src/dev/sandbox/index.ts';
import { callerOf } from '../../adapters/http/api/support.ts';
import { type Bot, everything, TEAM, until } from '../../support/bot.ts';
import { ADMIN, ANN, asks, BOB, CY, createScripts, GUEST, SRE, startTeam } from '../runbooks/support.ts';

const scripts = createScripts();
const LIMITED = 'U0LIMITED';

let bot: Bot;
beforeAll(async () => {
  bot = await startTeam(scripts, {
    access: {
      roles: {
        guest: { people: [GUEST], workflows: ['*'], tools: ['*'] },
        approver: { people: [LIMITED], tools: ['!shell'] },
      },
    },
    aliases: { 'ship {node}': 'shell.ship' },
    tools: { 'shell.ship': { approvals: [{ when: { node: ['db1', 'db2'] }, by: [SRE, ANN], count: 2 }] } },
  });
  bot.slack.addPerson({ id: LIMITED, name: 'limited', tz: 'UTC', locale: 'en-US' });
  bot.slack.addChannel({ id: TEAM, name: 'team', members: [ADMIN, ANN, BOB, CY, GUEST, LIMITED], botIsMember: true });
});
afterAll(async () => {
  await bot.close();
  scripts.remove();
});
beforeEach(() => {
  scripts.reset();
  bot.slack.setGroup(SRE, [BOB]);
});

const latestAsk = (user: string) =>
  bot
    .person(user)
    .sees({ channel: bot.person(user).dm })
    .findLast((message) => buttonLabels(message).includes('Approve'));

test('two colleagues approve, in the thread or the DM, and all see how it stands', async () => {
  const thread = await asks(bot, CY, 'patch web1 in PROD');
  expect(thread.shows()).toContain('Waiting for 2 approvals from @ann, @bob.');
  for (const user of [CY, ADMIN]) expect(await thread.press(user, 'Approve')).toMatch(/approvers can decide/);

  await thread.press(ANN, 'Approve');
  expect(await thread.press(ANN, 'Approve')).toContain('You have approved that already');
  expect(thread.shows()).toContain('Approved by @ann (1 of 2). Waiting for 1 approval from @bob.');
  expect(latestAsk(BOB)?.shows).toContain('Approved by @ann (1 of 2)');
  expect(scripts.calls()).toEqual([]);

  await bot.restart();
  await bot.person(BOB).clicks(latestAsk(BOB), 'Approve');
  expect(scripts.calls()).toHaveLength(3);
  expect(scripts.read('env-drain')).toMatch(/^U0CY U0ANN,U0BOB /);
  expect(latestAsk(ANN)).toBeUndefined();
  expect((await bot.person(ADMIN).runs('/errand audit')).shows).toMatch(
    /@bob approved Patch web1 in PROD[\s\S]*@ann approved Patch web1 in PROD/,
  );
});

test('two who approve at one moment start one run', async () => {
  const thread = await asks(bot, CY, 'patch web1 in prod');
  const message = thread.withButton('Approve');
  await Promise.all([ANN, BOB, ANN, BOB].map((user) => bot.slack.click({ user, message, label: 'Approve' })));
  await until(() => thread.shows().includes('done.'), 'the run');
  expect(scripts.calls()).toHaveLength(3);
});

test('a rejection has a reason, which the requester and the audit log get', async () => {
  const thread = await asks(bot, CY, 'patch web1 in prod');
  await thread.press(ANN, 'Approve');
  await bot.person(BOB).fillsIn('Reject', { reason: 'Not on a Friday, <!channel>' });
  expect(thread.messages().at(-1)?.shows).toMatch(/Patch web1 in prod: Rejected by @bob: Not on a Friday/);
  expect(JSON.stringify(thread.messages().map(({ blocks }) => blocks))).not.toContain('<!channel>');
  expect((await bot.person(ADMIN).runs('/errand audit')).shows).toMatch(
    /@bob rejected Patch web1 in prod.*\n.*reason: Not on a Friday/,
  );
  expect(scripts.calls()).toEqual([]);
});

test('a rejection whose reason is still being typed when the last approval comes is told that it stopped nothing', async () => {
  bot.slack.setGroup(SRE, [BOB, ADMIN]);
  const thread = await asks(bot, CY, 'patch web1 in prod');
  await thread.press(ANN, 'Approve');
  await bot.slack.click({ user: ADMIN, message: thread.withButton('Reject'), label: 'Reject' });
  await until(() => bot.slack.modal(ADMIN), 'the form');
  await thread.press(BOB, 'Approve');
  await bot.slack.submit({ user: ADMIN, values: { reason: 'No' } });
  expect(bot.slack.modal(ADMIN)?.errors?.reason).toContain('It was approved before your rejection arrived');
});

test('the API tells whoever has approved that they have', async () => {
  const thread = await asks(bot, CY, 'patch web1 in prod');
  const ann = await callerOf(bot, bot.person(ANN));
  const { id } = await bot.db.selectFrom('asks').select('id').where('status', '=', 'pending').executeTakeFirstOrThrow();
  const approve = () => ann.post(`/approvals/${id}`, { choice: 'approve' });
  expect(await approve()).toMatchObject({ status: 200, body: { approval: { status: 'pending', canDecide: false } } });
  expect(await approve()).toMatchObject({ status: 409, body: { error: 'approved' } });
  await thread.press(CY, 'Cancel');
});

test('with too few people to ask, it says so and runs nothing', async () => {
  const thread = await asks(bot, ANN, 'patch web1 in prod');
  expect(thread.shows()).toMatch(
    /needs approval from 2 people, and I found \d to ask\. Check who is in S0SRE, rota:oncall|Waiting for 2/,
  );
  if (thread.withButton('Cancel')) await thread.press(ANN, 'Cancel');
  expect(scripts.calls()).toEqual([]);
});

test('a tool’s approvals depend on its arguments too', async () => {
  await bot.restart();
  await (await asks(bot, CY, 'ship web1')).press(CY, 'Approve');
  const thread = await asks(bot, CY, 'ship db1');
  await thread.press(ANN, 'Approve');
  expect(scripts.calls()).toEqual(['ship web1']);
  await thread.press(BOB, 'Approve');
  expect(scripts.calls()).toEqual(['ship db1']);
});

test('what waits for me is listed, at home too, and an admin sees everything', async () => {
  const thread = await asks(bot, CY, 'patch web7 in prod');
  const ann = bot.person(ANN);
  const list = await ann.runs('/errand approvals');
  expect(list.shows).toMatch(/Patch web7 in prod\nasked for by @cy.*0 of 2 approvals/);
  expect((await bot.person(CY).runs('/errand approvals')).shows).toBe('Nothing is waiting for you.');
  expect((await bot.person(ADMIN).runs('/errand approvals')).shows).toMatch(
    /for everyone\nPatch web7 in prod\nwaiting.*@cy/,
  );
  await bot.slack.openHome(BOB);
  await bot.idle();
  expect(visibleText(bot.slack.home(BOB))).toMatch(/^Waiting for you\nPatch web7 in prod/);

  const opened = await ann.clicks(list, 'Open');
  expect(opened.shows).toContain('shell.drain with node web7');
  await ann.clicks(opened, 'Approve');
  expect((await ann.runs('/errand approvals')).shows).toBe('Nothing is waiting for you.');
  await thread.press(CY, 'Cancel');
});

test('a colleague whose role allows it opens Details, retries and cancels, on the record', async () => {
  scripts.fail('reboot', 1);
  const thread = await asks(bot, CY, 'patch web1 in staging');
  await thread.press(CY, 'Approve');
  for (const user of [GUEST, LIMITED]) {
    for (const label of ['Retry', 'Roll back', 'Take over'])
      expect(await thread.press(user, label)).toContain('Only the person who asked');
    expect(await thread.press(user, 'Details')).not.toContain('drain ok');
  }
  expect(everything(await bot.person(BOB).answersTo(() => thread.press(BOB, 'Details')))).toContain('drain ok');
  await thread.press(BOB, 'Retry');
  expect(thread.shows()).toMatch(/done\.[\s\S]*Retried by @bob\./);

  const other = await asks(bot, CY, 'patch web1 in prod');
  await other.press(BOB, 'Cancel');
  expect(other.shows()).toContain('Cancelled by @bob.');
  expect((await bot.person(ADMIN).runs('/errand audit')).shows).toContain(
    '@bob as a colleague: cancel (Patch web1 in prod)',
  );
});

test('whoever takes a task over gets its questions, and its scripts name them', async () => {
  scripts.fail('reboot', 1);
  const thread = await asks(bot, CY, 'patch web1 in staging');
  await thread.press(CY, 'Approve');
  await thread.press(BOB, 'Take over');
  expect(thread.shows()).toContain('@bob took this over from @cy.');
  await thread.press(BOB, 'Retry');
  expect(scripts.read('env-health')).toMatch(/^U0BOB U0CY /);
  expect((await bot.person(BOB).runs('/errand tasks')).shows).toContain('Patch web1 in staging');
});

test('a task in a DM, and a to-do in a channel, stay their owner’s', async () => {
  const cy = bot.person(CY);
  await cy.says('buy milk tomorrow');
  await cy.says('@errand add fix the sign to the team list', { channel: TEAM });
  const question = await cy.says('@errand delete fix the sign from the team list', { channel: TEAM });
  expect((await bot.person(BOB).clicks(question, 'Delete')).shows).toContain('Only the person who asked');
});
