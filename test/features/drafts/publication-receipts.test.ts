import { beforeEach, describe, expect, test } from '@jest/globals';
import { prune } from '../../../src/core/data/retention.ts';
import { delays } from '../../core/tasks/delays.ts';
import { type Bot, type Teammate, until } from '../../support/bot.ts';
import { TABLES } from '../../support/features.ts';
import { comesToSee, hurry, refuse } from '../../support/refusals.ts';
import { newChannel, useBot } from '../todos/support.ts';
import { auditOf, documents, numberOf, presses, publicationsOf, withButton, writes } from './support.ts';

const config = { requestsPerMinute: 1000 };

let bot: Bot;
let person: Teammate;
let other: Teammate;

useBot(
  (started) => {
    bot = started;
  },
  { config, workflows: [documents(config)] },
);
beforeEach(() => {
  bot.slack.clearFaults();
  [person, other] = [bot.newPerson(), bot.newPerson()];
});

const { seen, click, toldOfDelay, cancels, relents } = delays(
  () => bot,
  () => person,
);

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

  test.each(['conversations.info', 'conversations.members'])(
    'names a scope that %s lacks, and does not say that anyone is not in the channel',
    async (method) => {
      await drafted();
      refuse(bot, method, 'missing_scope');
      await presses(bot, person, 'Publish');
      await until(() => {
        bot.setTime(new Date(bot.clock.now().getTime() + 1000).toISOString());
        return seen().includes('missing_scope');
      }, 'the cause');
      await bot.idle();
      expect(seen()).not.toMatch(/not in that channel|not a member/);
      await expectNotPublished();

      bot.slack.clearFaults();
      expect(await presses(bot, person, 'Retry')).toContain('Published “Review of DIN”');
    },
  );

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
    await writes(person, withButton(person, 'Withdraw'), 'replace "slower" with "faster"');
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
    await prune(bot.db, TABLES, { taskDays: 1, traceDays: 1 }, new Date('2099-01-01'));
    await person.runs(`/errand drafts ${draft} withdraw`);
    expect(await presses(bot, person, 'Approve')).toContain('Withdrawn');
    expect(posts()).toEqual(['This document was withdrawn.']);
  });
});
