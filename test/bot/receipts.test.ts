import { beforeEach, describe, expect, test } from '@jest/globals';
import { defineWorkflow } from '../../src/domain/define-workflow.ts';
import { Undelivered } from '../../src/domain/delivery.ts';
import { defineHook } from '../../src/domain/hook.ts';
import { textView } from '../../src/domain/view.ts';
import { prune } from '../../src/operations/retention.ts';
import { type Bot, everything, GENERAL, type Teammate, until } from '../support/bot.ts';
import { comesToSee, hurry, refuse, types } from '../support/refusals.ts';
import { auditOf, documents, numberOf, presses, publicationsOf, withButton, writes } from './drafts/support.ts';
import { handle, newChannel, useBot } from './todos/support.ts';

const BUSY = 'U0BUSY';
const config = { requestsPerMinute: 1000 };

const page = defineWorkflow<{ page: { to: string } }>({
  name: 'page',
  version: 1,
  title: 'Page',
  trigger: /^page (?<to>\w+)$/,
  start: 'page',
  states: {
    page: {
      label: 'Page',
      async run(task, { to }) {
        task.post(textView('Paging now.'));
        try {
          await task.delivered(task.tell(to, textView('The site is down.')));
          return { done: 'Paged.' };
        } catch (error) {
          if (!(error instanceof Undelivered)) throw error;
          return { done: `Phone them instead (${error.code}).` };
        }
      },
    },
  },
});

const doNotDisturb = defineHook({
  name: 'do-not-disturb',
  tier: 'system',
  on: 'beforeTask',
  run: (_event, { person }) => (person.id === BUSY ? { refuse: 'Not now.' } : undefined),
});

let bot: Bot;
let person: Teammate;
let other: Teammate;

useBot(
  (started) => {
    bot = started;
  },
  { config, workflows: [documents(config), page], hooks: [doNotDisturb] },
);
beforeEach(() => {
  bot.slack.clearFaults();
  [person, other] = [bot.newPerson(), bot.newPerson()];
});

const seen = (who = person) => everything(who.sees({ channel: who.dm }));
const statuses = async (who: Teammate) => {
  const tasks = bot.db.selectFrom('tasks').select('status').where('person', '=', who.id).orderBy('seq');
  return (await tasks.execute()).map(({ status }) => status);
};
const click = (label: string) => bot.slack.click({ user: person.id, message: withButton(person, label), label });
/** Moves the clock past a short wait, so that the card speaks of a delay. */
async function toldOfDelay() {
  const waits = bot.db.selectFrom('tasks').select('checkpoint').where('person', '=', person.id);
  await until(async () => JSON.stringify(await waits.execute()).includes('"waitingFor":{"label"'), 'the wait', 10_000);
  bot.setTime(new Date(bot.clock.now().getTime() + 3000).toISOString());
  await comesToSee(person, 'Not delivered yet');
}
async function cancels() {
  if (!seen().includes('Not delivered yet')) await toldOfDelay();
  await bot.slack.click({ user: person.id, message: await comesToSee(person, 'Not delivered yet'), label: 'Cancel' });
  await comesToSee(person, 'cancelled');
}
async function relents(until: string) {
  bot.slack.clearFaults();
  await hurry(bot, () => seen().includes(until));
  await bot.idle();
}

