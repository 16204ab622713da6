import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { type Database, openDatabase } from '../../../src/core/database/index.ts';
import { createLogger } from '../../../src/core/logger.ts';
import { Queue } from '../../../src/core/queue/queue.ts';
import { createTasks, newTasks } from '../../../src/core/tasks/store/create-tasks.ts';
import type { Request } from '../../../src/core/types/request.ts';
import { until } from '../../support/bot.ts';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';

const log = createLogger('silent', []);
let scratch: TestDatabase;
let database: Database;
let queue: Queue;

beforeAll(async () => {
  scratch = await createTestDatabase();
  database = await openDatabase(scratch.settings, log);
  queue = new Queue(database, log);
  await queue.open();
});
afterAll(async () => {
  await queue.close(0);
  await database.close();
  await scratch.drop();
});

function message(key: string): Request {
  const origin = { via: 'message', channel: 'D1', direct: true } as const;
  const body = { kind: 'text' as const, text: key, addressed: true, files: [] };
  return { key, workspace: 'T1', person: 'U1', receivedAt: new Date().toISOString(), origin, body };
}

test('of two requests of one person that are saved at once, only the first begins', async () => {
  const { db } = database;
  const replica = await db.startTransaction().execute();
  const [first] = await createTasks(replica, queue, newTasks([message('first')], 1));
  let saved = false;
  const saving = createTasks(db, queue, newTasks([message('second')], 1)).finally(() => {
    saved = true;
  });
  // The embedded database has one connection, so there the second cannot even start before the commit.
  if (scratch.settings.kind === 'postgres') {
    const waits = sql`select from pg_locks where locktype = 'advisory' and not granted`;
    await until(async () => saved || (await waits.execute(replica)).rows.length > 0, 'the second save');
  }
  await replica.commit().execute();
  const [second] = await saving;
  expect([first?.task?.status, second?.task?.status]).toEqual(['running', 'queued']);
});
