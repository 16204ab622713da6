import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { type Database, openDatabase } from '../../../src/core/database/index.ts';
import { transact } from '../../../src/core/database/transaction.ts';
import { createLogger } from '../../../src/core/logger.ts';
import { isLiveJob } from '../../../src/core/queue/job-table.ts';
import type { Job } from '../../../src/core/queue/jobs.ts';
import { Queue } from '../../../src/core/queue/queue.ts';
import { deleteAllJobs, deleteJobsMatching } from '../../../src/core/queue/stored-jobs.ts';
import { newId } from '../../../src/lib/ids.ts';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';

const log = createLogger('silent', []);
let scratch: TestDatabase;
let database: Database;
let queue: Queue;

const newJob = (lane = 'a'): Job => ({ id: newId(), taskId: newId(), lane, queue: 'interactive' });
const isLive = async ({ id }: Job) =>
  (await sql`select where ${isLiveJob(sql`${id}`)}`.execute(database.db)).rows.length > 0;

beforeAll(async () => {
  scratch = await createTestDatabase();
  database = await openDatabase(scratch.settings, log);
  queue = new Queue(database, log);
  await queue.open();
  await sql`create table notes (id int primary key)`.execute(database.db);
});
afterAll(async () => {
  await queue.close(0);
  await database.close();
  await scratch.drop();
});

test("pg-boss's table has the columns and states that job-table.ts relies on", async () => {
  const { rows } = await sql`
    select column_name::text as name, udt_name::text as type from information_schema.columns
    where table_schema = 'pgboss' and table_name = 'job' and column_name in ('id', 'name', 'state')
    order by 1`.execute(database.db);
  expect(rows).toEqual([
    { name: 'id', type: 'uuid' },
    { name: 'name', type: 'text' },
    { name: 'state', type: 'job_state' },
  ]);
  const states = await sql`select enum_range(null::pgboss.job_state)::text as names`.execute(database.db);
  expect(states.rows).toEqual([{ names: '{created,retry,active,completed,cancelled,failed}' }]);
});

test('a statement and its job are saved together or not at all', async () => {
  const note = (id: number) => sql`insert into notes values (${id}) returning id`;
  const [first, second] = [newJob(), newJob()];
  expect(await queue.addWith(database.db, note(1), 'interactive', [first])).toEqual([{ id: 1 }]);
  await expect(queue.addWith(database.db, note(1), 'interactive', [second])).rejects.toThrow('duplicate key');
  await expect(queue.addWith(database.db, note(2), 'interactive', [{ ...second, id: 'bad' }])).rejects.toThrow('uuid');
  expect([await isLive(first), await isLive(second)]).toEqual([true, false]);
  expect((await sql`select id from notes`.execute(database.db)).rows).toEqual([{ id: 1 }]);
});

test("jobs are deleted within the caller's transaction", async () => {
  const [mine, theirs] = [newJob('T1:U1:home'), newJob('T1:U2:home')];
  await queue.add(database.db, [mine, theirs]);
  const undone = transact(database.db, async (trx) => {
    await deleteAllJobs(trx);
    throw new Error('undone');
  });
  await expect(undone).rejects.toThrow('undone');
  await transact(database.db, (trx) => deleteJobsMatching(trx, /U1/));
  expect([await isLive(mine), await isLive(theirs)]).toEqual([false, true]);
  await transact(database.db, deleteAllJobs);
  expect(await isLive(theirs)).toBe(false);
});
