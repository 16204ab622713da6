import { sql } from 'kysely';
import { withDeadline } from '../../lib/async/deadline.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Db } from './schema.ts';

/** Why a request could not be saved now. `/readyz` shows these to anybody, so they name nothing of the machine. */
export type DatabaseFault = 'disk full' | 'refuses writes' | 'refuses connections' | 'no answer';

const ANSWER_MS = 2000;
/** The embedded database reports a quota or a limit on file size with no code of its own. */
const NO_ROOM = /^(?:53100|ENOSPC|EDQUOT)$|No space left on device|Quota exceeded|File too large/i;
const NO_WRITES = /^(?:25006|42501|58030|EROFS|EACCES|EIO)$/;
/** Nothing listens, the server is starting or stopping, it is full, or it does not let this user in. */
const NO_CONNECTION = /^(?:ECONNREFUSED|57P03|53300|28000|28P01|3D000|55000)$/;

/** It is refused wherever saving a request would be, and writes nothing. */
const EMPTY_WRITE = sql`insert into tasks (id) select id from tasks where false`;
/** A full disk takes small writes into pages that exist, so only new pages show that it has room again. */
const TAKE_ROOM = sql`
  do $$ begin
    create temporary table room as select md5(n::text) from generate_series(1, 2000) n;
    drop table room;
  end $$`;

function faultOf(error: unknown): DatabaseFault {
  const code = String(Object(error).code);
  if (NO_ROOM.test(code) || NO_ROOM.test(messageOf(error))) return 'disk full';
  if (NO_CONNECTION.test(code)) return 'refuses connections';
  return NO_WRITES.test(code) ? 'refuses writes' : 'no answer';
}

/** Tells whether the database would save a request now. A server that answers reads may still refuse writes. */
export class Readiness {
  readonly #checkDisk: (() => Promise<void>) | undefined;
  #wasFull = false;
  #probing: Promise<void> | undefined;

  constructor(checkDisk?: () => Promise<void>) {
    this.#checkDisk = checkDisk;
  }

  /** Takes the error of each statement that fails. */
  note(error: unknown): void {
    if (faultOf(error) === 'disk full') this.#wasFull = true;
  }

  fault(db: Db): Promise<DatabaseFault | null> {
    // Callers share a probe, so that no number of them loads the database.
    this.#probing ??= this.#probe(db).finally(() => {
      this.#probing = undefined;
    });
    return withDeadline(this.#probing, ANSWER_MS, () => new Error('late')).then(() => null, faultOf);
  }

  async #probe(db: Db): Promise<void> {
    await this.#checkDisk?.();
    await EMPTY_WRITE.execute(db);
    if (!this.#wasFull) return;
    await TAKE_ROOM.execute(db).catch((error: unknown) => {
      // A user who may not make temporary tables would otherwise never be ready again.
      if (Object(error).code !== '42501') throw error;
    });
    this.#wasFull = false;
  }
}
