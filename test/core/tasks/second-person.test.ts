import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { defineWorkflow, NotApproved } from '../../../src/index.ts';
import { type Bot, GENERAL, startBot, type Teammate, until } from '../../support/bot.ts';
import { type TicketCall, ticketServer } from '../../support/tickets.ts';

const [LEAD, OPERATOR] = ['U0LEAD', 'U0OPERATOR'];
let bot: Bot;
let person: Teammate;
let calls: TicketCall[];
let afterCall: (call: TicketCall) => unknown;
let first: (task) => unknown;
let second: (task) => unknown;

const job = defineWorkflow({
  name: 'job',
  version: 1,
  title: 'The job',
  audience: 'origin',
  trigger: /^do the job$/,
  start: 'first',
  states: {
    first: { label: 'First', run: async (task) => ({ next: 'second', data: (await first(task)) ?? null }) },
    second: { label: 'Second', run: async (task) => ({ done: (await second(task)) ?? 'Finished' }) },
  },
});
const takeBack = defineWorkflow({
  name: 'take-back',
  version: 1,
  title: 'Take back',
  trigger: /^take back (?<id>\S+)$/,
  start: 'only',
  states: {
    only: {
      label: 'Only',
      run(task, { id }) {
        task.withdraw(id);
        return { done: 'Taken back' };
      },
    },
  },
});

const calling =
  (tool: string, title: string, options = {}) =>
  async (task) => {
    await task.call(tool, { title }, options);
  };
const view = { summary: 'The plan', parts: [{ kind: 'text', text: 'The plan' }] };
const withButton = (who: Teammate, label: string) =>
  who.sees().findLast((message) => buttonLabels(message).includes(label));
const titles = () => calls.map(({ args }) => args.title);

beforeAll(async () => {
  const serve = (name: string) => ({
    ...ticketServer((call) => {
      calls.push(call);
      return afterCall(call);
    }),
    name,
  });
  bot = await startBot({
    workflows: [job, takeBack],
    servers: ['tickets', 'guarded', 'paired', 'locked', 'narrow'].map(serve),
    config: {
      tools: {
        'guarded.*': { approvers: [LEAD, OPERATOR], expiryMinutes: 60 },
        'paired.close': { approvers: [LEAD, OPERATOR], secondPerson: true },
        'locked.open': { lock: 'ticket:{title}' },
        'narrow.find': { allowed_agents: ['research*'] },
        'narrow.open': { publishes: true },
      },
    },
  });
  for (const id of [LEAD, OPERATOR])
    bot.slack.addPerson({ id, name: id.slice(2).toLowerCase(), tz: 'UTC', locale: 'en-US' });
});
afterAll(() => bot.close());
beforeEach(() => {
  person = bot.newPerson();
  calls = [];
  afterCall = first = second = () => {};
});

describe('approvers', () => {
  test('each gets a DM, the first to decide settles it everywhere, and the server learns who', async () => {
    const [lead, operator] = [bot.person(LEAD), bot.person(OPERATOR)];
    first = calling('guarded.close', 'outage');
    const waiting = await person.says('do the job');
    expect(waiting.shows).toMatch(/outage[\s\S]*Waiting for approval from @lead, @operator/);
    expect(buttonLabels(waiting)).toEqual([]);
    const forOperator = withButton(operator, 'Approve');
    expect(forOperator.shows).toContain('needs your approval: The job');

    await lead.clicks(withButton(lead, 'Approve'), 'Approve');
    expect(calls).toMatchObject([{ args: { confirm: true }, meta: { 'errand/caller': { approvedBy: [LEAD] } } }]);
    expect(operator.sees().at(-1).shows).toMatch(/Answered: Approve.*@lead/);
    expect(withButton(operator, 'Approve')).toBeUndefined();
  });

  test('they are nudged once, and a shorter expiry holds', async () => {
    const lead = bot.person(LEAD);
    first = calling('guarded.find', 'payroll');
    await person.says('do the job');
    const after = (minutes: number) =>
      bot.travelTo(new Date(bot.clock.now().getTime() + minutes * 60_000).toISOString());
    const nudges = () => lead.sees().filter(({ shows }) => shows.includes('still waiting'));
    await after(31);
    await after(20);
    expect(nudges()).toHaveLength(1);
    await after(10);
    expect(person.sees().at(-1).shows).toContain('expired');
    expect([calls, nudges().length]).toEqual([[], 1]);
  });

  test('a second person is never the requester, even after they approved the plan', async () => {
    const [lead, operator] = [bot.person(LEAD), bot.person(OPERATOR)];
    first = (task) => task.approve({ view, calls: [{ tool: 'paired.close', args: { title: 'audit' } }] });
    second = calling('paired.close', 'audit');
    await lead.clicks(await lead.says('do the job'), 'Approve');
    expect(withButton(lead, 'Approve')).toBeUndefined();
    expect(calls).toEqual([]);
    await operator.clicks(withButton(operator, 'Approve'), 'Approve');
    expect(calls[0].meta['errand/caller'].approvedBy).toEqual([LEAD, OPERATOR]);
  });

  test('with nobody else to ask, the call is refused with the way forward', async () => {
    first = calling('tickets.close', 'alone', { secondPerson: true });
    expect((await person.says('do the job')).shows).toContain('nobody else to ask');
    expect(calls).toEqual([]);
  });

  test('in a channel, the requester sees the request and cannot approve it', async () => {
    first = calling('guarded.close', 'public');
    const waiting = await person.runs('/errand do the job', GENERAL);
    expect([waiting.channel, buttonLabels(waiting)]).toEqual([GENERAL, ['Approve', 'Reject']]);
    expect((await person.clicks(waiting, 'Approve')).shows).toContain('approvers can decide');
    const lead = bot.person(LEAD);
    await lead.fillsIn('Reject', {});
    expect(
      person
        .sees({ channel: GENERAL })
        .map(({ shows }) => shows)
        .join(),
    ).toContain('cancelled');
    expect(calls).toEqual([]);
  });
});

