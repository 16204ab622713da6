import pg from 'pg';
import { withDeadline } from '../../lib/async/deadline.ts';
import { SetupError } from '../../lib/errors.ts';

const SESSION_WAIT_MS = 5000;
/** Twice running and then by turns, which shows both a pooler that reuses its last session and one that rotates. */
const TURNS = [0, 0, 1, 1, 0, 1, 0, 0, 0, 1, 1, 1];

async function sessionOf(client: pg.Client): Promise<number> {
  return (await client.query('select pg_backend_pid() as pid')).rows[0].pid;
}

/**
 * Whether a pooler such as PgBouncer stands before the server. Errand keeps prepared statements, settings and locks in
 * its sessions, so it refuses one that shares them, or that has fewer than `needed`. This comes before any of those is
 * made, since they would stay behind for the pooler's other clients.
 */
export async function checkPooler(config: pg.ClientConfig, needed: number): Promise<boolean> {
  const clients: pg.Client[] = [];
  async function connect(): Promise<pg.Client> {
    const client = new pg.Client(config).on('error', () => {});
    clients.push(client);
    await client.connect();
    // Some poolers give a client a session of its own once it has set something.
    await withDeadline(client.query(`set errand.session = 'own'`), SESSION_WAIT_MS, () =>
      tooFew(clients.length - 1, needed),
    );
    return client;
  }
  try {
    const first = await connect();
    // A pooler greets its client with a made-up process id.
    if ((await sessionOf(first)) === (first as pg.Client & { processID: number }).processID) return false;
    await refuseSharing(first, await connect());
    while (clients.length < needed) await connect();
    return true;
  } finally {
    await Promise.all(clients.map((client) => client.end()));
  }
}

async function refuseSharing(first: pg.Client, second: pg.Client): Promise<void> {
  const sessions = new Map<pg.Client, number>();
  for (const turn of TURNS) {
    const client = turn === 0 ? first : second;
    const session = await sessionOf(client);
    const moved = (sessions.get(client) ?? session) !== session;
    sessions.set(client, session);
    if (moved || sessions.get(first) === sessions.get(second)) {
      throw new SetupError(
        'DATABASE_URL: it leads to a pooler in transaction or statement mode, where Errand would lose answers: it keeps prepared statements and locks in its sessions. Set pool_mode = session for this database, or connect to PostgreSQL directly.',
      );
    }
  }
}

function tooFew(given: number, needed: number): SetupError {
  return new SetupError(
    `DATABASE_URL: the pooler gave ${given} of the ${needed} connections needed. Check that it reaches PostgreSQL, and that its pool_size allows ten for each replica and two for commands.`,
  );
}
