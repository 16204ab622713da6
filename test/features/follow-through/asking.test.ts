import { afterEach, describe, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { erasePerson } from '../../../src/core/data/erase.ts';
import { prune } from '../../../src/core/data/retention.ts';
import { tableRulesOf } from '../../../src/core/features/define-feature.ts';
import { BUILT_IN_FEATURES } from '../../../src/features/index.ts';
import type { Bot, Teammate } from '../../support/bot.ts';
import { refuse } from '../../support/refusals.ts';
import { current, last, listOf, newChannel, useBot } from '../todos/support.ts';
import { accepted, at, hears } from './support.ts';

let bot: Bot;
useBot((started) => {
  bot = started;
});
afterEach(() => bot.slack.clearFaults());

const three = () => [bot.newPerson(), bot.newPerson(), bot.newPerson()] as const;

/** The sandbox makes no token of a user group's handle. */
async function saysRaw(person: Teammate, text: string) {
  return last(await person.answersTo(() => bot.slack.say({ user: person.id, channel: person.dm, text, raw: true })));
}

describe('asking', () => {
  test.each([
    ['NAME please review the plan by friday', 'review the plan'],
    ['NAME can you review the plan by Friday?', 'review the plan'],
    ['review the plan by Friday, assign to NAME', 'review the plan'],
    ['assign review the plan by Friday to NAME', 'review the plan'],
    ['NAME review the plan by Friday', 'review the plan'],
    ['have NAME review the plan by Friday', 'review the plan'],
    ['review the plan Friday assign to NAME', 'review the plan'],
    ['ask NAME for the Q3 numbers by Friday', 'the Q3 numbers'],
    ['NAME could you review the plan by Friday? thanks!', 'review the plan'],
    ['NAME needs to review the plan by Friday', 'review the plan'],
    ['ask NAME if she can review the plan by Friday', 'review the plan'],
    ['add a task for NAME to review the plan by Friday', 'review the plan'],
    ['review the plan by Friday (assign to NAME)', 'review the plan'],
    ['assign the plan review to NAME by Friday', 'the plan review'],
    ['assign the plan review to NAME, high priority, due Friday', 'the plan review'],
    ['add review the plan, assign to NAME, due Friday', 'review the plan'],
    ['assign to NAME review the plan by Friday', 'review the plan'],
    ['周报交给 NAME 负责，周五前', '周报'],
    ['写周报，指派给 NAME，周五前完成', '写周报'],
    ['请 NAME 周五前审阅方案', '审阅方案'],
    ['NAME 周五前提交周报', '提交周报'],
    ['把周报指派给 NAME，周五前', '周报'],
  ])('"%s" is an offer', async (words, title) => {
    const [lead, ann] = three();
    await lead.says(words.replace('NAME', at(ann)));
    expect(last(ann.sees()).shows).toContain(`offers you a to-do:\n${title}\nDue Fri, Oct 23`);
  });

  test.each([
    'ask NAME about the plan tomorrow',
    'remind me to ask NAME to sign tomorrow',
    'remind me tomorrow to assign it to NAME',
    '把报告交给 NAME',
    'ask NAME for the keys tomorrow',
    'NAME release is on Friday',
    'NAME 三天前提交了周报',
    'assign 3 to NAME by Friday',
    'ping NAME about the slides',
  ])('"%s" reaches nobody else', async (words) => {
    const [lead, ann] = three();
    await lead.says(words.replace('NAME', at(ann)));
    expect(ann.sees()).toEqual([]);
  });

  test.each([
    'on Friday remind ANN and BOB to vote',
    'ask both ANN and BOB to vote by Friday',
    'ANN and BOB: submit the vote by Friday',
    '周五提醒 ANN 和 BOB 投票',
  ])('"%s" asks both, and names neither in the title', async (words) => {
    const [lead, ann, bob] = three();
    await lead.says(words.replace('ANN', at(ann)).replace('BOB', at(bob)));
    for (const person of [ann, bob])
      expect(last(person.sees()).shows).toMatch(/to-do:\n(?:vote|submit the vote|投票)\nDue Fri, Oct 23/);
  });

  test.each(['me and NAME', 'NAME and me'])('"remind %s" is an offer and a to-do of one’s own', async (names) => {
    const [lead, ann] = three();
    await lead.says(`remind ${names.replace('NAME', at(ann))} to vote tomorrow`);
    expect(last(ann.sees()).shows).toContain('to-do:\nvote\n');
    expect(await listOf(lead)).toContain('\nvote\n');
  });

  test.each([
    'ask ANN to review the plan and BOB to test the build by Friday',
    'ask ANN to review the plan by Friday and BOB too',
    'remind ANN or BOB to vote',
    'remind ANN and Tom to vote',
  ])('"%s" asks nobody, and says why', async (words) => {
    const [lead, ann, bob] = three();
    const answer = await lead.says(words.replace('ANN', at(ann)).replace('BOB', at(bob)));
    expect(answer.shows).toContain('cannot tell who is to do what');
    expect([...ann.sees(), ...bob.sees()]).toEqual([]);
  });

  test.each([
    ['/todo assign', 'Say which to-do'],
    ['/todo team assign 1 NAME', 'belongs to a channel'],
    ['/todo assigned NAME', 'lists are private'],
    ["/todo show NAME's overdue tasks for today", 'lists are private'],
    ['/todo what did I assign to NAME?', 'lists are private'],
  ])('"%s" in a DM writes nothing', async (command, answer) => {
    const [lead, ann] = three();
    expect((await lead.runs(command.replace('NAME', at(ann)))).shows).toContain(answer);
    expect(ann.sees()).toEqual([]);
  });

  test('words with two readings reach nobody until one is picked', async () => {
    const [lead, ann, bob] = three();
    const question = await lead.says(`ask ${at(ann)} and ${at(bob)} to send the deck to`);
    expect([...ann.sees(), ...bob.sees()]).toEqual([]);
    await lead.clicks(question, 'send the deck (No due date)');
    for (const person of [ann, bob]) expect(last(person.sees()).shows).toContain('to-do:\nsend the deck\n');
  });

  test('an offer that reaches two of three people says so', async () => {
    const [ann, bob, cy] = three();
    const lead = bot.newPerson();
    refuse(bot, 'chat.postMessage', 'user_disabled', { channel: bob.dm });
    const told = await hears(lead, () => lead.says(`remind ${at(ann)}, ${at(bob)} and ${at(cy)} to vote tomorrow`));
    expect(told).toContain(`Offered to ${at(ann)}, ${at(cy)}.`);
    expect(told).toMatch(new RegExp(`reached 2 of 3 people. Not asked: ${at(bob)}.*user_disabled`, 's'));
    expect([ann, bob, cy].map((person) => person.sees().length)).toEqual([1, 0, 1]);
    expect((await lead.runs('/todo assigned')).shows).toContain('(2)');
  });

  test('an offer that Slack refuses is not waited for', async () => {
    const [lead, ann] = three();
    refuse(bot, 'chat.postMessage', 'user_disabled', { channel: ann.dm });
    const told = await hears(lead, () => lead.says(`${at(ann)} please vote by Friday`));
    expect(told).toContain('could not deliver');
    expect(told).not.toContain('Offered');
    expect((await lead.runs('/todo assigned')).shows).toContain('not waiting for anybody');
  });

  test('a user group is asked without its asker, and "undo" takes back what is unanswered', async () => {
    const [lead, ann, bob] = three();
    bot.slack.setGroup('S0SRE', [lead.id, ann.id, bob.id]);
    const receipt = await saysRaw(lead, 'ask <!subteam^S0SRE|@sre> to rotate the keys');
    expect(receipt.shows).toContain(`Offered to ${at(ann)}, ${at(bob)}.`);
    await ann.clicks(last(ann.sees()), 'Accept');
    const undone = (await lead.replies(receipt, 'undo')).shows;
    expect(undone).toContain(`took back your offer to ${at(bob)}: rotate the keys\n${at(ann)} has accepted already`);
    expect((await lead.runs('/todo assigned')).shows).not.toContain(at(bob));
  });

  test('a group of hundreds is refused with the limit, and nobody is looked up', async () => {
    const lead = bot.newPerson();
    const crowd = Array.from({ length: 300 }, (_, index) => `U0CROWD${index}`);
    bot.slack.setGroup('S0ALL', crowd);
    expect((await saysRaw(lead, '<!subteam^S0ALL> please vote')).shows).toContain('300 people, and I can ask 50');
    expect(JSON.stringify(bot.slack.calls.filter(({ method }) => method === 'users.info'))).not.toContain('U0CROWD');
    expect((await saysRaw(lead, '<!subteam^S0NONE> please vote')).shows).toContain('nobody was asked');
  });

  test('"assign to" under a to-do offers it, without its notes', async () => {
    const [lead, ann] = three();
    const receipt = await lead.runs('/todo renew the domain Friday\nmy own note');
    expect((await lead.replies(receipt, `assign to ${at(ann)}`)).shows).toContain('stays on your own list');
    expect(last(ann.sees()).shows).toContain('renew the domain');
    expect(last(ann.sees()).shows).not.toContain('my own note');
  });

  test.each(['assign this to NAME, high priority, due Friday', '把这个交给 NAME，很急，周五前完成'])(
    '"%s" under a to-do changes the offer, and not the asker’s own',
    async (words) => {
      const [lead, ann] = three();
      await lead.replies(
        await lead.runs('/todo renew the domain tomorrow\nmy own note'),
        words.replace('NAME', at(ann)),
      );
      expect(last(ann.sees()).shows).toMatch(/renew the domain\nDue Fri, Oct 23.*High priority/);
      expect(last(ann.sees()).shows).not.toContain('my own note');
      expect(await listOf(lead)).not.toContain('Oct 23');
    },
  );

  test('a hand-over inside a request is part of what is asked', async () => {
    const [lead, ann, bob] = three();
    await lead.says(`${at(ann)} please review the plan, then hand it over to ${at(bob)} by Friday`);
    expect(bob.sees()).toEqual([]);
    expect(last(ann.sees()).shows).toContain('review the plan, then hand it over');
  });

  test('"assign this to" with a date and nothing in sight writes nothing', async () => {
    const [lead, ann] = three();
    expect((await lead.says(`assign this to ${at(ann)}, due Friday`)).shows).toContain('Which to-do?');
    expect(await listOf(lead)).not.toContain('assign');
  });

  test.each([
    ['Offer it to them', 1, false],
    ['Add it to my own list', 0, true],
  ])('work that may be either’s waits for "%s"', async (label, offers, isOwn) => {
    const [lead, ann] = three();
    const question = await lead.says(`give the report to ${at(ann)}, due Friday`);
    expect(ann.sees()).toEqual([]);
    await lead.clicks(question, label);
    expect(ann.sees()).toHaveLength(offers);
    expect((await listOf(lead)).includes('give the report')).toBe(isOwn);
  });

  test.each([
    'give the keys to NAME tomorrow',
    'buy a cake tomorrow and give it to NAME',
    'remind me to triage the bug, then assign it to NAME tomorrow',
    '明天把钥匙交给 NAME',
  ])('"%s" is one’s own', async (words) => {
    const [lead, ann] = three();
    await lead.says(words.replace('NAME', at(ann)));
    expect(await listOf(lead)).toContain(at(ann));
    expect(ann.sees()).toEqual([]);
  });

  test('an offer that was waiting before there were assignments is accepted and followed', async () => {
    const [lead, ann] = three();
    await lead.says(`remind ${at(ann)} to sign the form`);
    await sql`delete from assignments where holder = ${ann.id}`.execute(bot.db);
    await ann.clicks(last(ann.sees()), 'Accept');
    expect(await hears(lead, () => ann.runs('/todo done 1'))).toContain('finished: sign the form');
  });
});

describe('the asker', () => {
  test('hears of state and date, and never of the holder’s words or other to-dos', async () => {
    const { lead, ann } = await accepted(bot, 'send the slides by Friday');
    expect(await listOf(ann)).toContain(`Asked by ${at(lead)}`);
    await ann.runs('/todo see the dentist');
    expect(await hears(lead, () => ann.runs('/todo edit 1 title boring slides'))).toBe('');
    expect(await hears(lead, () => ann.runs('/todo edit 1 to Oct 27'))).toBe(
      `${at(ann)} moved to Tue, Oct 27: send the slides`,
    );
    const viaTool = () => ann.runs('/errand tool todos.complete {"numbers":[1]}');
    expect(await hears(lead, viaTool)).toBe(`${at(ann)} finished: send the slides`);
    expect(await hears(lead, () => ann.runs('/todo undo'))).toContain('reopened: send the slides');

    await lead.runs('/todo buy milk');
    const shown = (await lead.says(`show ${at(ann)}'s to-dos`)).shows;
    expect(shown).toMatch(/lists are private.*send the slides/s);
    expect(shown).not.toMatch(/boring|dentist|milk/);

    const question = await ann.runs('/todo delete 1');
    expect(await hears(lead, () => ann.clicks(question, 'Delete'))).toContain('deleted, without finishing it');
  });

  test.each([
    'is NAME done with the slides?',
    "what's overdue for NAME",
    "who hasn't accepted yet?",
    'NAME 做完了吗？',
  ])('is answered on "%s"', async (words) => {
    const { lead, ann } = await accepted(bot, 'send the slides by Friday');
    expect((await lead.says(words.replace('NAME', at(ann)))).shows).toContain(`send the slides\n${at(ann)}`);
  });

  test('whose DM Slack refuses holds nobody up, and finds the state in the list', async () => {
    const { lead, ann } = await accepted(bot, 'book the room');
    refuse(bot, 'chat.postMessage', 'user_disabled', { channel: lead.dm });
    expect(await hears(lead, () => ann.runs('/todo done 1'))).not.toContain('finished');
    bot.slack.clearFaults();
    expect((await lead.runs('/todo assigned')).shows).toMatch(/book the room.*Done/s);
  });

  test('hears once, though Errand restarts before the notice has gone out', async () => {
    const { lead, ann } = await accepted(bot, 'book the room');
    refuse(bot, 'chat.postMessage', 'internal_error', { channel: lead.dm, times: 1 });
    await bot.slack.command({ user: ann.id, channel: ann.dm, command: '/todo', text: 'done 1' });
    await bot.restart();
    await bot.idle();
    expect(lead.sees().filter(({ shows }) => shows.includes('finished'))).toHaveLength(1);
  });
});

describe('a channel’s to-do', () => {
  test('has an assignee, a digest by person, and says who changed it', async () => {
    const [lead, ann, bob] = three();
    const { id } = newChannel([lead, ann, bob]);
    await lead.runs('/todo team add order snacks tomorrow', id);
    await lead.runs('/todo team add clean the fridge', id);
    const assigned = await lead.runs(`/todo team assign 1 ${at(ann)}`, id);
    expect(assigned.shows).toMatch(new RegExp(`Assigned to ${at(ann)} .*Changed by ${at(lead)}`));
    expect(last(ann.sees({ channel: ann.dm })).shows).toContain(`${at(lead)} assigned you: order snacks`);
    await lead.runs(`/todo team add book the venue Friday, assign to ${at(bob)}`, id);

    const digest = await lead.runs('/todo team digest now', id);
    expect(digest.shows).toMatch(
      new RegExp(`${at(ann)}\norder snacks.*${at(bob)}\nbook the venue.*Not assigned\nclean`, 's'),
    );
    await bob.clicks(digest, 'Done', 0);
    expect(current(lead, digest).shows).toContain(`Changed by ${at(bob)}`);
    expect(last(lead.sees({ channel: lead.dm })).shows).toContain(`${at(bob)} finished: order snacks`);

    await bob.runs('/todo team unassign 3', id);
    expect((await lead.runs('/todo assigned')).shows).toMatch(/venue\n.*No longer assigned to them/);
    const stranger = bot.newPerson();
    expect((await lead.runs(`/todo team assign 2 ${at(stranger)}`, id)).shows).toContain('only to one of its members');
    expect(stranger.sees({ channel: stranger.dm })).toEqual([]);
  });
});

test('a channel’s to-do is not assigned without the date that came with it', async () => {
  const [lead, ann] = three();
  const { id } = newChannel([lead, ann]);
  const receipt = await lead.runs('/todo team add order snacks', id);
  const answer = await lead.replies(receipt, `@errand assign this to ${at(ann)}, due Friday`);
  expect(answer.shows).toContain('Nothing was changed');
  expect(ann.sees({ channel: ann.dm })).toEqual([]);
});

test('a channel’s digest and list find an assignee far down', async () => {
  const [lead, ann] = three();
  const { id } = newChannel([lead, ann]);
  await lead.runs(`/todo team add\n${[...'abcdefgh'].map((letter) => `- paint ${letter.repeat(5)}`).join('\n')}`, id);
  await lead.runs(`/todo team assign 7, 8 ${at(ann)}`, id);
  const hers = new RegExp(`${at(ann)}\npaint [gh].*paint [gh].*Not assigned`, 's');
  expect((await lead.runs('/todo team digest now', id)).shows).toMatch(hers);
  const listed = (await lead.runs(`/todo team list ${at(ann)}`, id)).shows;
  const mine = (await ann.runs('/todo team mine', id)).shows;
  for (const shown of [listed, mine]) expect(shown.match(/paint \w+/g)).toEqual(['paint ggggg', 'paint hhhhh']);
});

test('an erased asker is followed no further', async () => {
  const { lead, ann } = await accepted(bot, 'sing');
  await erasePerson(bot.db, tableRulesOf(BUILT_IN_FEATURES), { person: lead.id, dryRun: false }, bot.clock.now());
  expect((await ann.runs('/todo edit 1 to Dec 1')).shows).toContain('Updated');
  expect(await bot.db.selectFrom('assignments').select('id').where('holder', '=', ann.id).execute()).toEqual([]);
  expect(await bot.db.selectFrom('tasks').select('id').where('person', 'like', 'U0ERASED%').execute()).toEqual([]);
});

test('erasure takes either side’s assignments, and retention those that have ended', async () => {
  const rules = tableRulesOf(BUILT_IN_FEATURES);
  const [erased, ended, open] = [await accepted(bot, 'sing'), await accepted(bot, 'dance'), await accepted(bot, 'act')];
  await ended.ann.runs('/todo done 1');
  await erased.ann.says('out for 3 days');
  const report = await erasePerson(bot.db, rules, { person: erased.ann.id, dryRun: false }, bot.clock.now());
  expect(report.deleted).toMatchObject({ assignments: 1, absences: 1 });
  await prune(bot.db, rules, { taskDays: 7, traceDays: 7 }, new Date(bot.clock.now().getTime() + 30 * 86_400_000));
  const left = await bot.db.selectFrom('assignments').select('holder').execute();
  expect([ended, open].map(({ ann }) => left.some(({ holder }) => holder === ann.id))).toEqual([false, true]);
});
