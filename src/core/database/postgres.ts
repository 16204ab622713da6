import { PostgresDialect } from 'kysely';
import pg from 'pg';
import { messageOf, SetupError } from '../../lib/errors.ts';
import type { Logger } from '../logger.ts';
import { LOCKS } from './locks.ts';
import { PLANNER_SETTINGS, preparedName } from './prepared.ts';
import type { Backend } from './schema.ts';

const READ_ONLY = '25006';

function prepareStatements(client: pg.PoolClient): void {
  const query = client.query.bind(client) as (...args: unknown[]) => never;
  client.query = (text: unknown, ...rest: unknown[]) => {
    const name = typeof text === 'string' && preparedName(text);
    return query(name ? { text, name } : text, ...rest);
  };
}

/** A session can stay read-only after its server has been mended or replaced, so one that refuses a write is ended. */
function endWhenReadOnly(pool: pg.Pool): void {
  const refused = new WeakSet<object>();
  pool.on('connect', (client) =>
    (client as unknown as pg.Client).connection.on('errorMessage', ({ code }: { code?: string }) => {
      if (code === READ_ONLY) refused.add(client);
    }),
  );
  pool.on('release', (_error, client) => refused.has(client) && void (client as unknown as pg.Client).end());
}

export async function openPostgres(url: string, log: Logger): Promise<Backend> {
  const pool = new pg.Pool({
    connectionString: url,
    max: 10,
    // Under Slack's 3 s, so that a command can still be told that nothing was saved.
    connectionTimeoutMillis: 2500,
    keepAlive: true,
    // A new connection has to prepare its statements again.
    idleTimeoutMillis: 300_000,
    // A frozen replica must not keep its row locks.
    idle_in_transaction_session_timeout: 10_000,
    application_name: 'errand',
    async onConnect(client) {
      await client.query(PLANNER_SETTINGS);
      const { rows } = await client.query(`select pg_try_advisory_lock_shared(${LOCKS.inUse}) as free`);
      if (!rows[0].free) throw new SetupError('DATABASE_URL: an import into this database is under way. Wait for it.');
    },
  });
  // Without listeners a lost connection ends the process. The query that it breaks reports the loss.
  pool.on('connect', (client) => client.on('error', () => {}));
  pool.on('connect', prepareStatements);
  endWhenReadOnly(pool);
  pool.on('error', (error) => log.warn({ cause: messageOf(error) }, 'lost an idle database connection'));
  try {
    await pool.query('select 1');
  } catch (error) {
    await pool.end();
    if (error instanceof SetupError) throw error;
    throw new SetupError(
      `DATABASE_URL: cannot connect (${messageOf(error)}). Check the address and the credentials, or unset it to use the embedded database.`,
    );
  }
  return {
    dialect: new PostgresDialect({ pool }),
    forQueue: { executeSql: (text, values) => pool.query(text, values) },
    close: () => pool.end(),
  };
}
