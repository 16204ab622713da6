import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type DatabaseSettings, describeDatabase, type Variables } from '../../core/config/settings.ts';
import { connectDatabase, type Database } from '../../core/database/index.ts';
import { lastPostgres, noteDatabase, refuseOldCopy } from '../../core/database/last-used.ts';
import { createLogger } from '../../core/logger.ts';
import { SetupError } from '../../lib/errors.ts';
import { botIn, type RunningBot } from './running-bot.ts';

/** The data that a command works on. */
export interface Data {
  database: DatabaseSettings;
  /** The data folder of a bot that runs on it. */
  home: string;
  sandbox: boolean;
  /** The embedded database is meant, even if it is an old copy. */
  oldCopyIsMeant?: boolean;
}

export interface DataFlags {
  sandbox?: boolean;
  embedded?: boolean;
}

/** As `chooseData`, with `--embedded` too. */
export async function dataByFlags(variables: Variables, flags: DataFlags, unsure?: () => boolean): Promise<Data> {
  if (!flags.embedded) return chooseData(variables, flags.sandbox, unsure);
  refuseBothDatabases(variables);
  return { ...(await chooseData(variables, flags.sandbox ?? false)), oldCopyIsMeant: true };
}

/** `errand start --embedded`. Later starts need no flag. */
export function goBackToEmbedded(variables: Variables): void {
  refuseBothDatabases(variables);
  if (variables.slack) noteDatabase(variables.home, variables.database);
}

function refuseBothDatabases({ env }: Variables): void {
  if (env.DATABASE_URL) throw new SetupError('DATABASE_URL and --embedded name two databases. Leave one out.');
}

/**
 * An admin's shell seldom holds the Slack variables, so here their absence does not mean the sandbox: `unsure` decides
 * when neither they nor DATABASE_URL are set. `--sandbox` and `--no-sandbox` come first.
 */
export async function chooseData(
  { slack, home, env }: Variables,
  flag: boolean | undefined,
  unsure: () => boolean | Promise<boolean> = () => sandboxIsMeant(home),
): Promise<Data> {
  const sandbox = flag ?? (!slack && !env.DATABASE_URL && (await unsure()));
  if (env.DATABASE_URL && !sandbox) return { database: { kind: 'postgres', url: env.DATABASE_URL }, home, sandbox };
  const folder = sandbox ? join(home, 'sandbox') : home;
  return { database: { kind: 'embedded', folder: join(folder, 'database') }, home: folder, sandbox };
}

/** The bot that is running, or else the data that exists. Where both are, the real one. */
async function sandboxIsMeant(home: string): Promise<boolean> {
  const sandbox = join(home, 'sandbox');
  if (await botIn(home)) return false;
  return (await botIn(sandbox)) !== null || (!hasRealData(home) && isMade(join(sandbox, 'database')));
}

export function hasRealData(home: string): boolean {
  return isMade(join(home, 'database')) || lastPostgres(home) !== null;
}

export function isMade(databaseFolder: string): boolean {
  return existsSync(join(databaseFolder, 'pgdata'));
}

export type Reached = { name: string } & ({ bot: RunningBot } | { database: Database });

/** Only one process may open the embedded database, so beside a live bot the work goes through the bot. */
export async function withData<Value>(data: Data, work: (reached: Reached) => Promise<Value>): Promise<Value> {
  const { database: settings, home } = data;
  if (settings.kind === 'embedded') {
    const bot = await botIn(home);
    if (bot) {
      const { name } = (await (await bot.request('/local/database')).json()) as { name: string };
      // A bot on PostgreSQL does not hold the old copy.
      const isMeant = !data.oldCopyIsMeant || name === describeDatabase(settings);
      if (isMeant) return work({ bot, name: `${name}, through the running bot` });
    }
    if (!data.oldCopyIsMeant) refuseOldCopy(data);
    if (!isMade(settings.folder)) {
      throw new SetupError(
        `There is no database in ${settings.folder}. Set ERRAND_HOME or DATABASE_URL as for the bot.`,
      );
    }
  }
  const database = await connectDatabase(settings, createLogger('silent', []));
  try {
    return await work({ database, name: describeDatabase(settings) });
  } finally {
    await database.close();
  }
}
