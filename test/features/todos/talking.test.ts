import { describe, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import type { Bot } from '../../support/bot.ts';
import { current, last, listOf, rewrites, useBot } from './support.ts';

let bot: Bot;
useBot(
  (started) => {
    bot = started;
  },
  { settings: { calendar: 'test/fixtures/calendars/holidays.yaml' }, now: '2026-09-21T12:00:00Z' },
);

// It is Monday, September 21, 08:00 in New York.

describe('bad input', () => {
  test.each([
    ['/todo add', /has no title.*Say what it is/],
    ['/todo pay rent Feb 30', /“Feb 30” is not a date or time that exists.*Give another/],
    ['/todo pay rent yesterday', /Sun, Sep 20 is in the past.*Give a time/],
    ['/todo done 99', /no to-do #99.*\/todo list/],
    ['/todo delete unicorn', /No open to-do matches “unicorn”.*\/todo list/],
    ['/todo snooze', /Which to-do\?/],
    ['/todo digest 25:00', /“25:00” is not a time of day.*08:30/],
    ['/todo archive', /^There are no finished to-dos to archive\.$/],
    ['/errand frobnicate', /no command “frobnicate”.*\/errand help/],
    ['/errand remind me about this', /in the thread of the message/],
    ['/errand remind @nobody to sign tomorrow', /do not know who or where @nobody is/],
  ])('%s names the cause and stores nothing', async (line, answer) => {
    const person = bot.newPerson();
    expect((await person.runs(line)).shows).toMatch(answer);
    expect(await listOf(person)).toContain('Nothing on the list');
  });

  test('too long a message, and too many, are refused', async () => {
    const person = bot.newPerson();
    const refusal = await person.says('x'.repeat(40_001));
    expect(refusal.shows).toContain('over the limit of 40,000 characters');
    const thanks = { user: person.id, channel: person.dm, threadTs: refusal.thread_ts, text: 'thanks' };
    await Promise.all(Array.from({ length: 60 }, () => bot.slack.say(thanks)));
    await bot.idle();
    expect((await person.runs('/todo buy milk')).shows).toContain('over the limit of 60 requests a minute');
  });

  test('talk is not a to-do until its button is pressed', async () => {
    const person = bot.newPerson();
    const puzzled = await person.says('the blue folder');
    expect(puzzled.shows).toContain('nothing was changed');
    expect((await person.clicks(puzzled, 'Add as a to-do')).shows).toMatch(/Added\nthe blue folder\n#1/);
  });
});

describe('questions', () => {
  test.each(['button', '2', '#2', 'expense'])('a name that fits two is settled by "%s"', async (answer) => {
    const person = bot.newPerson();
    await person.says('- weekly report\n- expense report');
    const question = await person.runs('/todo done report');
    expect(buttonLabels(question)).toEqual(['#1 weekly report', '#2 expense report', 'Cancel']);
    await (answer === 'button' ? person.clicks(question, '#2 expense report') : person.replies(question, answer));
    expect(current(person, question).shows).toMatch(/^Done\nexpense report/);
  });

  test.each([
    ['Wed, Sep 23 15:00', 'Wed, Sep 23 15:00'],
    ['Friday', 'Fri, Sep 25 15:00'],
    ['make it Thursday 9am', 'Thu, Sep 24 09:00'],
  ])('a date with two readings is settled by typing "%s"', async (answer, due) => {
    const person = bot.newPerson();
    const question = await person.says('remind me to call the bank Tuesday Sep 23 at 3pm');
    expect(buttonLabels(question)).toEqual(['Tue, Sep 22 15:00', 'Wed, Sep 23 15:00', 'Cancel']);
    expect((await person.replies(question, answer)).shows).toContain(`Due ${due}`);
  });

  test('neither another request nor half an answer is taken for the answer', async () => {
    const person = bot.newPerson();
    const question = await person.says('remind me to call the bank tomorrow or Friday');
    expect((await person.replies(question, '3pm')).shows).toContain('still waiting');
    expect((await person.replies(question, 'remind me to buy milk Thursday')).shows).toMatch(/Added\nbuy milk/);
    expect((await person.clicks(question, 'Fri, Sep 25')).shows).toMatch(/call the bank\n#2 .*Due Fri, Sep 25/);
  });

  test('in a DM the answer need not be in the thread', async () => {
    const person = bot.newPerson();
    await person.runs('/todo call the bank tomorrow or Friday');
    expect((await person.says('Friday')).shows).toMatch(/call the bank\n#1 .*Due Fri, Sep 25/);
  });

  test('a deletion shows the to-do as it is, and only its button decides it', async () => {
    const person = bot.newPerson();
    await person.runs('/todo renew passport Friday !high');
    const approval = await person.runs('/todo delete passport');
    expect(approval.shows).toContain('High priority');
    expect((await person.says('ok')).shows).toContain('Press one of the buttons');
    expect((await person.replies(approval, 'yes')).shows).toContain('Press one of the buttons');
    expect(await listOf(person)).toContain('renew passport');
  });
});

describe('following up', () => {
  test('replies in either language change the to-do of the thread', async () => {
    const person = bot.newPerson();
    const receipt = await person.says('remind me to water the plants tomorrow 9am');
    await person.runs('/todo something else');
    expect((await person.replies(receipt, 'make it Friday')).shows).toContain('Due Fri, Sep 25 09:00');
    expect((await person.replies(receipt, '改到下午三点')).shows).toContain('截止 9月25日 周五 15:00');
    expect((await person.replies(receipt, 'done')).shows).toMatch(/^已完成\nwater the plants/);
    expect((await person.replies(receipt, '撤销')).shows).toMatch(/^已撤销\nwater the plants\n#1 .*截止/);
  });

  test('outside a thread, "it" is the one to-do just spoken of, and otherwise a question', async () => {
    const person = bot.newPerson();
    expect((await person.says('make it Friday')).shows).toContain('Which to-do?');
    await person.runs('/todo send the invoice tomorrow 10am');
    expect((await person.says('make it Friday')).shows).toMatch(/Updated\nsend the invoice\n#1 .*Fri, Sep 25 10:00/);
    expect((await person.says('tomorrow 4pm')).shows).not.toContain('Updated');
    await person.says('- buy milk\n- fix the bike');
    expect((await person.says('done')).shows).toContain('Which to-do?');
  });

  test('editing the first message corrects the to-do, and keeps other changes', async () => {
    const person = bot.newPerson();
    const receipt = await person.says('remind me to send the invoice tomorrow 10am');
    await person.replies(receipt, 'high priority');
    const corrected = last(await rewrites(person, receipt, 'remind me to send the offer tomorrow 11am'));
    expect(corrected.shows).toMatch(/send the offer\n#1 .*Tue, Sep 22 11:00.*High priority/);
    expect(await listOf(person)).toContain('1–1 of 1');
  });

  test('editing a refused message reads it afresh', async () => {
    const person = bot.newPerson();
    const refusal = await person.says('remind me to pay rent Feb 30');
    expect(last(await rewrites(person, refusal, 'remind me to pay rent Sep 30')).shows).toMatch(/Added\npay rent/);
  });
});

describe('many at once', () => {
  test('a pasted list becomes to-dos, which tags and days pick out', async () => {
    const person = bot.newPerson();
    const pasted = await person.says('- buy milk #home\n- call the bank tomorrow 3pm #work\n- file taxes Friday #work');
    expect(pasted.shows).toContain('Added: 3 to-dos');
    const tagged = await listOf(person, '#work');
    expect(tagged).toMatch(/1–2 of 2\n#work\ncall the bank.*file taxes/s);
    expect((await person.says('what is due tomorrow?')).shows).toMatch(/1–1 of 1\nDue Tue, Sep 22\ncall the bank/);
    expect((await person.says('what’s overdue?')).shows).toBe('Nothing is overdue.');
    const moved = await person.says('move everything tagged #work to Thursday');
    expect(moved.shows).toMatch(/Updated: 2 to-dos.*Thu, Sep 24 15:00.*file taxes\n#3 {2}· {2}Due Thu, Sep 24 /s);
  });

  test('the plan orders the day and points out a clash', async () => {
    const person = bot.newPerson();
    await person.says(
      '- tidy up today\n- dentist today 3:15pm\n- standup today 10am\n- call Mum today 3pm\n- gym Friday',
    );
    const { shows } = await person.says('plan my day');
    expect(shows).toContain('Clash: “call Mum” (15:00) and “dentist” (15:15)');
    expect(shows).toMatch(/\nstandup\n.*\ncall Mum\n.*\ndentist\n.*By the end of the day\ntidy up/s);
    expect(shows).not.toContain('gym');
  });

  test('finished to-dos are archived', async () => {
    const person = bot.newPerson();
    await person.says('- buy milk\n- fix the bike');
    await person.runs('/todo done milk');
    expect((await person.runs('/todo archive')).shows).toMatch(/Archived 1 to-do\nbuy milk/);
    expect(await listOf(person, 'archived')).toMatch(/1–1 of 1\nbuy milk/);
  });
});

describe('Undo', () => {
  test.each([
    '/todo buy milk',
    '/todo done 1',
    '/todo edit 1 Friday 2pm',
    '/todo snooze 1 2h',
    '/todo skip 2',
    '/todo pause 2',
    '/todo done 2',
    '/todo delete 1',
  ])('reverses "%s", once', async (line) => {
    const person = bot.newPerson();
    await person.says('- send the invoice tomorrow 10am\n- stretch every day at 3pm');
    const before = await listOf(person);
    const answer = await person.runs(line);
    const receipt = line.includes('delete') ? await person.clicks(answer, 'Delete') : answer;
    expect((await person.clicks(receipt, 'Undo')).shows).toContain('Undone');
    expect((await person.clicks(receipt, 'Undo')).shows).toContain('already been dealt with');
    expect(await listOf(person)).toBe(before);
  });

  test('typed again, goes one change further back', async () => {
    const person = bot.newPerson();
    await person.says('buy milk');
    await person.says('fix the bike');
    expect((await person.says('undo')).shows).toMatch(/^Undone\nfix the bike/);
    expect((await person.says('undo')).shows).toMatch(/^Undone\nbuy milk/);
  });

  test('does not erase a later change, and says so once', async () => {
    const person = bot.newPerson();
    const receipt = await person.runs('/todo send the invoice tomorrow');
    await person.runs('/todo edit 1 Friday');
    const { shows } = await person.clicks(await person.clicks(receipt, 'Undo'), 'Undo');
    expect(shows.match(/has been changed since/g)).toHaveLength(1);
    expect(await listOf(person)).toContain('Fri, Sep 25');
  });
});

describe('hooks', () => {
  test('a near-duplicate asks first, and another number does not', async () => {
    const person = bot.newPerson();
    await person.runs('/todo review PR 1130');
    expect((await person.runs('/todo review PR 1131')).shows).toContain('Added');
    const question = await person.runs('/todo Review the PR 1130');
    expect(question.shows).toMatch(/Add “Review the PR 1130”\? .*\nreview PR 1130\n#1/);
    expect((await person.clicks(question, 'Cancel')).shows).toContain('Nothing was changed');
    expect((await person.replies(await person.runs('/todo review PR 1130'), 'yes')).shows).toMatch(/Added\n.*\n#3/);
  });

  test('a day off gets a note, and a 调休 working day none', async () => {
    const person = bot.newPerson({ tz: 'Asia/Shanghai', locale: 'zh-CN' });
    expect((await person.runs('/todo 10月2日交报告')).shows).toContain('10月2日 周五 是节假日（国庆节）');
    expect((await person.runs('/todo edit 1 10月11日')).shows).toContain('10月11日 周日 是周末');
    expect((await person.runs('/todo edit 1 10月10日')).shows).toMatch(/^已更新(?!.*注意)/s);
  });
});
