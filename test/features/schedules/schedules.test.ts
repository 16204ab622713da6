import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { changeOwner } from '../../../src/features/schedules/store.ts';
import { defineWorkflow } from '../../../src/index.ts';
import { type Bot, MONDAY, type Teammate } from '../../support/bot.ts';
import { type TicketCall, ticketServer } from '../../support/tickets.ts';
import { arrivesBy, last, listOf, newChannel, useBot } from '../todos/support.ts';

let bot: Bot;
let builds: 'green' | 'red' | 'unreachable';
const calls: TicketCall[] = [];

const checkBuilds = defineWorkflow<{ check: { text: string } }>({
  name: 'builds',
  version: 1,
  title: 'Builds',
  audience: 'origin',
  trigger: /^(?:look at today's builds|write the build notes|看一下今天的构建)(?: only if .*)?$/,
  start: 'check',
  states: {
    check: {
      label: 'Check',
      run(_task, { text }) {
        if (builds === 'unreachable') throw new Error('the build server is down');
        return { done: builds === 'green' && text.includes('only if') ? null : `The builds are ${builds}.` };
      },
    },
  },
});

useBot(
  (started) => {
    bot = started;
  },
  { workflows: [checkBuilds], servers: [ticketServer((call) => calls.push(call))] },
);
beforeEach(() => {
  builds = 'green';
  bot.setTime(MONDAY);
});
afterEach(() => bot.db.updateTable('timers').set({ state: 'cancelled' }).where('state', '=', 'pending').execute());

/** 09:00 in New York, until the clocks change in November. */
const nine = (day: number) => `2026-10-${day}T13:00:00Z`;
const shownBy = async (person: Teammate, time: string) => (await arrivesBy(person, time)).map(({ shows }) => shows);
const runsOf = async (person: Teammate) => (await person.runs('/errand schedule runs 1')).shows.split('\n• ').slice(1);
const firstLines = (texts: string[]) => texts.map((text) => text.split('\n')[0]);

describe('what is a schedule', () => {
  test.each([
    ["every weekday at 9 look at today's builds", /look at today's builds\n#1 .*every weekday at 09:00 \(America/],
    ["look at today's builds every Friday at 5pm", /every Friday at 17:00.*next Fri, Oct 23 17:00/],
    ["every Tuesday look at today's builds", /next Tue, Oct 20 09:00/],
    ["tomorrow at 9 look at today's builds", /once, Tue, Oct 20 09:00/],
    ['every morning at 8 show my overdue to-dos', /show my overdue to-dos\n.*next Tue, Oct 20 08:00/],
    ['every day at 7 show my to-dos due Friday', /show my to-dos due Friday\n.*every day at 07:00/],
    ["schedule look at today's builds in 2 hours", /once, Mon, Oct 19 10:00/],
    ['/errand schedule every Monday at 10 summarise the docs folder', /each run needs a model/],
    ['每个工作日早上9点看一下今天的构建', /已创建定时任务\n看一下今天的构建\n.*每个工作日 09:00/],
    ['schedule report every day at 9', /Scheduled\nreport\n/],
    ['send me the weekly report every Friday at 4pm', /Scheduled\n.*weekly report\n/],
    ['定时任务 每天9点看一下今天的构建', /已创建定时任务\n看一下今天的构建/],
    ['每天早上7点显示我的逾期待办', /已创建定时任务\n显示我的逾期待办/],
  ])('"%s" is one', async (text, receipt) => {
    const person = bot.newPerson();
    expect((await (text.startsWith('/') ? person.runs(text) : person.says(text))).shows).toMatch(receipt);
    expect((await person.runs('/errand schedules')).shows).toMatch(/^1 (?:schedule|个定时任务)/);
  });

  test.each([
    "every Monday remind me to look at today's builds",
    'water the plants every Monday',
    'write the build notes every Friday',
    'write the build notes tomorrow at 3pm',
    'schedule a meeting with the auditors tomorrow at 3pm',
    '每周五下午5点写周报',
    '每周五下午5点发周报',
    'send the weekly report every Friday',
    'schedule status meeting every Monday',
    'schedule cost review next Tuesday',
    'schedule report review tomorrow at 9',
  ])('"%s" stays a to-do', async (text) => {
    const person = bot.newPerson();
    await person.says(text);
    expect(await listOf(person)).toContain('#1');
    expect(await bot.db.selectFrom('schedules').select('id').where('person', '=', person.id).execute()).toEqual([]);
  });

  test('one that was meant as a to-do becomes one with a click', async () => {
    const person = bot.newPerson();
    await person.clicks(await person.says("every Friday look at today's builds"), 'Make it a to-do instead');
    expect(await listOf(person)).toMatch(/look at today's builds.*every Friday/s);
    expect((await person.says('list my schedules')).shows).toContain('no schedules');
  });

  test.each([
    ['', /Say when and what/],
    ['every day at 9', /Say when and what/],
    ['every day at 25 tasks', /Say when and what/],
    ['every 5 minutes tasks', /cannot keep the repeat/],
    ['October 1 2026 at 9 tasks', /in the past/],
    ['every day at 9 in #nowhere tasks', /do not know who or where #nowhere/],
    ['every day at 9 schedules', /cannot work on schedules/],
    ['every day at 9 run template absent', /name one of your templates/],
    [`every day at 9 ${'x'.repeat(4000)}`, /4000 characters at most/],
    ['pause 7', /no such schedule/],
  ])('a bad request is refused with its cause (%#)', async (text, cause) => {
    expect((await bot.newPerson().runs(`/errand schedule ${text}`)).shows).toMatch(cause);
  });
});

describe('running', () => {
  test("yesterday's run failed, today's still runs, and both are on record", async () => {
    const person = bot.newPerson();
    await person.says("every weekday at 9 look at today's builds");
    expect((await person.says("every weekday at 9 look at today's builds")).shows).toContain('already scheduled');
    builds = 'unreachable';
    expect(await shownBy(person, nine(19))).toEqual([expect.stringContaining('the build server is down')]);
    builds = 'green';
    expect(await shownBy(person, nine(20))).toEqual([expect.stringMatching(/are green.*Schedule #1/s)]);
    expect(await runsOf(person)).toEqual([
      expect.stringMatching(/^Tue, Oct 20 09:00 done/i),
      expect.stringMatching(/^Mon, Oct 19 09:00 failed \(the build server is down\)/i),
    ]);
  });

  test('after days away only the latest run is made, and says that it is late', async () => {
    const person = bot.newPerson();
    await person.says("every day at 9 look at today's builds");
    expect(await shownBy(person, '2026-10-21T18:00:00Z')).toEqual([expect.stringContaining('due Wed, Oct 21 09:00')]);
    expect(await runsOf(person)).toEqual([
      expect.stringMatching(/Oct 21.*\(late\)/),
      expect.stringMatching(/Oct 20.*skipped/),
      expect.stringMatching(/Oct 19.*skipped/),
    ]);
  });

  test('a single run happens once, and a counted repeat as often as was said', async () => {
    const person = bot.newPerson();
    await person.runs("/errand schedule today at 9am look at today's builds");
    await person.runs("/errand schedule every day at 8 2 times look at today's builds");
    const counts = [];
    for (const day of [19, 20, 21, 22]) counts.push((await shownBy(person, nine(day))).length);
    expect(counts).toEqual([1, 1, 1, 0]);
    expect((await person.runs('/errand schedule resume 1')).shows).toContain('no run left');
  });

  test('buttons pause, resume and delete it', async () => {
    const person = bot.newPerson();
    await person.says("every day at 9 look at today's builds");
    const paused = await person.clicks(await person.runs('/errand schedules'), 'Pause');
    expect(await shownBy(person, nine(20))).toEqual([]);
    const resumed = await person.clicks(paused, 'Resume');
    expect(resumed.shows).toContain('next Wed, Oct 21 09:00');
    expect(await shownBy(person, nine(21))).toHaveLength(1);
    expect((await bot.newPerson().says('delete schedule 1')).shows).toContain('no such schedule');
    expect((await person.clicks(resumed, 'Delete')).shows).toMatch(/no schedules.*Removed/s);
    expect(await shownBy(person, nine(22))).toEqual([]);
  });

  test('each run of a risky call asks, with its arguments letter for letter', async () => {
    const person = bot.newPerson();
    const title = 'a <b> & c, every Monday in #general';
    await person.runs(`/errand schedule every day at 9 tool tickets.close ${JSON.stringify({ title })}`);
    await person.clicks(last(await arrivesBy(person, nine(19))), 'Approve');
    await person.clicks(last(await arrivesBy(person, nine(20))), 'Reject');
    expect(calls.map(({ args }) => args.title)).toEqual([title]);
  });

  test('it keeps its hour when the clocks change, and follows its owner to another zone', async () => {
    const person = bot.newPerson({ tz: 'Europe/Berlin' });
    bot.setTime('2026-10-23T06:00:00Z');
    await person.says("every weekday at 9 look at today's builds");
    expect(await shownBy(person, '2026-10-23T07:00:00Z')).toHaveLength(1);
    expect(await shownBy(person, '2026-10-26T07:59:00Z')).toHaveLength(0);
    expect(await shownBy(person, '2026-10-26T08:00:00Z')).toHaveLength(1);

    await person.answersTo(() => bot.slack.updatePerson(person.id, { tz: 'America/New_York' }));
    expect(await shownBy(person, '2026-10-27T12:59:00Z')).toHaveLength(0);
    expect(await shownBy(person, nine(27))).toHaveLength(1);
  });

  test('02:30 runs once on the night that skips it, and at 02:30 again after that', async () => {
    const person = bot.newPerson();
    bot.setTime('2027-03-13T17:00:00Z');
    await person.says("every day at 2:30am look at today's builds");
    expect(await shownBy(person, '2027-03-14T07:30:00Z')).toHaveLength(1);
    expect((await person.runs('/errand schedules')).shows).toContain('next Mon, Mar 15 02:30');
  });

  test('given to another person, it runs as theirs and on their clock', async () => {
    const [leaver, heir] = [bot.newPerson(), bot.newPerson({ tz: 'America/Chicago' })];
    await leaver.says("every day at 9 look at today's builds");
    const row = await bot.db.selectFrom('schedules').selectAll().where('person', '=', leaver.id).executeTakeFirst();
    await changeOwner(bot.db, row.id, { workspace: row.workspace, id: heir.id, zone: 'America/Chicago' });
    expect(await shownBy(leaver, nine(19))).toEqual([]);
    expect(firstLines(await shownBy(heir, '2026-10-19T14:00:00Z'))).toEqual(['The builds are green.']);
    expect((await leaver.runs('/errand schedules')).shows).toContain('no schedules');
  });
});

describe('in a channel', () => {
  test('it posts there, always or only on a finding', async () => {
    const [owner, colleague] = [bot.newPerson(), bot.newPerson()];
    const room = newChannel([owner, colleague]);
    await owner.says(`every day at 9 look at today's builds in #${room.name}, only if something is wrong`);
    expect(await shownBy(colleague, nine(19))).toEqual([]);
    builds = 'red';
    expect(await arrivesBy(colleague, nine(20))).toMatchObject([
      { channel: room.id, shows: expect.stringContaining('The builds are red.') },
    ]);
    expect((await runsOf(owner))[1]).toContain('nothing to report');
  });

  test('a private answer goes to the DM, and the channel sees nothing', async () => {
    const [owner, colleague] = [bot.newPerson(), bot.newPerson()];
    const room = newChannel([owner, colleague]);
    await owner.runs('/todo digest off');
    await owner.runs('/todo see the dentist');
    await owner.runs('/errand schedule every day at 9 show my to-dos', room.id);
    await owner.runs('/errand schedule every day at 9 /todo list', room.id);
    const dentist = { channel: owner.dm, shows: expect.stringContaining('see the dentist') };
    expect(await arrivesBy(owner, nine(19))).toMatchObject([dentist, dentist]);
    expect(colleague.sees({ channel: room.id })).toEqual([]);
  });

  test('both the person and Errand must be in it, and leaving pauses the schedule', async () => {
    const [owner, colleague] = [bot.newPerson(), bot.newPerson()];
    const ask = async ({ name }: { name: string }) =>
      (await owner.says(`every day at 9 in #${name} look at today's builds`)).shows;
    expect(await ask(newChannel([colleague]))).toContain('You are not in');
    expect(await ask(newChannel([owner], false))).toContain('Invite me');
    const room = newChannel([owner, colleague]);
    await ask(room);
    bot.slack.addChannel({ ...room, members: [colleague.id], botIsMember: true });
    expect(await shownBy(colleague, nine(19))).toEqual([expect.stringContaining('did not run and is now paused')]);
    expect(await shownBy(colleague, nine(20))).toEqual([]);
  });
});
