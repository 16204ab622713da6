import {
  type CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryResult,
} from 'kysely';
import type { EmbeddedThread } from './embedded-thread.ts';
import type { Order, Outcome } from './embedded-worker.ts';
import { assertOutsideTransaction } from './transaction.ts';

/** PGlite's one session. Statements follow each other without a pause, and a transaction has it alone. */
export class EmbeddedSession {
  readonly #thread: () => EmbeddedThread;
  #lastTurn: Promise<void> = Promise.resolve();

  constructor(thread: () => EmbeddedThread) {
    this.#thread = thread;
  }

  async send(order: Order): Promise<Outcome> {
    const { thread, release } = await this.hold();
    const outcome = thread.send(order);
    release();
    return outcome;
  }

  /** A transaction stays with the thread that began it, so that none goes on in a database that has started again. */
  async hold(): Promise<{ thread: EmbeddedThread; release(): void }> {
    const previous = this.#lastTurn;
    const turn = Promise.withResolvers<void>();
    this.#lastTurn = turn.promise;
    await previous;
    return { thread: this.#thread(), release: turn.resolve };
  }
}

class EmbeddedConnection implements DatabaseConnection {
  readonly #session: EmbeddedSession;
  #held: Awaited<ReturnType<EmbeddedSession['hold']>> | null = null;

  constructor(session: EmbeddedSession) {
    this.#session = session;
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const { rows, affectedRows } = await this.#send(sql, parameters);
    return { rows: rows as Row[], numAffectedRows: affectedRows === undefined ? undefined : BigInt(affectedRows) };
  }

  streamQuery(): never {
    throw new Error('The embedded database does not stream. Use a cursor.');
  }

  async begin(): Promise<void> {
    this.#held = await this.#session.hold();
    await this.#send('begin');
  }

  async commit(): Promise<void> {
    const { command } = await this.#send('commit');
    if (command === 'ROLLBACK') throw new Error('The transaction was rolled back, since a statement in it had failed.');
  }

  async rollback(): Promise<void> {
    // A database that has stopped has rolled back, and the first error names the cause.
    if (this.#held?.thread.running) await this.#send('rollback');
  }

  release(): void {
    this.#held?.release();
  }

  #send(text: string, values: readonly unknown[] = []): Promise<Outcome> {
    return (this.#held?.thread ?? this.#session).send({ text, values });
  }
}

export function embeddedDialect(session: EmbeddedSession): Dialect {
  const driver: Driver = {
    init: async () => {},
    destroy: async () => {},
    async acquireConnection() {
      assertOutsideTransaction();
      return new EmbeddedConnection(session);
    },
    beginTransaction: (connection: EmbeddedConnection) => connection.begin(),
    commitTransaction: (connection: EmbeddedConnection) => connection.commit(),
    rollbackTransaction: (connection: EmbeddedConnection) => connection.rollback(),
    releaseConnection: async (connection: EmbeddedConnection) => connection.release(),
  };
  return {
    createDriver: () => driver,
    createAdapter: () => new PostgresAdapter(),
    createIntrospector: (db) => new PostgresIntrospector(db),
    createQueryCompiler: () => new PostgresQueryCompiler(),
  };
}
