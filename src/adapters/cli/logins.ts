import { join } from 'node:path';
import type { Variables } from '../../core/config/settings.ts';
import { hasTable } from '../../core/database/catalogue.ts';
import { lastPostgres } from '../../core/database/last-used.ts';
import { appliedMigrations, migrate } from '../../core/database/migrate.ts';
import { DatabaseLogins } from '../../core/tools/mcp/oauth/database-logins.ts';
import { FileLogins } from '../../core/tools/mcp/oauth/file-logins.ts';
import type { LoginId, LoginStore } from '../../core/tools/mcp/oauth/store.ts';
import { chooseData, isMade, withData } from './choose-data.ts';
import { botIn, type RunningBot } from './running-bot.ts';

interface Needs {
  /** Gives a database that has never been used its tables. */
  setUp?: boolean;
  /** Files will not do if there is a database that this shell does not name. */
  certain?: boolean;
  /** Files will do if the database cannot be opened. */
  lenient?: boolean;
}

/**
 * The shared logins, wherever the bot will look for them: through a running bot, which has the key; else in the
 * database; else in files, which the bot takes over when it starts.
 */
export async function withLogins<Value>(
  variables: Variables,
  { setUp, certain, lenient }: Needs,
  work: (logins: LoginStore, place: string) => Promise<Value>,
): Promise<Value> {
  // A login before the first real start is meant for that, even where the sandbox has been tried.
  const onlySandboxRuns = async (): Promise<boolean> =>
    !(await botIn(variables.home)) && (await botIn(join(variables.home, 'sandbox'))) !== null;
  const data = await chooseData(variables, undefined, onlySandboxRuns);
  const { home, database } = data;
  const inFiles = (): Promise<Value> => work(new FileLogins(home), `${join(home, 'oauth')}, until Errand next starts`);
  const bot = await botIn(home);
  const running = `the database of the running ${data.sandbox ? 'sandbox' : 'bot'}`;
  if (bot) return (await servesLogins(bot)) ? work(loginsOf(bot), running) : inFiles();
  if (database.kind === 'embedded' && (lastPostgres(home) ? !certain : !isMade(database.folder))) return inFiles();

  let opened = false;
  return withData(data, async (reached) => {
    if ('bot' in reached) return work(loginsOf(reached.bot), reached.name);
    const { db } = reached.database;
    if (setUp && (await appliedMigrations(db)).length === 0) await migrate(db);
    const isReady = await hasTable(db, 'oauth_logins');
    opened = true;
    return isReady ? work(new DatabaseLogins(db, { ...variables, home }), reached.name) : inFiles();
  }).catch((error: unknown) => {
    if (opened || !lenient) throw error;
    return inFiles();
  });
}

/** `errand doctor` is run beside the release before, which keeps its logins in files. */
function servesLogins(bot: RunningBot): Promise<boolean> {
  const headers = { authorization: bot.authorization };
  return fetch(`${bot.url}/local/logins`, { method: 'POST', headers }).then(({ status }) => status !== 404);
}

function loginsOf(bot: RunningBot): LoginStore {
  const remote =
    (method: keyof LoginStore) =>
    async <Result>(id: LoginId, ...rest: unknown[]): Promise<Result> =>
      (await bot.post<{ result: Result }>('/local/logins', { method, id, rest })).result;
  return {
    read: remote('read'),
    write: remote('write'),
    update: remote('update'),
    remove: remote('remove'),
    claim: remote('claim'),
    release: remote('release'),
    noteTools: remote('noteTools'),
    notedTools: remote('notedTools'),
    countUnderOtherKey: remote('countUnderOtherKey'),
  };
}
