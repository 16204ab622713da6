import { beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { defineHook, defineWorkflow } from '../../../src/index.ts';
import { documents, numberOf, presses, publicationsOf } from '../../features/drafts/support.ts';
import { arrivesBy, current, useBot } from '../../features/todos/support.ts';
import { type Bot, TEAM, type Teammate } from '../../support/bot.ts';
import { type TicketCall, ticketServer } from '../../support/tickets.ts';
import { ADMIN, joins, minutesOn, onRecord } from './support.ts';

let bot: Bot;
let admin: Teammate;
let person: Teammate;
let calls: TicketCall[];

const tickets = () => ({
  ...ticketServer((call) => {
    calls.push(call);
    return call.args.title === 'hang' ? new Promise(() => {}) : undefined;
  }),
  timeoutSeconds: 1,
});
const objects = (name: string, tier: 'business' | 'debug') =>
  defineHook({
    name,
    tier,
    on: 'beforeTool',
    only: ['todos.add'],
    run: ({ value }) => (JSON.stringify(value).includes('biopsy') ? { refuse: 'No biopsy here.' } : undefined),
  });
const nap = defineWorkflow({
  name: 'nap',
  version: 1,
  title: 'Nap',
  command: 'nap',
  audience: 'origin',
  start: 'sleep',
  states: { sleep: { label: 'Sleep', run: () => ({ next: 'sleep', data: null, at: new Date('2030-01-01') }) } },
});
const tool = (name: string, title = 'outage') => `/errand tool tickets.${name} {"title": "${title}"}`;

useBot(
  (started) => {
    bot = started;
  },
  {
    config: { admins: [ADMIN], access: { roles: { guest: { people: ['U0TEMP'], workflows: ['*'], tools: ['*'] } } } },
    workflows: [documents(), nap],
    hooks: [objects('watcher', 'debug'), objects('no-medical', 'business')],
    servers: [tickets()],
  },
);
beforeAll(() => {
  admin = joins(bot, ADMIN);
});
beforeEach(() => {
  person = bot.newPerson();
  calls = [];
});

test.each(['audit', 'freeze', 'unfreeze', 'takeover @admin'])('/errand %s is for admins', async (command) => {
  expect((await person.runs(`/errand ${command}`)).shows).toContain('Only an admin can do that.');
  expect(await onRecord(bot, person)).toEqual([`refused admin.${command.split(' ')[0]} role`]);
});

describe('the audit log', () => {
  test('holds approvals, rejections and writes, and shows them to an admin', async () => {
    await person.runs(tool('close'));
    await presses(bot, person, 'Reject');
    await person.runs(tool('close'));
    await presses(bot, person, 'Approve');
    expect(await onRecord(bot, person)).toEqual([
      'rejected tickets.close',
      'approved tickets.close',
      'writing tickets.close started',
      'wrote tickets.close done',
    ]);
    const { shows } = await admin.runs(`/errand audit ${person.id}`);
    expect(shows.match(/@person\d+ .*tickets.close/g).map((line) => line.replace(/@\w+ /, ''))).toEqual([
      'wrote with tickets.close',
      'approved tickets.close',
      'rejected tickets.close',
    ]);
    expect((await admin.runs(`/errand audit writes ${person.id}`)).shows).not.toContain('approved');
    expect((await admin.runs('/errand audit everything')).shows).toContain('a page number');
  });

  test('holds a write whose outcome stays unknown', async () => {
    await person.runs(tool('open', 'hang'));
    expect((await admin.runs(`/errand audit ${person.id}`)).shows).toContain('outcome unknown: tickets.open');
    await presses(bot, person, 'It happened');
    expect(await onRecord(bot, person)).toEqual(['writing tickets.open started', 'wrote tickets.open assumed']);
  });

  test('names the hook that refused, and holds none of a to-do’s words', async () => {
    await person.says('Book the biopsy tomorrow');
    await person.says('Call the divorce lawyer tomorrow');
    await person.runs('/todo delete divorce');
    await presses(bot, person, 'Delete');
    expect((await onRecord(bot, person)).filter((entry) => !entry.startsWith('writing'))).toEqual([
      'refused todos.add no-medical',
      'wrote todos.add done',
      'approved todos.delete',
      'wrote todos.delete done',
    ]);
    expect(JSON.stringify(await bot.db.selectFrom('audit').selectAll().execute())).not.toMatch(/biopsy|divorce/i);
  });

  test('turns its pages', async () => {
    const entry = {
      workspace: bot.slack.teamId,
      person: person.id,
      at: bot.clock.now(),
      action: 'admin',
      detail: '{}',
    };
    const entries = Array.from({ length: 25 }, (_, index) => ({
      ...entry,
      id: `p${index}`,
      subject: `deed-${index}.`,
    }));
    await bot.db.insertInto('audit').values(entries).execute();
    const first = await admin.runs(`/errand audit ${person.id}`);
    expect([first.shows.match(/deed-/g).length, buttonLabels(first)]).toEqual([20, ['Older']]);
    await presses(bot, admin, 'Older');
    expect(current(admin, first).shows.match(/deed-\d+/g)).toEqual(['deed-4', 'deed-3', 'deed-2', 'deed-1', 'deed-0']);
  });

  test.each(["update audit set person = 'U0OTHER'", 'delete from audit', 'truncate audit'])('refuses "%s"', (change) =>
    expect(sql.raw(change).execute(bot.db)).rejects.toThrow('append-only'),
  );
});

describe('taking over', () => {
  test('a leaver’s schedules run as the admin, after the admin has seen them', async () => {
    await person.runs('/errand schedule list my to-dos in 2 hours');
    await admin.says('Renew the licence tomorrow');
    await bot.slack.updatePerson(person.id, { deactivated: true });
    expect((await admin.runs(`/errand takeover ${person.id}`)).shows).toMatch(/1 schedule from[\s\S]*list my to-dos/);
    expect(await presses(bot, admin, 'Take over')).toContain('You have taken over 1 schedule');
    expect(await onRecord(bot, admin)).toContain('admin takeover');
    const arrived = await arrivesBy(admin, minutesOn(bot, 6 * 60 + 1));
    expect(arrived.map(({ shows }) => shows).join()).toContain('Renew the licence');
  });

  test('someone who is still here is told', async () => {
    await person.runs('/errand schedule list my to-dos every Friday at 9');
    await admin.runs(`/errand takeover @${person.id.slice(2).toLowerCase()}`);
    await presses(bot, admin, 'Take over');
    expect(person.sees().at(-1).shows).toContain('@admin, an admin, has taken over 1 schedule of yours.');
    expect((await admin.runs(`/errand takeover ${person.id}`)).shows).toContain('has no schedules');
    expect((await admin.runs('/errand takeover everyone')).shows).toContain('Say whose');
  });
});

describe('a freeze', () => {
  test('stops a publication until Retry', async () => {
    const draft = numberOf(await person.says('document'));
    await admin.runs('/errand freeze');
    expect(await presses(bot, person, 'Publish')).toContain('has frozen outside writes');
    expect(await publicationsOf(bot, draft)).toEqual([]);
    await admin.runs('/errand unfreeze');
    await presses(bot, person, 'Retry');
    const publications = await publicationsOf(bot, draft);
    expect(publications).toHaveLength(1);
    expect((await admin.runs('/errand audit publications')).shows).toContain(publications[0].url);
    expect((await admin.runs('/errand unfreeze')).shows).toContain('Nothing is frozen.');
  });

  test('an admin, and no guest, may retry and cancel what someone else began', async () => {
    const colleague = joins(bot, 'U0TEMP');
    await admin.runs('/errand freeze');
    await person.runs('/errand document', TEAM);
    await presses(bot, person, 'Publish', TEAM);
    expect(await presses(bot, colleague, 'Retry', TEAM)).toContain('Only the person who asked');
    await admin.runs('/errand unfreeze');
    expect(await presses(bot, admin, 'Retry', TEAM)).toContain('Retried by @admin, an admin.');

    await person.runs('/errand nap', TEAM);
    expect(await presses(bot, colleague, 'Cancel', TEAM)).toContain('Only the person who asked');
    expect(await presses(bot, admin, 'Cancel', TEAM)).toContain('Cancelled by @admin, an admin.');
    expect((await onRecord(bot, admin)).slice(-2)).toEqual(['admin retry', 'admin cancel']);
    expect(await onRecord(bot, colleague)).toEqual(['refused retry owner', 'refused cancel owner']);
  });

  test('stops approved and waived writes across a restart, but no read or to-do; Retry asks nobody again', async () => {
    await person.runs(tool('close'));
    await admin.runs('/errand freeze audit in progress');
    await bot.stop();
    await bot.start({ servers: [tickets()] });
    expect(await presses(bot, person, 'Approve')).toContain('@admin has frozen outside writes (audit in progress)');
    expect((await bot.newPerson().runs(tool('open'))).shows).toContain('tickets.open was not called');
    expect((await person.runs(tool('find'))).shows).toContain('find outage');
    expect((await person.says('Buy milk tomorrow')).shows).toContain('Buy milk');
    expect(await presses(bot, person, 'Retry')).toContain('has frozen');
    expect((await admin.runs('/errand audit')).shows).toContain('Outside writes are frozen: by @admin');
    expect(calls.map(({ tool }) => tool)).toEqual(['find']);

    await admin.runs('/errand unfreeze');
    await presses(bot, person, 'Retry');
    expect(calls.map(({ tool }) => tool)).toEqual(['find', 'close']);
    expect(await onRecord(bot, person)).toContain('refused tickets.close freeze');
    expect((await onRecord(bot, admin)).slice(-2)).toEqual(['admin freeze', 'admin unfreeze']);
  });
});
