import { beforeEach, describe, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { defineWorkflow } from '../../../src/index.ts';
import { type Bot, everything, MONDAY, type Teammate } from '../../support/bot.ts';
import { ticketServer } from '../../support/tickets.ts';
import { documents, numberOf, presses, REVIEW, versionsOf, writes } from '../drafts/support.ts';
import { arrivesBy, current, handle, last, listOf, newChannel, useBot } from '../todos/support.ts';

let bot: Bot;
let person: Teammate;

const brew = defineWorkflow<{ brew: unknown; serve: unknown }>({
  name: 'brew',
  version: 1,
  title: 'Brew',
  trigger: /^brew tea$/,
  start: 'brew',
  states: {
    brew: { label: 'Brew', run: (task) => ({ next: 'serve', data: {}, at: new Date(task.now.getTime() + 600_000) }) },
    serve: { label: 'Serve', run: () => ({ done: 'Served.' }) },
  },
});

useBot(
  (started) => {
    bot = started;
  },
  { workflows: [documents(), brew], servers: [ticketServer(() => {})] },
);

const FACT = 'Remember that my baseline is DeepFM';
const SCHEDULE = 'every morning at 8 show my overdue to-dos';
const memory = async () => (await person.runs('/errand memory')).shows;
const schedules = async () => (await person.runs('/errand schedules')).shows;

/** Each test begins with a to-do that nothing in it is about. */
async function expectTodoUntouched(): Promise<void> {
  expect(await listOf(person)).toMatch(/water the plants\n#1\n/);
}

beforeEach(async () => {
  bot.setTime(MONDAY);
  person = bot.newPerson();
  await person.says('add water the plants');
});

describe('in a thread, words act on what it is about', () => {
  test.each(['undo', 'Oops, take that back', '撤销'])('"%s" forgets the fact', async (words) => {
    const receipt = await person.says(FACT);
    expect((await person.replies(receipt, words)).shows).toMatch(/Forgot 1 fact|忘/);
    expect(await memory()).not.toContain('·  private');
    expect((await person.replies(receipt, 'undo')).shows).toContain(words === '撤销' ? '无法撤销' : 'I cannot undo');
    await expectTodoUntouched();
  });

  test.each(['forget that', 'delete it', '把它删掉'])('"%s" asks before it forgets', async (words) => {
    const question = await person.replies(await person.says(FACT), words);
    expect(question.shows).toMatch(/^(?:Forget this|.*忘).*\nmy baseline is DeepFM/);
    await expectTodoUntouched();
  });

  test('a fact said again was known before, so undoing it asks', async () => {
    await person.says(FACT);
    expect((await person.replies(await person.says(FACT), 'undo')).shows).toContain('Forget this?');
  });

  test('what a fact cannot do is refused, and makes no to-do', async () => {
    const receipt = await person.says(FACT);
    for (const words of [
      'done',
      'snooze',
      'make it Friday',
      'rename it to X',
      'replace "a" with "b"',
      'delete the draft',
    ]) {
      expect((await person.replies(receipt, words)).shows).toMatch(/^I cannot do that with “Remembered: my baseline/);
    }
    expect((await person.replies(receipt, '发布')).shows).toContain('没有做任何改动');
    expect(await listOf(person)).not.toContain('#2');
  });

  test('a schedule is paused, resumed and removed, and "undo" reverses the last of those', async () => {
    const receipt = await person.says(SCHEDULE);
    await person.replies(receipt, 'pause');
    expect(await schedules()).toMatch(/paused/i);
    await person.replies(receipt, 'undo');
    expect(await schedules()).not.toMatch(/paused/i);
    expect((await person.replies(receipt, 'cancel just this one')).shows).toContain('I cannot do that');
    expect((await person.replies(receipt, 'skip tomorrow')).shows).toContain('I cannot do that');
    await person.replies(receipt, '删除这个定时任务');
    expect(await listOf(person)).toContain('water the plants');
    expect(await schedules()).not.toContain('#1');

    await person.replies(await person.says(SCHEDULE), 'undo');
    expect(await schedules()).toContain('You have no schedules');
  });

  test('"stop" under a schedule’s run pauses the schedule', async () => {
    await person.says('every day at 8:30 show my to-dos');
    await person.replies(last(await arrivesBy(person, '2026-10-19T12:30:05Z')), 'stop');
    expect(await schedules()).toMatch(/paused/i);
  });

  test('a number under a list of schedules is a schedule’s', async () => {
    await person.says(SCHEDULE);
    await person.replies(await person.runs('/errand schedules'), 'pause 1');
    expect(await schedules()).toMatch(/paused/i);
    await expectTodoUntouched();
  });

  test('an offer is taken back, unless it has been accepted', async () => {
    const colleague = bot.newPerson();
    const offer = () => person.says(`Remind @${handle(colleague)} to review the deck`);
    const receipt = await offer();
    const asked = last(colleague.sees());
    expect((await person.replies(receipt, 'undo')).shows).toContain('I took back your offer');
    expect(current(colleague, asked).shows).toContain('took back this offer: review the deck');
    expect(buttonLabels(current(colleague, asked))).toEqual([]);

    const second = await offer();
    await colleague.clicks(last(colleague.sees()), 'Accept');
    await bot.idle();
    expect((await person.replies(second, 'cancel')).shows).toContain('has accepted already');
    expect(await listOf(colleague)).toContain('review the deck');
    await expectTodoUntouched();
  });

  test('a tool call cannot be undone, and its template can', async () => {
    const call = await person.runs('/errand tool tickets.open {"title": "down"}');
    expect((await person.replies(call, 'undo')).shows).toContain('I cannot undo');
    await person.replies(call, 'save this as a template called Outage');
    expect((await person.replies(call, 'undo')).shows).toMatch(/Deleted.*Outage/);
    await expectTodoUntouched();
  });

  test('"cancel" stops a task that waits for a time', async () => {
    expect((await person.replies(await person.says('brew tea'), 'cancel')).shows).toContain('Brew: cancelled');
  });

  test('in a draft’s thread, "undo" follows what was done last', async () => {
    const preview = await person.says('document');
    expect(await writes(person, preview, 'delete it')).toContain('I cannot do that with “Draft');
    await writes(person, preview, 'replace "slower" with "slow"');
    await person.replies(preview, 'remind me to fix the chart tomorrow');
    expect(await writes(person, preview, 'undo')).toMatch(/^Undone\nfix the chart/);
    expect(await versionsOf(bot, numberOf(preview))).toHaveLength(2);

    await writes(person, preview, 'replace "slow" with "fast"');
    await writes(person, preview, 'undo');
    expect((await versionsOf(bot, numberOf(preview))).at(-1)).toContain('Training is slow.');
    await presses(bot, person, 'Publish');
    expect(await writes(person, preview, 'undo')).toMatch(/^Withdraw /);
    await expectTodoUntouched();
  });

  test('a list changed nothing, so "undo" there asks', async () => {
    const question = await person.replies(await person.says('list'), 'undo');
    await expectTodoUntouched();
    expect((await person.clicks(question, 'Last to-do change: water the plants')).shows).toContain('Undone');
  });

  test('"replace" under a to-do changes its title', async () => {
    const receipt = await person.says('add buy milk');
    expect((await person.replies(receipt, 'replace milk with bread')).shows).toContain('buy bread');
    expect((await person.replies(receipt, '把“茶”改成“咖啡”')).shows).toContain('里没有“茶”');
  });

  test('in a channel it needs no mention, and what the thing cannot do is taken for talk', async () => {
    const channel = newChannel([person]).id;
    const receipt = await person.says('@errand remember for this channel that we ship on Tuesdays', { channel });
    const talk = { user: person.id, channel, threadTs: receipt.thread_ts, text: 'done' };
    expect(await person.answersTo(() => bot.slack.say(talk))).toEqual([]);
    expect((await person.replies(receipt, 'undo')).shows).toContain('Forgot 1 fact');
    await expectTodoUntouched();
  });
});

describe('outside a thread, where two things could be meant, Errand asks', () => {
  test.each(['undo', '/errand undo'])('"%s" after a fact', async (words) => {
    await person.says(FACT);
    const question = await (words.startsWith('/') ? person.runs(words) : person.says(words));
    const fact = 'Remembered: my baseline is DeepFM';
    expect(buttonLabels(question)).toEqual([fact, 'Last to-do change: water the plants']);
    expect((await person.clicks(question, fact)).shows).toContain('Forgot 1 fact');
    await expectTodoUntouched();
  });

  test('"undo" goes back through to-dos, and asks on reaching anything else', async () => {
    await person.runs('/errand tool tickets.open {"title": "down"}');
    await person.says('add buy milk');
    expect((await person.says('undo')).shows).toMatch(/^Undone\nbuy milk/);
    expect((await person.says('撤销')).shows).toMatch(/^无法撤销.*你指的是这个吗/s);
    await expectTodoUntouched();
  });

  test('"yes" takes the only option, and "cancel" turns the question down', async () => {
    await person.says(SCHEDULE);
    await person.says('undo');
    expect((await person.says('yes')).shows).toContain('Press one of the buttons');
    expect((await person.says('cancel')).shows).toBe('Nothing was changed.');
    expect(await schedules()).toContain('#1');

    await person.runs('/errand tool tickets.open {"title": "down"}');
    expect((await person.replies(await person.says('undo'), 'yes')).shows).toMatch(/^Undone\nwater the plants/);
  });

  test('"cancel" after other business does not remove a schedule unasked', async () => {
    person = bot.newPerson();
    await person.says(SCHEDULE);
    await person.runs('/errand status');
    expect(buttonLabels(await person.says('cancel'))).toEqual(['Schedule #1: show my overdue to-dos']);
  });

  test('"forget that" means the fact just stated', async () => {
    await person.says(FACT);
    expect((await person.says('forget that')).shows).toContain('Forget this?');
  });

  test('with one thing in sight, it does not', async () => {
    person = bot.newPerson();
    await person.says(SCHEDULE);
    await person.says('undo');
    expect(await schedules()).toContain('You have no schedules');
  });

  test('"pause 1" after a schedule #1', async () => {
    await person.says(SCHEDULE);
    expect(buttonLabels(await person.says('pause 1'))).toEqual(['Schedule #1: show my overdue to-dos', 'To-do: #1']);
  });

  test('quoted words may be a draft’s or a to-do’s', async () => {
    await person.says('add Run it again to my list');
    const draft = numberOf(await person.says('document'));
    const question = await person.says('delete "Run it again"');
    expect(await versionsOf(bot, draft)).toEqual([REVIEW]);
    expect((await person.clicks(question, 'To-do: Run it again')).shows).toContain('Delete this to-do?');
    expect((await person.says('delete "water the plants"')).shows).toContain('Delete this to-do?');
  });

  test('a channel’s draft is changed from the DM only by its button', async () => {
    const draft = numberOf(await person.says('@errand document', { channel: newChannel([person]).id }));
    const question = await person.says('replace "slower" with "faster"');
    expect(await versionsOf(bot, draft)).toEqual([REVIEW]);
    const changed = await person.answersTo(() => person.clicks(question, buttonLabels(question)[0] ?? ''));
    expect(everything(changed)).toContain('Training is faster');
  });

  test('a draft just shown in the DM needs no question', async () => {
    const draft = numberOf(await person.says('document'));
    await person.says('replace "slower" with "faster"');
    expect((await versionsOf(bot, draft)).at(-1)).toContain('Training is faster');
  });
});

test('"undo" straight after a refused request asks before it goes further back', async () => {
  await person.says('Remember that my password is hunter2!x');
  expect(buttonLabels(await person.says('undo'))).not.toEqual([]);
  await expectTodoUntouched();
});

test('"make it Friday" under a message that is about no to-do adds none', async () => {
  await person.replies(await person.says('what do you remember about me?'), 'make it Friday');
  expect(await listOf(person)).not.toContain('make it');
  await expectTodoUntouched();
});
