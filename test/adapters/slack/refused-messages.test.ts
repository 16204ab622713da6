import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { checkMessages } from '../../../src/adapters/cli/checkup/messages.ts';
import { readTrouble } from '../../../src/core/outbox/delivery-trouble.ts';
import { defineWorkflow } from '../../../src/core/tasks/define-workflow.ts';
import { textView } from '../../../src/core/types/view.ts';
import { type Bot, everything, GENERAL, startBot, type Teammate, until } from '../../support/bot.ts';
import { comesToSee, hurry, refuse, types } from '../../support/refusals.ts';

const ADMIN = 'U0BOSS';
const METRICS_TOKEN = 'a-token-for-the-metrics';

const handOut = defineWorkflow<{ run: { to?: string } }>({
  name: 'hand-out',
  version: 1,
  title: 'Hand out',
  trigger: /^hand out(?: to (?<to>\w+))?$/,
  command: 'handout',
  start: 'run',
  states: {
    run: {
      label: 'Hand out',
      run(task, { to }) {
        if (to) task.tell(to, textView('The secret plan'));
        else task.post(textView('plan.txt'), { name: `plan-${task.id}.txt`, base64: btoa('The secret plan') });
        return { done: 'On its way.' };
      },
    },
  },
});

let bot: Bot;
let person: Teammate;
let admin: Teammate;

beforeAll(async () => {
  const config = { admins: [ADMIN], metrics: { token: METRICS_TOKEN } };
  bot = await startBot({ config, workflows: [handOut] });
  bot.slack.addPerson({ id: ADMIN, name: 'boss', tz: 'UTC' });
  admin = bot.person(ADMIN);
});
afterAll(() => bot.close());
beforeEach(() => {
  bot.slack.clearFaults();
  person = bot.newPerson();
});

const dueTimes = async () => {
  const timers = await bot.db.selectFrom('timers').selectAll().where('person', '=', person.id).execute();
  return timers.flatMap(({ action, state }) => (action.kind === 'start' && !action.bulk ? state : []));
};
const inAnHour = () => new Date(bot.clock.now().getTime() + 3600_000).toISOString();

describe('an error that may pass', () => {
  test.each([
    'missing_scope',
    'rate_limited',
    'team_added_to_org',
    'org_login_required',
    'message_limit_exceeded',
    'ekm_access_denied',
    'an_error_of_next_year',
  ])('%s delays an answer, which then comes once', async (error) => {
    refuse(bot, 'chat.postMessage', error, { times: 1 });
    expect(await person.answersTo(() => types(bot, person, '/todo add milk'))).toMatchObject([{ text: 'Added: milk' }]);
  });

  test('is waited out however often it comes, and the due time says so meanwhile', async () => {
    await person.says('remind me in 30 minutes to stretch');
    refuse(bot, 'chat.postMessage', 'missing_scope', { channel: person.dm });
    bot.setTime(inAnHour());
    await until(async () => (await dueTimes()).includes('delayed'));
    await bot.db.updateTable('outbox').set({ failures: 500 }).where('error', 'is not', null).execute();
    await hurry(bot, () => everything(admin.sees()).includes('missing_scope'));
    expect(everything(admin.sees())).toMatch(/still being tried.*missing_scope/s);

    bot.slack.clearFaults();
    await hurry(bot, () => everything(person.sees()).includes('Snooze'));
    await bot.idle();
    expect(person.sees().filter((message) => message.shows.includes('Snooze'))).toHaveLength(1);
    expect(await dueTimes()).toEqual(['late']);
  });

  test('delays an edit, and posts no second message', async () => {
    const receipt = await person.says('add milk');
    refuse(bot, 'chat.update', 'external_channel_migrating', { times: 2 });
    await person.clicks(receipt, 'Undo');
    expect(person.sees()).toMatchObject([{ ts: receipt.ts, edits: 1 }]);
  });

  test.each(['chat.postEphemeral', 'response_url'])('delays an ephemeral sent by %s', async (method) => {
    refuse(bot, method, 'team_added_to_org', { times: 2 });
    const ask =
      method === 'response_url'
        ? person.runs('/todo list', GENERAL)
        : person.says('@errand list', { channel: GENERAL });
    expect(await ask).toMatchObject({ channel: GENERAL, ephemeralTo: person.id });
  });

  test('delays the opening of a DM', async () => {
    const other = bot.newPerson();
    refuse(bot, 'conversations.open', 'org_login_required', { times: 2 });
    await person.says(`hand out to ${other.id}`);
    expect(other.sees({ channel: other.dm })).toMatchObject([{ shows: 'The secret plan' }]);
  });

  test('does not make a second copy when it hits the look-up after a lost reply', async () => {
    bot.slack.fail({ method: 'chat.postMessage', kind: 'drop_reply' });
    refuse(bot, 'conversations.history', 'team_added_to_org', { times: 1 });
    expect(await person.answersTo(() => types(bot, person, '/todo add milk'))).toHaveLength(1);
  });

  test('across the workspace is not hammered, and each person then gets their answers in order', async () => {
    const crowd = Array.from({ length: 12 }, () => bot.newPerson());
    const before = bot.slack.calls.length;
    refuse(bot, 'chat.postMessage', 'message_limit_exceeded');
    for (const one of crowd) for (const title of ['apples', 'bread']) await types(bot, one, `/todo add ${title}`);
    const failed = bot.db.selectFrom('outbox').select('id').where('failures', '>=', 3);
    await until(async () => (await failed.execute()).length === crowd.length);
    const calls = bot.slack.calls.slice(before).filter(({ method }) => method === 'chat.postMessage');
    expect(calls.length).toBeLessThan(crowd.length * 2);

    bot.slack.clearFaults();
    await bot.idle();
    for (const one of crowd)
      expect(one.sees({ channel: one.dm }).map(({ text }) => text)).toEqual(['Added: apples', 'Added: bread']);
  });

  test('in an upload holds up no message, and the person is told until the file comes', async () => {
    refuse(bot, 'files.getUploadURLExternal', 'missing_scope');
    await types(bot, person, '/errand handout');
    await types(bot, person, '/todo add milk');
    await comesToSee(person, 'Added');
    await hurry(bot, () => everything(person.sees()).includes('yet (missing_scope)'));

    bot.slack.clearFaults();
    await hurry(bot, () => person.sees().some(({ files }) => files));
    await until(() => !everything(person.sees()).includes('missing_scope'), 'the notice to go');
    expect(person.sees().filter(({ files }) => files)).toHaveLength(1);
  });
});

