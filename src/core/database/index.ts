import { CamelCasePlugin, Kysely, type PluginTransformQueryArgs, type RootOperationNode } from 'kysely';
import type { DatabaseSettings } from '../config/settings.ts';
import type { Logger } from '../logger.ts';
import { migrate } from './migrate.ts';
import { type DatabaseFault, Readiness } from './readiness.ts';
import type { Backend, Db, Schema } from './schema.ts';

export interface Database extends Omit<Backend, 'dialect' | 'checkDisk'> {
  db: Db;
  /** Null if a request made now would be saved. */
  fault(): Promise<DatabaseFault | null>;
  /** This process is its only user, so work marked as in hand at start-up is nobody's. */
  embedded: boolean;
}

/** Raw statements name their columns as the database does, and are the hot ones, so they are not walked. */
class CamelCase extends CamelCasePlugin {
  override transformQuery(args: PluginTransformQueryArgs): RootOperationNode {
    return args.node.kind === 'RawNode' ? args.node : super.transformQuery(args);
  }
}

/** Connects, and migrates. */
export async function openDatabase(settings: DatabaseSettings, log: Logger): Promise<Database> {
  const database = await connectDatabase(settings, log, true);
  try {
    await migrate(database.db);
  } catch (error) {
    await database.close();
    throw error;
  }
  return database;
}

/** Leaves the tables as they are. A command needs fewer connections than a bot. */
export async function connectDatabase(settings: DatabaseSettings, log: Logger, forBot = false): Promise<Database> {
  const backend =
    settings.kind === 'embedded'
      ? await (await import('./embedded.ts')).openEmbedded(settings.folder, log)
      : await (await import('./postgres.ts')).openPostgres(settings.url, log, forBot);
  const readiness = new Readiness(backend.checkDisk);
  const db = new Kysely<Schema>({
    dialect: backend.dialect,
    plugins: [new CamelCase({ maintainNestedObjectKeys: true })],
    log: (event) => (event.level === 'error' ? readiness.note(event.error) : undefined),
  });
  const { forQueue, close, pooled } = backend;
  return { db, embedded: settings.kind === 'embedded', pooled, forQueue, close, fault: () => readiness.fault(db) };
}