describe('a publication to a channel', () => {
  let room: string;
  let draft: number;
  const posts = () => other.sees({ channel: room }).map(({ shows }) => shows);

  async function drafted(pages: 'one page' | 'several pages' = 'one page') {
    const channel = newChannel([person, other]);
    room = channel.id;
    const preview = await person.says('document');
    draft = numberOf(preview);
    if (pages === 'several pages') {
      const long = `${'Much is still to say. '.repeat(120)}\n\n`.repeat(12);
      const versions = bot.db.updateTable('draftVersions').where('draft', '=', draft);
      await versions.set((row) => ({ markdown: row('markdown', '||', `\n${long}`) })).execute();
    }
    await writes(person, preview, `publish to #${channel.name}`);
  }
  const expectNotPublished = async () => {
    expect(seen()).not.toMatch(/Published|✓ Publish/);
    expect([await publicationsOf(bot, draft), await auditOf(bot, person), posts()]).toEqual([[], [], []]);
  };

  test('that Slack refuses fails, goes to no DM and is not on record; Retry then publishes it', async () => {
    await drafted();
    refuse(bot, 'chat.postMessage', 'restricted_action', { channel: room });
    const answer = await presses(bot, person, 'Publish');
    expect(answer).toMatch(/did not reach.*restricted_action.*Ask an admin/s);
    expect(answer).toContain('❌ Publish');
    await expectNotPublished();

    bot.slack.clearFaults();
    expect(await presses(bot, person, 'Retry')).toContain('Published “Review of DIN”');
    expect(posts()).toHaveLength(1);
  });

  test('that is refused before it is sent is not ticked', async () => {
    await drafted();
    refuse(bot, 'conversations.info', 'channel_not_found');
    expect(await presses(bot, person, 'Publish')).toContain('Invite me');
    await expectNotPublished();
  });

  test('that is refused halfway is taken down', async () => {
    await drafted('several pages');
    bot.slack.fail({ method: 'chat.postMessage', channel: room, kind: 'delay', ms: 1 });
    refuse(bot, 'chat.postMessage', 'restricted_action_non_threadable_channel', { channel: room });
    expect(await presses(bot, person, 'Publish')).toContain('Its first part had been posted');
    await expectNotPublished();
    expect(
      bot.slack.calls.filter(({ method, args }) => method === 'chat.postMessage' && args.channel === room),
    ).toHaveLength(2);
  });

  test('that Slack delays says so, outlasts a restart, and gets its receipt when it is out', async () => {
    await drafted();
    refuse(bot, 'chat.postMessage', 'team_added_to_org', { channel: room });
    await click('Publish');
    await toldOfDelay();
    expect(seen()).not.toContain('Published');
    await bot.stop();
    await bot.start();
    await relents('Published “Review of DIN”');
    expect(posts()).toHaveLength(1);
    expect(await publicationsOf(bot, draft)).toMatchObject([{ status: 'published' }]);
    expect(await auditOf(bot, person)).toHaveLength(1);
  });

  test('that is cancelled while Slack delays it never goes out', async () => {
    await drafted();
    refuse(bot, 'chat.postMessage', 'missing_scope', { channel: room });
    await click('Publish');
    await cancels();
    await relents('cancelled');
    await expectNotPublished();
  });

  test('that is cancelled, and arrives all the same some seconds later, is taken down', async () => {
    await drafted();
    bot.slack.fail({ method: 'chat.postMessage', channel: room, kind: 'late', ms: 5000 });
    refuse(bot, 'chat.postMessage', 'internal_error', { channel: room });
    await click('Publish');
    await cancels();
    expect(seen()).toContain('It may have reached Slack');
    bot.slack.clearFaults();
    const calls = (method: string) => bot.slack.calls.filter((call) => call.method === method && call.ok);
    await until(() => posts().length > 0 || calls('chat.delete').some(({ args }) => args.channel === room), 'the post');
    await hurry(bot, () => posts().length === 0);
    await expectNotPublished();
  });

  test('is put back when its withdrawal is cancelled, though Slack had carried that out', async () => {
    await drafted();
    await presses(bot, person, 'Publish');
    const whole = posts();
    await presses(bot, person, 'Withdraw');
    bot.slack.fail({ method: 'chat.update', channel: room, kind: 'drop_reply' });
    refuse(bot, 'chat.update', 'service_unavailable', { channel: room });
    await click('Approve');
    await toldOfDelay();
    expect(seen()).not.toContain('❌');
    await cancels();
    expect(seen()).not.toContain('Nothing was changed');
    await relents('cancelled');
    expect(posts()).toEqual(whole);
    expect(await publicationsOf(bot, draft)).toMatchObject([{ status: 'published' }]);
  });

  test.each([
    ['takes it down', false],
    ['says that it is still there', true],
  ])('whose earlier version cannot be replaced tells its author, and a withdrawal %s', async (_what, stays) => {
    await drafted();
    await presses(bot, person, 'Publish');
    await writes(person, withButton(person, 'Withdraw'), 'replace "DIN" with "DIEN"');
    refuse(bot, 'chat.update', 'edit_window_closed', { channel: room });
    await presses(bot, person, 'Publish');
    await comesToSee(person, 'An earlier version or part of your document is still in');

    bot.slack.clearFaults();
    await presses(bot, person, 'Withdraw');
    bot.slack.fail({ method: 'chat.update', channel: room, kind: 'delay', ms: 1 });
    if (stays) refuse(bot, 'chat.update', 'edit_window_closed', { channel: room });
    await presses(bot, person, 'Approve');
    expect((await comesToSee(person, 'Withdrawn')).shows.includes('is still in')).toBe(stays);
    expect(posts().some((post) => post.includes('Published by'))).toBe(stays);
  });

  test('leaves no page of a try that was refused halfway, once it is withdrawn', async () => {
    await drafted('several pages');
    bot.slack.fail({ method: 'chat.postMessage', channel: room, kind: 'delay', ms: 1 });
    refuse(bot, 'chat.postMessage', 'restricted_action', { channel: room });
    refuse(bot, 'chat.delete', 'cant_delete_message');
    await presses(bot, person, 'Publish');
    await comesToSee(person, 'part of your document is still in');
    bot.slack.clearFaults();
    for (const label of ['Retry', 'Withdraw', 'Approve']) await presses(bot, person, label);
    expect(posts()).toEqual(['This document was withdrawn.']);
  });

  test.each([
    ['chat.update', 'is_archived', 'one page'],
    ['chat.update', 'cant_update_message', 'one page'],
    ['chat.delete', 'cant_delete_message', 'several pages'],
  ] as const)('is not withdrawn while %s answers %s, and is on Retry', async (method, error, pages) => {
    await drafted(pages);
    await presses(bot, person, 'Publish');
    const whole = posts();
    refuse(bot, method, error, { channel: room });
    await presses(bot, person, 'Withdraw');
    expect(await presses(bot, person, 'Approve')).toMatch(new RegExp(`still in the channel.*${error}`, 's'));
    expect(seen()).not.toMatch(/Withdrawn|was withdrawn/);
    expect(posts().slice(1)).toEqual(whole.slice(1));
    expect(await publicationsOf(bot, draft)).toMatchObject([{ status: 'published' }]);
    expect(await auditOf(bot, person)).toMatchObject([{ action: 'published' }]);

    bot.slack.clearFaults();
    expect(await presses(bot, person, 'Retry')).toContain('Withdrawn');
    expect(posts()).toEqual(['This document was withdrawn.']);
  });

  test('is asked about once after a double click on Withdraw', async () => {
    await drafted();
    await presses(bot, person, 'Publish');
    await person.answersTo(() => Promise.all([click('Withdraw'), click('Withdraw')]));
    expect(seen().match(/^Withdraw “/gm)).toHaveLength(1);
  });

  test('can be withdrawn after other messages have passed their retention', async () => {
    await drafted();
    await presses(bot, person, 'Publish');
    await prune(bot.db, { taskDays: 1, traceDays: 1 }, new Date('2099-01-01'));
    await person.runs(`/errand drafts ${draft} withdraw`);
    expect(await presses(bot, person, 'Approve')).toContain('Withdrawn');
    expect(posts()).toEqual(['This document was withdrawn.']);
  });
});

