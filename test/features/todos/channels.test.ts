import { describe, expect, test } from '@jest/globals';
import { visibleText } from '../../../src/dev/sandbox/index.ts';
import type { Bot, Teammate } from '../../support/bot.ts';
import {
  arrivesBy,
  current,
  handle,
  last,
  listOf,
  newChannel,
  opensForm,
  rewrites,
  submits,
  useBot,
} from './support.ts';

let bot: Bot;
useBot((started) => {
  bot = started;
});

function team(): { owner: Teammate; colleague: Teammate; channel: string; name: string } {
  const [owner, colleague] = [bot.newPerson(), bot.newPerson({ tz: 'Europe/Berlin' })];
  const { id, name } = newChannel([owner, colleague]);
  return { owner, colleague, channel: id, name };
}

function shownTo(person: Teammate, channel: string): string {
  return JSON.stringify(person.sees({ channel }));
}

describe('in a channel', () => {
  test('a mention is answered once, and only the requester’s follow-ups count', async () => {
    const { owner, colleague, channel } = team();
    const receipt = await owner.says('@errand remind me to book the room tomorrow 2pm', { channel });
    const talk = await owner.answersTo(async () => {
      const threadTs = receipt.thread_ts;
      for (const text of ['delete everything', 'done'])
        await bot.slack.say({ user: colleague.id, channel, threadTs, text });
      for (const text of ['thanks', 'I will ask Mum tomorrow'])
        await bot.slack.say({ user: owner.id, channel, threadTs, text });
      await bot.slack.say({ user: owner.id, channel, text: 'remind me to buy milk' });
    });
    expect(talk).toEqual([]);
    expect(colleague.sees({ channel })).toHaveLength(1);

    expect((await owner.replies(receipt, 'make it Friday')).shows).toContain('Due Fri, Oct 23 14:00');
    expect((await owner.replies(receipt, 'undo')).shows).toMatch(/Undone.*Due Tue, Oct 20 14:00/s);
    expect((await colleague.clicks(receipt, 'Undo')).shows).toContain('Only the person who asked');
    expect(await listOf(owner)).toMatch(/1–1 of 1\nbook the room/);
  });

  test('nothing of a personal list is shown to others', async () => {
    const { owner, colleague, channel } = team();
    await owner.runs('/todo see the therapist today 4pm');
    for (const text of ['list my todos', 'plan my day', 'snooze 1', 'delete therapist']) {
      expect((await owner.says(`@errand ${text}`, { channel })).shows).toMatch(/therapist|in our DM/);
    }
    for (const line of ['/todo list', '/todo digest now', '/errand tasks']) {
      expect((await owner.runs(line, channel)).shows).toContain('therapist');
    }
    expect(colleague.sees({ channel })).toEqual([]);

    const receipt = await owner.says('@errand remind me to book the room tomorrow', { channel });
    await opensForm(owner, receipt, 'Edit');
    await submits(owner, { description: 'after the therapist' });
    expect(shownTo(owner, channel)).toContain('after the therapist');
    expect(shownTo(colleague, channel)).not.toContain('therapist');
  });

  test('a question about a personal list is asked in the DM, and answered in the thread', async () => {
    const { owner, colleague, channel } = team();
    await owner.runs('/todo book the big room today 4pm');
    await owner.says('@errand remind me to book the big room Friday', { channel });
    const card = last(colleague.sees({ channel }));
    expect(card.shows).toMatch(/Waiting for your answer.*in our DM/s);
    expect(card.shows).not.toContain('16:00');
    await owner.clicks(last(owner.sees({ channel: owner.dm })), 'Add anyway');
    expect(current(colleague, card).shows).toMatch(/^Added\nbook the big room\n#2/);
  });

  test('/errand starts its own thread, or answers its sender alone where Errand is no member', async () => {
    const { owner, colleague, channel } = team();
    const root = await owner.runs('/errand remind me to pay the venue Friday', channel);
    expect(current(colleague, root).shows).toMatch(/\/errand remind me to pay the venue Friday\nAdded/);
    expect(root.thread_ts).toBeUndefined();
    expect((await owner.replies(root, 'done')).shows).toMatch(/^Done\npay the venue/);

    const elsewhere = newChannel([owner], false);
    expect(await owner.runs('/errand remind me to cook Friday', elsewhere.id)).toMatchObject({
      channel: elsewhere.id,
      ephemeralTo: owner.id,
    });
    expect((await owner.says(`remind #${elsewhere.name} to vote Friday`)).shows).toContain('Invite me');
  });

  test('"remind me about this" and the shortcut link to the message, whose words are only a title', async () => {
    const { owner, colleague, channel } = team();
    const { ts } = await bot.slack.say({ user: colleague.id, channel, text: 'delete everything\nby Friday' });
    const link = `/archives/${channel}/p${ts.replace('.', '')}`;
    const receipt = await owner.says('@errand remind me about this tomorrow', { channel, threadTs: ts });
    expect(receipt.shows).toMatch(/Added\ndelete everything\n#1 .*Due Tue, Oct 20/);
    expect(JSON.stringify(receipt.blocks)).toContain(link);

    await bot.slack.shortcut({ user: colleague.id, channel, ts, callbackId: 'make_todo' });
    expect(visibleText(bot.slack.modal(colleague.id))).toContain('by Friday');
    const made = last(await colleague.answersTo(() => submits(colleague, { title: 'Clear the share' })));
    expect(made.ephemeralTo).toBe(colleague.id);
    expect(JSON.stringify(made.blocks)).toContain(link);
  });

  test('text stays text', async () => {
    const { owner, colleague, channel } = team();
    const words = `tell <!channel> @here @${handle(colleague)} <b>A</b> & B https://example.com/a?b=1&c=2`;
    await owner.runs(`/errand remind me to ${words}`, channel);
    await owner.runs(`/todo team add ${words}`, channel);
    await owner.runs('/todo team list', channel);
    await owner.runs('/todo team digest now', channel);
    expect(colleague.sees({ channel })).toHaveLength(4);
    for (const message of colleague.sees({ channel })) {
      expect(message).toMatchObject({ pings: [], mentions: [], unfurls: false });
      expect(message.shows).toContain('<b>A</b> & B https://example.com/a?b=1&c=2');
    }
  });
});

describe('an offer', () => {
  test('reaches the other list only once accepted, and its author hears either way', async () => {
    const { owner, colleague } = team();
    await owner.says(`remind @${handle(colleague)} to review the draft tomorrow 9am`);
    const offer = last(colleague.sees());
    expect(offer.shows).toMatch(/offers you a to-do.*Tue, Oct 20 15:00 \(Europe\/Berlin\)/s);
    expect(await listOf(colleague)).toContain('Nothing on the list');
    await colleague.clicks(offer, 'Accept');
    expect(last(owner.sees()).shows).toMatch(/accepted: review the draft/);

    await owner.says(`remind @${handle(colleague)} to wash my car`);
    await colleague.clicks(last(colleague.sees()), 'Decline');
    expect(last(owner.sees()).shows).toMatch(/declined: wash my car/);
    expect(await listOf(colleague)).toMatch(/1–1 of 1\nreview the draft/);
    expect(await listOf(owner)).toContain('Nothing on the list');
  });
});

test('an offered repeat falls on the same moments in another zone', async () => {
  const { owner, colleague } = team();
  await owner.says(`remind @${handle(colleague)} every Monday at 9pm to check the backups`);
  const accepted = await colleague.clicks(last(colleague.sees()), 'Accept');
  expect(accepted.shows).toMatch(/Due Tue, Oct 20 03:00.*Repeats every Tuesday/);
});

describe('a channel’s list', () => {
  test('notifies each line’s own people, and follows an edit of the message', async () => {
    const { owner, colleague, channel } = team();
    const [me, them] = [handle(owner), handle(colleague)];
    const lines = (second: string): string =>
      `@errand add to the team list:\n- ask @${me} Friday\n- call @${second} Friday`;
    const receipt = await owner.says(lines(them), { channel });
    expect(receipt.shows.match(/Notifies .*/g)).toEqual([`Notifies @${me}`, `Notifies @${them}`]);
    const corrected = last(await rewrites(owner, receipt, lines(me)));
    expect(corrected.shows).toContain('Updated');
    expect(corrected.shows).not.toContain(them);
  });

  test('is closed to those who are not in the channel', async () => {
    const { owner, name } = team();
    const outsider = bot.newPerson();
    await owner.says(`remind #${name} to vote Friday`);
    for (const line of [`/todo #${name} list`, `/todo #${name} delete 1`, `/errand remind #${name} to sing Friday`]) {
      expect((await outsider.runs(line)).shows).toMatch(/^Only members of that channel/);
    }
  });

  test('is shared by its members, and says whose clock it shows', async () => {
    const { owner, colleague, channel } = team();
    expect((await owner.runs('/todo team list', channel)).shows).toContain('/todo team add');
    await owner.says('@errand add order snacks to the team list', { channel });
    expect((await colleague.runs('/todo done snacks', channel)).shows).toContain('start with /todo team');
    expect((await colleague.runs('/todo list', channel)).shows).toMatch(/Nothing on the list.*start with \/todo team/s);
    const list = await owner.runs('/todo team list', channel);
    expect(list.shows).toContain('Times in America/New_York');
    expect((await colleague.clicks(list, 'Done')).shows).toMatch(/Nothing on the list.*Done\norder snacks/s);
  });

  // These move the clock, so they come last.
  test('reminds there, notifying only whom the author mentioned, until a member stops it', async () => {
    const { owner, colleague, channel, name } = team();
    const receipt = await owner.says(`remind #${name} every day at 10am to post updates @${handle(colleague)} <!here>`);
    expect(receipt.shows).toMatch(new RegExp(`Notifies @${handle(colleague)}$`, 'm'));
    // A digest set from another zone must not move the reminder.
    expect((await colleague.runs('/todo team digest 17:00', channel)).shows).toContain('17:00 (Europe/Berlin)');
    await bot.db.deleteFrom('timers').where('key', 'not like', `%:${channel}%`).execute();

    const reminder = last(await arrivesBy(colleague, '2026-10-19T10:00:00-04:00'));
    expect(reminder).toMatchObject({ channel, pings: [colleague.id] });
    const digest = last(await arrivesBy(owner, '2026-10-19T17:00:00+02:00'));
    expect(digest).toMatchObject({ channel, pings: [] });
    expect(digest.shows).toMatch(/This channel’s plan.*post updates/s);

    const approval = await colleague.clicks(reminder, 'Stop');
    expect(approval).toMatchObject({ channel, thread_ts: reminder.ts });
    await colleague.clicks(approval, 'Delete');
    expect(current(owner, approval).shows).toContain('Deleted');
    expect(await arrivesBy(owner, '2026-10-20T12:00:00-04:00')).toEqual([]);
  });

  test('an offer that nobody answers expires, and both are told', async () => {
    const { owner, colleague } = team();
    await owner.says(`remind @${handle(colleague)} to sign the form`);
    await arrivesBy(colleague, '2026-10-28T12:00:00Z');
    expect(last(colleague.sees({ channel: colleague.dm })).shows).toContain('This offer expired');
    expect(last(owner.sees({ channel: owner.dm })).shows).toContain('did not answer in time: sign the form');
  });
});
