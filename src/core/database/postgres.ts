import { PostgresDialect } from 'kysely';
import pg from 'pg';
import { waitAtMost, withDeadline } from '../../lib/async/deadline.ts';
import { messageOf, SetupError } from '../../lib/errors.ts';
import { type Logger, Outage } from '../logger.ts';
import { LOCKS } from './locks.ts';
import { checkPooler } from './pooler.ts';
import { PLANNER_SETTINGS, preparedName } from './prepared.ts';
import type { Backend } from './schema.ts';

const READ_ONLY = '25006';
const POOL_BUSY = 'timeout exceeded when trying to connect';
const CONNECTIONS = 10;
/** Under Slack's 3 s, so that a command can still be told that nothing was saved. */
const CONNECT_MS = 2500;
const CLOSE_MS = 2000;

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

async function setUpSession(client: pg.ClientBase): Promise<void> {
  // A frozen replica must not keep its row locks. PgBouncer refuses this setting as a start-up parameter.
  await client.query(`${PLANNER_SETTINGS}; set idle_in_transaction_session_timeout = '10s'`);
  const { rows } = await client.query(`select pg_try_advisory_lock_shared(${LOCKS.inUse}) as free`);
  if (!rows[0].free) throw new SetupError('DATABASE_URL: an import into this database is under way. Wait for it.');
}

function connectionTo(url: string): pg.ClientConfig {
  return { connectionString: url, connectionTimeoutMillis: CONNECT_MS, application_name: 'errand' };
}

/** Throws as the start of a bot would, if a pooler has too few sessions for one. */
export async function checkPoolForBot(url: string): Promise<void> {
  await checkPooler(connectionTo(url), CONNECTIONS);
}

/** The pool tells of a connection that broke, but only its caller hears of one that could not be made. */
function logOutages(pool: pg.Pool, log: Logger): void {
  const outage = new Outage(log, 'the database connection is lost', 'the database is connected again');
  const note = (error: unknown): void => {
    // Waiting in vain for one of its own busy connections is load, and no outage.
    if (error && !pool.ending && messageOf(error) !== POOL_BUSY) outage.failed(messageOf(error));
  };
  const connect = pool.connect.bind(pool);
  pool.connect = ((done?: Parameters<typeof connect>[0]) => {
    if (!done) {
      const client = connect();
      client.catch(note);
      return client;
    }
    return connect((error, ...rest) => {
      note(error);
      done(error, ...rest);
    });
  }) as typeof pool.connect;
  pool.on('error', note).on('connect', () => outage.ended());
}

/** The pool's `end` does not wait for the server, where each session holds the lock that refuses an import until it ends. */
function closeAndWait(pool: pg.Pool): () => Promise<void> {
  const sessions = new Set<Promise<void>>();
  pool.on('connect', (client) => {
    const ended = new Promise<void>((resolve) => client.once('end', resolve)).then(() => void sessions.delete(ended));
    sessions.add(ended);
  });
  return async () => {
    await pool.end();
    await waitAtMost(Promise.all(sessions), CLOSE_MS);
  };
}

export async function openPostgres(url: string, log: Logger, forBot: boolean): Promise<Backend> {
  const connection = connectionTo(url);
  const pool = new pg.Pool({
    ...connection,
    max: CONNECTIONS,
    keepAlive: true,
    // A new connection has to prepare its statements again.
    idleTimeoutMillis: 300_000,
    // A pooler with no session to give lets its client in, and then keeps it waiting for minutes.
    onConnect: (client) =>
      withDeadline(
        setUpSession(client),
        CONNECT_MS,
        () => new Error('the database or its pooler gave no session in time'),
      ),
  });
  // Without listeners a lost connection ends the process. The query that it breaks reports the loss.
  pool.on('connect', (client) => client.on('error', () => {}));
  pool.on('connect', prepareStatements);
  endWhenReadOnly(pool);
  pool.on('error', () => {});
  const close = closeAndWait(pool);
  let pooled: boolean;
  try {
    pooled = await checkPooler(connection, forBot ? CONNECTIONS : 2);
    await pool.query('select 1');
  } catch (error) {
    await close();
    if (error instanceof SetupError) throw error;
    throw new SetupError(
      `DATABASE_URL: cannot connect (${messageOf(error)}). Check the address and the credentials, or unset it to use the embedded database.`,
    );
  }
  logOutages(pool, log);
  return {
    pooled,
    dialect: new PostgresDialect({ pool }),
    forQueue: { executeSql: (text, values) => pool.query(text, values) },
    close,
  };
}
