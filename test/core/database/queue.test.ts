import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { type Database, openDatabase } from '../../../src/core/database/index.ts';
import { createLogger } from '../../../src/core/logger.ts';
import type { Job } from '../../../src/core/queue/jobs.ts';
import { Queue } from '../../../src/core/queue/queue.ts';
import { newId } from '../../../src/lib/ids.ts';
import { until } from '../../support/bot.ts';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';

const log = createLogger('silent', []);
let scratch: TestDatabase;
let database: Database;
let queue: Queue;
let fetched: Job[];

const newJob = (more: Partial<Job> = {}): Job => ({
  id: newId(),
  taskId: newId(),
  lane: 'a',
  queue: 'interactive',
  ...more,
});
const rowOf = async ({ id }: Job) =>
  (await sql`select state::text, start_after from pgboss.job where id = ${id}`.execute(database.db)).rows[0];
const lapse = ({ id }: Job) => sql`update pgboss.job set start_after = now() where id = ${id}`.execute(database.db);
const work = () => queue.work(async (job) => void fetched.push(job));

async function keep() {
  const job = newJob({ kept: true });
  const ending = Promise.withResolvers<void>();
  await queue.add(database.db, [job]);
  work().runKept(job, () => ending.promise);
  return { job, ending };
}

beforeAll(async () => {
  scratch = await createTestDatabase();
  database = await openDatabase(scratch.settings, log);
});
beforeEach(async () => {
  fetched = [];
  queue = new Queue(database, log);
  await queue.open();
});
afterEach(() => queue.close(0));
afterAll(async () => {
  await database.close();
  await scratch.drop();
});

test('a kept job is held while it runs, never fetched, and deleted at its end', async () => {
  const { job, ending } = await keep();
  const { startAfter } = await rowOf(job);
  await until(async () => (await rowOf(job)).startAfter > startAfter, 'a heartbeat');
  ending.resolve();
  await until(async () => !(await rowOf(job)), 'the job to go');
  expect(fetched).toEqual([]);
});

test('a kept job that is interrupted is fetched like any other', async () => {
  const { job, ending } = await keep();
  ending.reject(new Error('interrupted'));
  await until(() => fetched.length > 0);
  expect(fetched.map(({ id }) => id)).toEqual([job.id]);
});

test('a keeper that stalled past its hold, and fetches its own job, does not run it twice', async () => {
  const { job, ending } = await keep();
  await until(async () => (await lapse(job)) && (await rowOf(job)).state === 'active', 'the fetch');
  ending.resolve();
  await until(async () => !(await rowOf(job)), 'the job to go');
  expect(fetched).toEqual([]);
});

test('a keeper does not delete a job that another replica has taken over', async () => {
  const { job, ending } = await keep();
  await sql`update pgboss.job set state = 'active', started_on = now() where id = ${job.id}`.execute(database.db);
  ending.resolve();
  await queue.close(1000);
  expect((await rowOf(job)).state).toBe('active');
});

test('while someone talks, bulk jobs are taken a batch at a time, and reminders are not held back', async () => {
  const scheduled = (count: number, bulk: boolean) =>
    Array.from({ length: count }, () => newJob({ queue: 'scheduled', bulk }));
  await queue.add(database.db, [...scheduled(400, true), ...scheduled(40, false)]);
  work().runKept(newJob({ kept: true }), async () => {});
  await until(() => fetched.filter(({ bulk }) => bulk).length >= 16);
  await sleep(200);
  expect(fetched.slice(0, 40).filter(({ bulk }) => bulk)).toEqual([]);
  expect(fetched.length).toBeLessThanOrEqual(40 + 24);
});