describe('an export', () => {
  const files = () => person.sees().filter((message) => message.files);

  test('whose upload is refused does not say where the file is, and Retry uploads it', async () => {
    await person.says('add milk');
    refuse(bot, 'files.getUploadURLExternal', 'file_uploads_disabled');
    await person.runs('/todo export');
    expect(seen()).toMatch(/could not deliver the file todos-.*file_uploads_disabled/s);
    expect(seen()).not.toContain('in our DM');

    bot.slack.clearFaults();
    expect(await presses(bot, person, 'Retry')).toContain('The file is in our DM');
    expect(files()).toHaveLength(1);
  });

  test('whose first upload arrives late is left with one file', async () => {
    await person.says('add milk');
    bot.slack.fail({ method: 'files.completeUploadExternal', kind: 'late', ms: 1500 });
    await person.runs('/todo export');
    await until(() =>
      bot.slack.calls.some(({ method, args }) => method === 'chat.delete' && args.channel === person.dm),
    );
    expect(files()).toHaveLength(1);
  });

  test('whose upload is delayed gets its receipt with the file, and other requests go on', async () => {
    await person.says('add milk');
    refuse(bot, 'files.completeUploadExternal', 'missing_scope');
    await types(bot, person, '/todo export');
    await toldOfDelay();
    await types(bot, person, '/todo add bread');
    await comesToSee(person, 'bread');
    expect(seen()).not.toContain('in our DM');
    await relents('The file is in our DM');
    expect(files()).toHaveLength(1);
  });

  test('of a draft fails in the same way, in the language of its reader', async () => {
    const draft = numberOf(await person.says('document'));
    refuse(bot, 'files.getUploadURLExternal', 'storage_limit_reached');
    await person.runs(`/errand drafts ${draft} export md`);
    expect(seen()).toContain('storage_limit_reached');
    expect(seen()).not.toContain('Exported');

    const reader = bot.newPerson({ locale: 'zh-CN' });
    await reader.says('添加 买牛奶');
    await reader.runs('/todo 导出');
    expect(seen(reader)).toMatch(/未能送达.*storage_limit_reached.*管理员/s);
  });
});