describe('a permanent error', () => {
  test('leaves a reminder undelivered, kept, counted and told to the admins without its text', async () => {
    await person.says('remind me in 30 minutes to see the therapist');
    refuse(bot, 'chat.postMessage', 'user_disabled', { channel: person.dm });
    await bot.travelTo(inAnHour());
    expect(await dueTimes()).toEqual(['undelivered']);
    const kept = bot.db.selectFrom('outbox').selectAll().where('person', '=', person.id);
    expect(await kept.where('undeliveredAt', 'is not', null).execute()).toMatchObject([
      { sentVersion: 0, dueAt: null, error: 'user_disabled', view: { summary: 'Reminder: see the therapist' } },
    ]);

    await comesToSee(admin, 'user_disabled');
    expect((await admin.runs('/errand status')).shows).toMatch(/Undelivered.*1 message to the DM of.*user_disabled/s);
    expect(everything(admin.sees())).not.toContain('therapist');
    expect((await bot.newPerson().runs('/errand status')).shows).not.toContain('user_disabled');
    const metrics = await fetch(`${bot.url}/metrics`, { headers: { authorization: `Bearer ${METRICS_TOKEN}` } });
    expect(await metrics.text()).toContain('errand_messages_undelivered 1\n');
    expect(checkMessages(await readTrouble(bot.db))).toMatchObject([
      { status: 'warn', detail: expect.stringContaining(`${person.id}: user_disabled`) },
    ]);
  });

  test('in a channel moves the answer to the DM', async () => {
    refuse(bot, 'chat.postMessage', 'restricted_action', { channel: GENERAL });
    expect(await person.says('@errand add milk', { channel: GENERAL })).toMatchObject({ channel: person.dm });
  });

  test('for a file, or a message to somebody else, is told to the requester in their language', async () => {
    const [reader, other] = [bot.newPerson({ locale: 'zh-CN' }), bot.newPerson()];
    refuse(bot, 'files.getUploadURLExternal', 'file_uploads_disabled');
    refuse(bot, 'chat.postMessage', 'user_disabled', { channel: other.dm });
    await reader.runs('/errand handout');
    await person.says(`hand out to ${other.id}`);
    expect((await comesToSee(reader, 'file_uploads_disabled')).shows).toMatch(/plan-.*(未能送达|could not deliver)/s);
    expect((await comesToSee(person, 'user_disabled')).shows).toContain('I could not deliver my message to');
  });

  test('in the DM keeps a pointer from saying that the answer is there', async () => {
    refuse(bot, 'chat.postMessage', 'app_access_restricted', { channel: person.dm });
    const pointer = await person.runs('/errand handout', GENERAL);
    expect(pointer).toMatchObject({
      ephemeralTo: person.id,
      shows: expect.stringContaining('could not answer in our DM'),
    });
  });

  test('for the alert itself starts no further alert', async () => {
    bot.setTime(inAnHour());
    for (const { dm } of [person, admin]) refuse(bot, 'chat.postMessage', 'channel_not_found', { channel: dm });
    await person.answersTo(() => types(bot, person, '/todo add milk'));
    const alerts = bot.db.selectFrom('outbox').select('reported').where('person', '=', ADMIN);
    const refused = alerts.where('undeliveredAt', 'is not', null);
    await until(() => refused.executeTakeFirst());
    const other = bot.newPerson();
    refuse(bot, 'chat.postMessage', 'user_disabled', { channel: other.dm });
    await other.answersTo(() => types(bot, other, '/todo add milk'));
    const told = bot.db.selectFrom('outbox').select('id').where('person', '=', other.id).where('reported', '>', 0);
    await until(() => told.executeTakeFirst());
    await bot.idle();
    expect(await refused.execute()).toEqual([{ reported: 0 }]);
  });
});
