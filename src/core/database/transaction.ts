import { AsyncLocalStorage } from 'node:async_hooks';
import type { Db } from './schema.ts';

const current = new AsyncLocalStorage<{ open: boolean }>();

/** Runs `work` in one transaction. Hold none over the network, a hook or a tool call. */
export function transact<T>(db: Db, work: (trx: Db) => Promise<T>): Promise<T> {
  return db.transaction().execute(async (trx) => {
    const scope = { open: true };
    try {
      return await current.run(scope, () => work(trx));
    } finally {
      scope.open = false;
    }
  });
}

export function assertOutsideTransaction(): void {
  if (current.getStore()?.open) {
    throw new Error(
      'A query inside a transaction must use that transaction: on one connection it would wait for ever.',
    );
  }
}

/** The second is the rollback's error, which Kysely throws in place of the commit's. */
const LOST =
  /^(?:Connection terminated(?! due to connection timeout)|Client (?:has encountered a connection error|was closed))/;
/** The socket's errors, the server's shutdown, and class 08, by which a pooler reports that it lost the server. */
const BROKEN = /^(?:ECONN(?:RESET|ABORTED)|EPIPE|ETIMEDOUT|E(?:HOST|NET)(?:UNREACH|DOWN)|57P0[12]|08\w{3})$/;

/** The connection went while a statement was under way, so the statement's failure says nothing of its commit. */
export function mayHaveCommitted(error: unknown): boolean {
  const { code = '', message = '', syscall } = (error ?? {}) as Partial<NodeJS.ErrnoException>;
  return syscall !== 'connect' && (BROKEN.test(code) || LOST.test(message));
}
