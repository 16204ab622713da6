import { afterEach, describe, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { type Bot, everything } from '../../support/bot.ts';
import { comesToSee, hurry, refuse } from '../../support/refusals.ts';
import { last, listOf, newChannel, useBot } from '../todos/support.ts';
import { accepted, at, daysPass, hears } from './support.ts';

let bot: Bot;
useBot((started) => {
  bot = started;
});
afterEach(() => bot.slack.clearFaults());

const three = () => [bot.newPerson(), bot.newPerson(), bot.newPerson()] as const;

describe('an offer', () => {
  test.each([
    'ask ANN and Carol to test the alarm by Friday',
    'ask Carol and ANN to test the alarm by Friday',
    'ask ANN or BOB to lock up tonight',
    'tell either ANN or BOB to lock up tonight',
    'ask everyone except BOB to vote by Monday',
    'ask @devs except BOB to vote by Monday',
  ])('"%s" asks nobody, adds nothing, and says why', async (words) => {
    const [lead, ann, bob] = three();
    const answer = await lead.says(words.replace('ANN', at(ann)).replace('BOB', at(bob)));
    expect(answer.shows).toContain('cannot tell who');
    expect([...ann.sees(), ...bob.sees()]).toEqual([]);
    expect(await listOf(lead)).toContain('Nothing on the list');
  });

  test('may name its person last, unless they are what the verb is about', async () => {
    const [lead, ann] = three();
    await lead.says(`please review the plan by Friday with ${at(ann)}`);
    expect(ann.sees()).toEqual([]);
    await lead.says(`please review the budget by Friday ${at(ann)}`);
    expect(last(ann.sees()).shows).toContain('offers you a to-do:\nreview the budget\nDue Fri');
  });

  test('that is cancelled on its way is taken back from those whom it reached', async () => {
    const [lead, hal, ida] = three();
    refuse(bot, 'chat.postMessage', 'internal_error', { channel: ida.dm });
    await bot.slack.say({ user: lead.id, channel: lead.dm, text: `ask ${at(hal)} and ${at(ida)} to count chairs` });
    await comesToSee(hal, 'count chairs');
    const waiting = () => lead.sees().find(({ shows }) => shows.includes('Not delivered yet'));
    await hurry(bot, waiting);
    await bot.slack.click({ user: lead.id, message: await comesToSee(lead, 'Not delivered yet'), label: 'Cancel' });
    await comesToSee(lead, 'I took back your offer');
    expect(buttonLabels(await comesToSee(hal, 'took back this offer'))).toEqual([]);
    bot.slack.clearFaults();
    expect(everything(lead.sees())).toContain('It had reached');
    expect((await lead.runs('/todo assigned')).shows).toContain('not waiting for anybody');
    expect(ida.sees()).toEqual([]);
  });

  test('is taken back by its person’s name', async () => {
    const [lead, dee] = three();
    expect((await lead.says(`cancel my request to ${at(dee)}`)).shows).toContain('no such offer');
    await lead.says(`ask ${at(dee)} to send the slides`);
    await lead.says(`ask ${at(dee)} to book the room`);
    expect(buttonLabels(await lead.says(`cancel my request to ${at(dee)}`))).toHaveLength(2);
    expect((await lead.says(`withdraw my request to ${at(dee)} about the room`)).shows).toMatch(/took back.*the room/);
    expect((await lead.says(`cancel my request to ${at(dee)}`)).shows).toMatch(/took back.*the slides/);
    const taken = await accepted(bot, 'paint the wall');
    expect((await taken.lead.says(`cancel my request to ${at(taken.ann)}`)).shows).toContain('accepted already');
  });

  test('of one’s own to-do leaves its thread about that to-do', async () => {
    const [lead, ida] = three();
    const receipt = await lead.says('write the memo by Monday');
    await lead.replies(receipt, `assign to ${at(ida)}`);
    expect((await lead.replies(receipt, 'undo')).shows).toContain('took back');
    await lead.replies(receipt, `assign to ${at(ida)}`);
    expect((await lead.replies(receipt, 'done')).shows).toMatch(/^Done\nwrite the memo/);
  });
});

describe('a channel’s to-do', () => {
  test.each([
    ['assign 1 me', /reassigned to .*: buy cake/],
    ['unassign 1', /unassigned: buy cake/],
  ])('after "%s", its assignee and assigner are told', async (words, news) => {
    const [ann, bob, cy] = three();
    const { id } = newChannel([ann, bob, cy]);
    await ann.runs(`/todo team add buy cake Monday, assign to ${at(bob)}`, id);
    await cy.runs(`/todo team ${words}`, id);
    for (const person of [ann, bob]) expect(everything(person.sees({ channel: person.dm }))).toMatch(news);
    expect((await ann.runs('/todo assigned')).shows).toMatch(/buy cake.*No longer assigned to them/s);
  });

  test('tells its assigner if Slack refuses the assignee’s DM', async () => {
    const [ann, bob] = three();
    const { id } = newChannel([ann, bob]);
    refuse(bot, 'chat.postMessage', 'channel_not_found', { channel: bob.dm });
    await ann.runs(`/todo team add fix the door, assign to ${at(bob)}`, id);
    expect((await comesToSee(ann, 'has not been told')).shows).toContain('fix the door');
  });

  test('is in its assignee’s digest, and in nobody else’s', async () => {
    const [ann, bob, cy] = three();
    const { id } = newChannel([ann, bob, cy]);
    await ann.runs(`/todo team add order pizza tomorrow, assign to ${at(bob)}`, id);
    expect((await bob.runs('/todo digest now')).shows).toMatch(/Assigned to you in channels \(1\)\n• order pizza.*Due/);
    expect((await cy.runs('/todo digest now')).shows).toContain('Nothing is open');
  });
});

describe('an absence', () => {
  test('says which one it replaces', async () => {
    const person = bot.newPerson();
    expect((await person.says('out Oct 26-28')).shows).not.toContain('replaces');
    expect((await person.says('away Nov 2-6')).shows).toContain('replaces your absence from Mon, Oct 26');
  });

  test('may be a trip, until a day', async () => {
    expect((await bot.newPerson().says('我出差到周五')).shows).toContain('已记下');
    expect((await bot.newPerson().says('周五出差到上海')).shows).not.toMatch(/已记下|什么时候回来/);
  });
});

test('an offer that expires sends its recipient no new message', async () => {
  const [lead, ann] = three();
  await lead.says(`ask ${at(ann)} to sweep`);
  expect(await hears(lead, () => daysPass(bot, 8))).toContain('did not answer in time');
  expect(ann.sees({ channel: ann.dm }).map(({ shows }) => shows)).toEqual([
    expect.stringContaining('This offer expired'),
  ]);
});
