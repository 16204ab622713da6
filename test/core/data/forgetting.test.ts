import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { erasePerson } from '../../../src/core/data/erase.ts';
import { prune } from '../../../src/core/data/retention.ts';
import { type Bot, GENERAL, MONDAY, startBot, type Teammate, until } from '../../support/bot.ts';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';
import { TABLES } from '../../support/features.ts';
import { ticketServer } from '../../support/tickets.ts';
import { errand, everyRow } from './support.ts';

let database: TestDatabase;
let bot: Bot;
let hold: Promise<void> | undefined;
const calls: unknown[] = [];

beforeAll(async () => {
  database = await createTestDatabase();
  const tickets = ticketServer(({ args }) => {
    calls.push(args.title);
    if (args.title === 'broken') throw new Error('The tracker is down.');
    return hold;
  });
  bot = await startBot({ env: database.env, servers: [tickets], config: { approvalExpiryDays: 1000 } });
});

afterAll(async () => {
  await bot.close();
  await database.drop();
});

describe('retention', () => {
  const daysOn = (days: number) => new Date(Date.parse(MONDAY) + days * 86_400_000);
  const statusesIn = async (table: string) => {
    const { rows } = await sql<{ status: string }>`
      select distinct status from (select task_id from ${sql.id(table)}) r left join tasks on id = task_id order by 1`.execute(
      bot.db,
    );
    return rows.map(({ status }) => status);
  };

  test('traces go after their days, then ended tasks if that is set, and a waiting task loses nothing', async () => {
    const person = bot.newPerson();
    await person.says('remind me to buy oat milk in 5 minutes');
    await person.runs('/errand tool tickets.find {"title": "any"}');
    await person.runs('/errand tool tickets.find {"title": "broken"}');
    const approval = await person.runs('/errand tool tickets.close {"title": "waits"}');
    await bot.travelTo('2026-10-19T12:10:00Z');
    // More than a page of them.
    await sql`insert into traces (workspace, person, at, kind, name, outcome)
      select 'T', 'U', ${MONDAY}, 'hook', 'form', 'allow' from generate_series(1, 2500)`.execute(bot.db);

    expect(await prune(bot.db, TABLES, { traceDays: 30, taskDays: 90 }, daysOn(29))).toEqual({});
    expect(await prune(bot.db, TABLES, { traceDays: 'forever', taskDays: 'forever' }, daysOn(9000))).toEqual({});
    const pruned = await prune(bot.db, TABLES, { traceDays: 30, taskDays: 'forever' }, daysOn(400));
    expect(Object.keys(pruned)).toEqual(['traces', 'tool_calls']);
    expect(await statusesIn('traces')).toEqual(['waiting']);
    expect(await statusesIn('tool_calls')).toEqual(['failed']);

    const later = await prune(bot.db, TABLES, { traceDays: 30, taskDays: 90 }, daysOn(400));
    expect(later).toMatchObject({ tasks: 4, timers: 1, todo_changes: 1 });
    expect(await statusesIn('outbox')).toEqual(['waiting']);
    expect((await person.runs('/todo list')).shows).toContain('oat milk');
    await person.clicks(approval, 'Approve');
    expect(calls).toContain('waits');
  });

  test('a message that Slack delivers again after its traces have gone is still one task', async () => {
    const person = bot.newPerson();
    const { ts } = await bot.slack.say({ user: person.id, channel: person.dm, text: 'add call the vendor' });
    await bot.idle();
    await prune(bot.db, TABLES, { traceDays: 1, taskDays: 7 }, daysOn(6));
    expect(await person.answersTo(() => bot.slack.redeliver(ts))).toEqual([]);
  });
});

describe('erasure', () => {
  let leaver: Teammate;
  let colleague: Teammate;
  const tablesWith = async (pattern: RegExp) =>
    Object.entries(await everyRow(bot.db, ['public', 'pgboss'])).flatMap(([table, rows]) =>
      rows.some((row) => pattern.test(row)) ? table : [],
    );

  beforeAll(async () => {
    leaver = bot.person('U0BERLIN');
    // The leaver's id is the start of this one.
    bot.slack.addPerson({ id: 'U0BERLIN2', name: 'colleague', tz: 'UTC', locale: 'en-US' });
    colleague = bot.person('U0BERLIN2');
    await leaver.says('remind me to see the zebra doctor tomorrow at 3pm');
    await leaver.says('remember that my zebra is striped');
    await leaver.runs('/todo digest 08:30');
    await leaver.runs('/errand token');
    await leaver.runs('/errand console');
    await leaver.runs('/errand schedule every day at 9 tool tickets.find {"title": "zebra"}');
    await leaver.says('weekly report');
    await leaver.clicks(await leaver.runs('/errand tool tickets.close {"title": "zebra"}'), 'Approve');
    await leaver.runs('/errand tool tickets.close {"title": "zebra waits"}');
    await leaver.says('@errand add order chairs to the team list', { channel: GENERAL });
    await colleague.says('add ask @berlin about the invoice');
    await colleague.says('remember that my manager is @berlin');
  });

  test('without confirmation nothing goes', async () => {
    const { code, output } = await errand(['erase', leaver.id], database.env, 'yes\n');
    expect(output).toMatch(/To delete: .*drafts 1.*\n.*\nThe audit log cannot be changed[\s\S]*nothing was erased/);
    expect(code).toBe(1);
    expect(await tablesWith(/zebra/)).toEqual(expect.arrayContaining(['todos', 'facts', 'schedules']));
  });

  test('a name in place of an id, and a running task, are refused', async () => {
    const erase = (person: string) => erasePerson(bot.db, TABLES, { person, dryRun: false }, bot.clock.now());
    await expect(erase('.*')).rejects.toThrow('member id');
    const held = Promise.withResolvers<void>();
    hold = held.promise;
    const running = leaver.runs('/errand tool tickets.find {"title": "slow"}');
    await until(() => calls.includes('slow'));
    await expect(erase(leaver.id).finally(held.resolve)).rejects.toThrow('is running');
    await running;
  });

  test('afterwards no table but the audit log names them, and others keep their own', async () => {
    const audited = (await everyRow(bot.db)).audit ?? [];
    const { code, output } = await errand(['erase', leaver.id], database.env, `${leaver.id}\n`);
    expect(output).toContain(`Erased ${leaver.id}`);
    expect(code).toBe(0);

    expect(await tablesWith(/U0BERLIN(?!2)/i)).toEqual(['audit']);
    expect(await tablesWith(new RegExp(`zebra|${leaver.dm}\\b`))).toEqual([]);
    const audit = (await everyRow(bot.db)).audit ?? [];
    expect(audit.filter((row) => !audited.includes(row))).toEqual([expect.stringContaining('erase')]);
    expect((await colleague.runs('/todo list')).shows).toContain('about the invoice');
    expect(await tablesWith(/order chairs/)).toContain('todos');
    expect(await tablesWith(/U0ERASED/)).toEqual(expect.arrayContaining(['todos', 'facts', 'tasks']));

    expect(await leaver.answersTo(() => bot.travelTo('2026-10-21T12:00:00Z'))).toEqual([]);
    expect((await errand(['erase', leaver.id], database.env)).output).toContain('nothing to erase');
    expect((await leaver.says('add start afresh')).shows).toContain('start afresh');
  });
});
