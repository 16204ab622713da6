import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { connectDatabase, type Database } from '../../../src/core/database/index.ts';
import { countOtherSessions } from '../../../src/core/database/locks.ts';
import { createLogger } from '../../../src/core/logger.ts';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';
import { startRelay } from './relay.ts';

const onPostgres = process.env.ERRAND_TEST_DATABASE_URL ? describe : describe.skip;

onPostgres('closing the database', () => {
  let place: TestDatabase;
  let relay: Awaited<ReturnType<typeof startRelay>>;
  let database: Database;
  let other: Database;
  let warnings: string[];

  beforeEach(async () => {
    warnings = [];
    const log = createLogger('warn', [], { write: (line) => void warnings.push(line) });
    place = await createTestDatabase();
    relay = await startRelay(new URL(String(place.env.DATABASE_URL)));
    database = await connectDatabase({ kind: 'postgres', url: relay.url }, log);
    other = await connectDatabase(place.settings, log);
    await Promise.all([1, 2, 3].map(() => sql`select 1`.execute(database.db)));
    relay.hold();
  });
  afterEach(async () => {
    await Promise.all([other.close(), relay.close()]);
    await place.drop();
  });

  test('waits until its sessions have ended, so that an import straight after finds nobody there', async () => {
    expect(await countOtherSessions(other.db)).toBe(3);
    const closing = database.close().then(() => countOtherSessions(other.db));
    setTimeout(relay.release, 200);
    expect(await closing).toBe(0);
  });

  test('reports no outage if the server ends the sessions first', async () => {
    const closing = database.close();
    await sql`
      select pg_terminate_backend(pid, 10000) from pg_stat_activity
      where datname = current_database() and backend_type = 'client backend' and pid <> pg_backend_pid()`.execute(
      other.db,
    );
    await closing;
    expect(await countOtherSessions(other.db)).toBe(0);
    expect(warnings).toEqual([]);
  });

  test('ends although the server never hears of it', async () => {
    await database.close();
    expect(await countOtherSessions(other.db)).toBe(3);
  });
});
