import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { defineWorkflow } from '../../../src/index.ts';
import { type Bot, everything, startBot, until } from '../../support/bot.ts';
import { ticketServer } from '../../support/tickets.ts';

let bot: Bot;
let outcome: object;
let held: Promise<void>;

/** Holds up every commit of the task while two of its progress edits fall due, and until the step has returned. */
async function holdCommits(taskId: string, returned: Promise<void>) {
  const locked = Promise.withResolvers<void>();
  held = bot.db.transaction().execute(async (trx) => {
    await trx.selectFrom('tasks').select('id').where('id', '=', taskId).forUpdate().execute();
    locked.resolve();
    await returned;
    await sleep(200);
  });
  await locked.promise;
}

const look = defineWorkflow({
  name: 'look',
  version: 1,
  title: 'Look',
  trigger: /^look around$/,
  start: 'look',
  states: {
    look: {
      label: 'Look',
      async run(task) {
        const returned = Promise.withResolvers<void>();
        await holdCommits(task.id, returned.promise);
        await task.call('tickets.find', { title: 'outage' }).finally(returned.resolve);
        return outcome;
      },
    },
    wake: { label: 'Wake', run: () => ({ done: 'Awake' }) },
  },
});

beforeAll(async () => {
  bot = await startBot({ workflows: [look], cardAfterMs: 300, servers: [ticketServer(() => sleep(900))] });
  await sql`create table saved (person text, status text, state text, has_data boolean)`.execute(bot.db);
  await sql`create function note_saved() returns trigger language plpgsql as $$ begin
    insert into saved values (new.person, new.status, new.checkpoint->>'state', new.checkpoint->'data' <> 'null');
    return new; end $$`.execute(bot.db);
  await sql`create trigger saved after update on tasks for each row execute function note_saved()`.execute(bot.db);
});
afterAll(() => bot.close());

test.each([
  ['ends', { done: 'Seen' }, 'Seen'],
  ['goes to sleep', { next: 'wake', data: {}, at: new Date('2040-01-01') }, 'Waiting until'],
])(
  'progress that is saved after a task %s shows it as it was, so a crash then loses nothing',
  async (_, how, shown) => {
    outcome = how;
    const person = bot.newPerson();
    await bot.slack.say({ user: person.id, channel: person.dm, text: 'look around' });
    await until(() => everything(person.sees()).includes(shown), shown);
    await held;
    const { rows } = await sql`
    select distinct state, has_data from saved
    where person = ${person.id} and status = 'running' and state is not null`.execute(bot.db);
    expect(rows).toEqual([{ state: 'look', hasData: true }]);
  },
);
