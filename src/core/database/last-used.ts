import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, SetupError } from '../../lib/errors.ts';
import { type DatabaseSettings, describeDatabase } from '../config/settings.ts';

const FILE = 'last-database.txt';

/** A move to PostgreSQL leaves the embedded database behind, where a command without DATABASE_URL still finds it. */
export function noteDatabase(home: string, database: DatabaseSettings): void {
  const path = join(home, FILE);
  const name = describeDatabase(database);
  try {
    if (database.kind === 'embedded') rmSync(path, { force: true });
    else if (lastPostgres(home) !== name) {
      mkdirSync(home, { recursive: true, mode: 0o700 });
      writeFileSync(path, name, { flush: true });
    }
  } catch (error) {
    // On PostgreSQL the folder may be read-only, which does no harm unless it holds an old copy.
    if (existsSync(join(home, 'database')) && !existsSync(path)) {
      throw new SetupError(
        `${home} holds an embedded database, and it cannot be marked as an old copy (${messageOf(error)}). Make the folder writable, or remove that database.`,
      );
    }
  }
}

/** The PostgreSQL that this folder's data has moved to. Null if it is in the embedded database. */
export function lastPostgres(home: string): string | null {
  try {
    return readFileSync(join(home, FILE), 'utf8') || 'PostgreSQL';
  } catch {
    return null;
  }
}

export function refuseOldCopy({ home, database }: { home: string; database: DatabaseSettings }): void {
  const last = database.kind === 'embedded' && lastPostgres(home);
  if (!last) return;
  throw new SetupError(
    `Errand's data is in ${last}, but DATABASE_URL is not set. Set it. ` +
      `The embedded database in ${home} is out of date, and a bot on it would send reminders again. ` +
      'To use it all the same, add --embedded to "errand start", "export", "import" or "erase".',
  );
}