describe('an offer', () => {
  const offers = (name: string) =>
    bot.slack.say({ user: person.id, channel: person.dm, text: `remind @${name} to water the plants tomorrow 9am` });

  test('that cannot be delivered is not "Offered" and does not stay open; Retry makes it anew', async () => {
    refuse(bot, 'chat.postMessage', 'user_disabled', { channel: other.dm });
    await person.answersTo(() => offers(handle(other)));
    expect(seen()).toMatch(/could not deliver my message to.*user_disabled/s);
    expect(seen()).not.toContain('Offered');
    expect(await statuses(other)).toEqual(['cancelled']);

    bot.slack.clearFaults();
    expect(await presses(bot, person, 'Retry')).toContain('Offered to');
    await presses(bot, other, 'Accept');
    expect(other.sees({ channel: other.dm })).toHaveLength(1);
    expect(seen()).toContain('accepted');
  });

  test('that a hook turns away on the other side is not "Offered"', async () => {
    bot.slack.addPerson({ id: BUSY, name: 'busy', tz: 'UTC' });
    await offers('busy');
    await comesToSee(person, 'may not use Errand');
    expect(seen()).not.toContain('Offered');
  });

  test('that is delayed is "Offered" once it has arrived', async () => {
    refuse(bot, 'chat.postMessage', 'rate_limited', { channel: other.dm });
    await offers(handle(other));
    await toldOfDelay();
    expect(seen()).not.toContain('Offered');
    await relents('Offered to');
    expect(other.sees({ channel: other.dm })).toHaveLength(1);
  });

  test.each(['Cancel', 'cancel', 'undo'])('never arrives after "%s" meanwhile', async (word) => {
    refuse(bot, 'chat.postMessage', 'rate_limited', { channel: other.dm });
    const { ts } = await offers(handle(other));
    await toldOfDelay();
    await (word === 'Cancel'
      ? click(word)
      : bot.slack.say({ user: person.id, channel: person.dm, threadTs: ts, text: word }));
    await comesToSee(person, 'cancelled');
    await relents('cancelled');
    expect([seen(other), await statuses(other)]).toEqual(['', ['cancelled']]);
  });

  test('that is cancelled after Slack has taken it unanswered is deleted, and the card says so', async () => {
    bot.slack.fail({ method: 'chat.postMessage', channel: other.dm, kind: 'drop_reply' });
    refuse(bot, 'conversations.history', 'team_added_to_org');
    await offers(handle(other));
    await cancels();
    expect(seen(other)).toContain('water the plants');
    expect(seen()).toContain('It may have reached Slack');
    expect(seen()).not.toContain('Nothing was changed');
    await relents('cancelled');
    expect([seen(other), await statuses(other)]).toEqual(['', ['cancelled']]);
  });

  test('to a DM that is gone does not advise an invitation', async () => {
    refuse(bot, 'chat.postMessage', 'channel_not_found', { channel: other.dm });
    await person.answersTo(() => offers(handle(other)));
    expect(seen()).toMatch(/channel_not_found.*The account is deactivated/s);
  });
});

test("a channel's reminder that comes to its author's DM says that the channel missed it", async () => {
  const { id } = newChannel([person, other]);
  await person.runs('/todo team add post updates in 10 minutes', id);
  refuse(bot, 'chat.postMessage', 'is_archived', { channel: id });
  await bot.travelTo(new Date(bot.clock.now().getTime() + 601_000).toISOString());
  expect(seen()).toMatch(/post updates.*Slack refused this message in #\w+ \(is_archived\).*nobody else has seen it/s);
});

test('a link to the console is not said to be in a DM that refuses it', async () => {
  refuse(bot, 'chat.postMessage', 'app_access_restricted', { channel: person.dm });
  const answers = await person.answersTo(() => types(bot, person, '/errand console', GENERAL));
  expect(answers).toMatchObject([{ ephemeralTo: person.id, shows: expect.stringContaining('could not answer') }]);
});

describe('a step of an extension that waits for Slack', () => {
  test('sends nothing twice, though it runs twice', async () => {
    await person.says(`page ${other.id}`);
    expect(person.sees({ channel: person.dm }).map(({ text }) => text)).toEqual(['Paging now.', 'Paged.']);
    expect(seen(other)).toBe('The site is down.');
  });

  test('can answer a refusal in its own way', async () => {
    refuse(bot, 'conversations.open', 'user_disabled');
    expect((await person.says(`page ${other.id}`)).text).toBe('Phone them instead (user_disabled).');
  });
});