describe('a plan', () => {
  test('its approval covers each call that it showed once, and no other', async () => {
    first = (task) => task.approve({ view, calls: [{ tool: 'tickets.close', args: { title: 'shown' } }] });
    second = async (task) => {
      for (const title of ['shown', 'shown', 'other']) await task.call('tickets.close', { title });
    };
    await person.clicks(await person.says('do the job'), 'Approve');
    expect(titles()).toEqual(['shown']);
    await person.clicks(withButton(person, 'Approve'), 'Approve');
    expect(titles()).toEqual(['shown', 'shown']);
    expect(withButton(person, 'Approve').shows).toContain('other');
  });

  test('a choice with a form answers with what was filled in, and approves nothing', async () => {
    const form = {
      title: 'Edit',
      submit: 'Save',
      close: 'Cancel',
      fields: [{ kind: 'text', name: 'wish', label: 'Wish' }],
    };
    let answer: unknown;
    first = async (task) => {
      const others = [{ value: 'edit', label: 'Edit', form }];
      answer = await task.approve({ view, others, calls: [{ tool: 'tickets.close', args: { title: 'shown' } }] });
    };
    second = calling('tickets.close', 'shown');
    await bot.slack.click({ user: person.id, message: await person.says('do the job'), label: 'Edit' });
    await person.answersTo(() => bot.slack.submit({ user: person.id, values: { wish: 'Shorter' } }));
    expect(answer).toMatchObject({ choice: 'edit', values: { wish: 'Shorter' } });
    expect(calls).toEqual([]);
  });

  test('another task can withdraw it, and the step then goes its own way', async () => {
    let id: string;
    first = (task) => {
      id = task.id;
      return task.approve({ view, calls: [] }).catch((error) => {
        if (!(error instanceof NotApproved && error.reason === 'withdrawn')) throw error;
      });
    };
    await person.says('do the job');
    await person.says(`take back ${id}`);
    expect(person.sees({ channel: person.dm })[0].shows).toContain('Finished');
  });
});

describe('a call that a model chose', () => {
  test('a waived write asks once the task has read outside content', async () => {
    first = calling('tickets.open', 'before', { agent: 'researcher' });
    second = (task) =>
      task.call('todos.add', { todos: [{ title: 'planted' }] }, { agent: 'researcher' }).then(() => 'Added');
    const asked = await person.says('do the job');
    expect(titles()).toEqual(['before']);
    expect(asked.shows).toMatch(/todos\.add[\s\S]*planted/);
    expect((await person.clicks(asked, 'Approve')).shows).toContain('Added');
  });

  test.each([
    ['narrow.find', 'writer'],
    ['narrow.open', 'researcher'],
  ])('%s is refused to the agent %s', async (tool, agent) => {
    first = calling(tool, 'no', { agent });
    expect((await person.says('do the job')).shows).toContain(`The agent ${agent} may not use ${tool}`);
    expect(calls).toEqual([]);
  });
});

test('calls with one lock key run one after the other, and other keys pass', async () => {
  const releases: (() => void)[] = [];
  afterCall = () => new Promise<void>((resolve) => releases.push(resolve));
  const begin = async (title: string) => {
    let begun = false;
    first = (task) => {
      begun = true;
      return calling('locked.open', title)(task);
    };
    const other = bot.newPerson();
    await bot.slack.say({ user: other.id, channel: other.dm, text: 'do the job' });
    await until(() => begun);
  };
  await begin('production');
  await until(() => calls.length === 1);
  await begin('production');
  await begin('staging');
  await until(() => calls.length === 2);
  expect(titles()).toEqual(['production', 'staging']);
  afterCall = () => {};
  for (const release of releases) release();
  await bot.idle();
  expect(titles()).toEqual(['production', 'staging', 'production']);
});

test('the card shows each call with its arguments and time, and a free answer is taken as typed', async () => {
  first = calling('tickets.find', 'printer');
  second = async (task) => (await task.ask({ view, choices: [], acceptsText: true })).text;
  const done = await person.replies(await person.says('do the job'), 'no');
  expect(done.shows).toMatch(/^no\n[\s\S]*✓ tickets\.find title: "printer" {2}· {2}\d/);
  expect(buttonLabels(done)).toEqual(['Details']);
});

test('a nudge that Slack has not taken is dropped once its approval has expired', async () => {
  first = calling('paired.close', 'late');
  const lead = bot.person(LEAD);
  bot.slack.fail({ method: 'chat.postMessage', channel: lead.dm, kind: 'error', error: 'missing_scope', times: 999 });
  const nudges = () => lead.sees().filter(({ shows }) => shows.includes('still waiting')).length;
  const before = nudges();
  await bot.slack.say({ user: person.id, channel: person.dm, text: 'do the job' });
  await until(() => person.sees().some(({ shows }) => shows.includes('Waiting for an approver')), 'the card');
  const later = (hours: number) => bot.setTime(new Date(bot.clock.now().getTime() + hours * 3600_000).toISOString());
  later(5);
  await until(() =>
    bot.db
      .selectFrom('outbox')
      .select('id')
      .where('id', 'like', '%.nudge')
      .where('sentVersion', '=', 0)
      .executeTakeFirst(),
  );
  later(24 * 30);
  await until(() => person.sees().some(({ shows }) => shows.includes('expired')), 'the expiry');
  bot.slack.clearFaults();
  await bot.idle();
  expect(nudges()).toBe(before);
});
