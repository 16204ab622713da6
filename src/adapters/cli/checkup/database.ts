import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { sql } from 'kysely';
import { findConfigFile } from '../../../core/config/config-file.ts';
import { refuseLostConfig } from '../../../core/config/lost-config.ts';
import { describeDatabase, type Variables } from '../../../core/config/settings.ts';
import { refuseOldCopy } from '../../../core/database/last-used.ts';
import { countOtherSessions } from '../../../core/database/locks.ts';
import { appliedMigrations, MIGRATIONS } from '../../../core/database/migrate.ts';
import { checkPoolForBot } from '../../../core/database/postgres.ts';
import type { Db } from '../../../core/database/schema.ts';
import { readTrouble, type Trouble } from '../../../core/outbox/delivery-trouble.ts';
import { chooseData, isMade, withData } from '../choose-data.ts';
import { counted } from '../progress.ts';
import { botIn } from '../running-bot.ts';
import { type Finding, fail, ok } from './finding.ts';
import { checkMessages } from './messages.ts';

const CHECK = 'Database';

/** It creates nothing and migrates nothing. */
export async function checkDatabase(variables: Variables): Promise<Finding | Finding[]> {
  const data = await chooseData(variables, undefined, async () => !(await botIn(variables.home)));
  const { database } = data;
  if (database.kind === 'embedded' && !isMade(database.folder) && !(await botIn(data.home))) {
    refuseOldCopy(data);
    return canCreate(database.folder)
      ? ok(CHECK, `${describeDatabase(database)} will be made at the first start`)
      : fail(CHECK, `${database.folder} cannot be made.`, 'Set ERRAND_HOME to a folder that you own.');
  }
  let tryPool = false;
  const findings = await withData(data, async (reached) => {
    if ('database' in reached) {
      const { db, pooled } = reached.database;
      // A running bot tried the pool at its start. To try it again would take the sessions that the bot needs.
      const held = pooled ? await countOtherSessions(db) : 0;
      tryPool = Boolean(pooled) && held === 0;
      await refuseLostConfig(db, findConfigFile(variables.env));
      const untried = held > 0 ? ` (size not tried: a running Errand holds ${counted(held, 'session')})` : '';
      return checkTables(db, reached.name + (pooled ? `, through a pooler in session mode${untried}` : ''));
    }
    const ready = (await (await fetch(`${reached.bot.url}/readyz`)).json()) as { cause?: string };
    if (ready.cause !== undefined) return [fail(CHECK, `${reached.name}: ${ready.cause}.`, "See the bot's log.")];
    const troubles = (await (await reached.bot.request('/local/trouble')).json()) as Trouble[];
    return [ok(CHECK, reached.name), ...checkMessages(troubles)];
  });
  // Only now, when the doctor's own sessions are back in the pool.
  if (tryPool && database.kind === 'postgres') await checkPoolForBot(database.url);
  return findings;
}

async function checkTables(db: Db, name: string): Promise<Finding | Finding[]> {
  const pending = MIGRATIONS.length - (await appliedMigrations(db)).length;
  if (pending === 0) return [ok(CHECK, `${name}, up to date`), ...checkMessages(await readTrouble(db))];
  const { rows } = await sql`
    select where has_schema_privilege(current_schema(), 'create')
      and (to_regnamespace('pgboss') is not null or has_database_privilege(current_database(), 'create'))`.execute(db);
  return rows.length > 0
    ? ok(CHECK, `${name}; the next start runs ${counted(pending, 'migration')}`)
    : fail(
        CHECK,
        `${name}: this user may not create tables and schemas.`,
        'Make it the owner: ALTER DATABASE … OWNER TO ….',
      );
}

function canCreate(folder: string): boolean {
  if (!existsSync(folder)) return canCreate(dirname(folder));
  try {
    accessSync(folder, constants.W_OK);
    return statSync(folder).isDirectory();
  } catch {
    return false;
  }
}
