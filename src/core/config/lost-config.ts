import { SetupError } from '../../lib/errors.ts';
import { hasTable } from '../database/catalogue.ts';
import { json } from '../database/json.ts';
import type { Db } from '../database/schema.ts';
import type { ConfigFile } from './config-file.ts';

/*
 * No config file means the defaults, which let everyone do everything. The database remembers that there were rules,
 * because it is the one thing that another working folder or a new replica still shares.
 */

/** With no `workspace`, the rules of any count. */
export async function refuseLostConfig(db: Db, file: ConfigFile, workspace?: string): Promise<void> {
  if (file.stamp !== null || file.rules?.length || !(await hasTable(db, 'config_rules'))) return;
  const last = await db
    .selectFrom('configRules')
    .selectAll()
    .where((where) => where.and({ workspace }))
    .executeTakeFirst();
  if (!last) return;
  throw new SetupError(
    `There is no config file at ${file.path}, but Errand last ran on this database with rules (${last.sections.join(', ')}) from ${last.path}. ` +
      `Put the file back, or name it in ERRAND_CONFIG. To run on the defaults, with no such rules, write {} in ${file.path}.`,
  );
}

export async function noteRules(db: Db, workspace: string, path: string, sections: string[]): Promise<void> {
  if (sections.length === 0)
    return void (await db.deleteFrom('configRules').where('workspace', '=', workspace).execute());
  const noted = { path, sections: json(sections) };
  await db
    .insertInto('configRules')
    .values({ workspace, ...noted })
    .onConflict((conflict) => conflict.column('workspace').doUpdateSet(noted))
    .execute();
}
