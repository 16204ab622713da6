import { dirname } from 'node:path';
import { describeDatabase, type Environment, readVariables } from '../../core/config/settings.ts';
import { connectDatabase } from '../../core/database/index.ts';
import { lastPostgres, noteDatabase, refuseOldCopy } from '../../core/database/last-used.ts';
import { MIGRATIONS } from '../../core/database/migrate.ts';
import { createLogger } from '../../core/logger.ts';
import { messageOf, SetupError } from '../../lib/errors.ts';
import { readConfigFile } from '../../wiring/config.ts';
import { bytesOf, saveExport } from '../backup/export-file.ts';
import { loadExport } from '../backup/load-export.ts';
import { readExport } from '../backup/read-export.ts';
import { FileRestore } from '../backup/restore-files.ts';
import { exportOf } from '../backup/write-export.ts';
import { type Data, type DataFlags, dataByFlags, withData } from './choose-data.ts';
import { counted, showProgress } from './progress.ts';
import { botIn, type RunningBot } from './running-bot.ts';

export interface ImportFlags extends DataFlags {
  replace?: boolean;
  check?: boolean;
}

// Neither command needs the config file: a backup must not wait for the variables that it names.

export async function exportTo(file: string, flags: DataFlags): Promise<void> {
  // By exiting, so that the half-written file is removed.
  process.once('SIGINT', () => process.exit(130)).once('SIGTERM', () => process.exit(143));
  const data = await dataByFlags(readVariables(process.env), flags);
  await withData(data, async (reached) => {
    console.log(`Exporting ${reached.name}…`);
    const bytes = 'bot' in reached ? exportThrough(reached.bot, data.sandbox) : exportOf(reached.database, data);
    const { rows } = await saveExport(file, bytes, showProgress('Exporting'));
    console.log(`Wrote ${counted(rows, 'row')} to ${file}.`);
  }).catch((error: unknown) => {
    throw new SetupError(`Cannot export to ${file}. ${sentence(error)}`);
  });
}

async function* exportThrough(bot: RunningBot, sandbox: boolean): AsyncGenerator<Uint8Array> {
  const { body } = await bot.request(sandbox ? '/local/export?sandbox' : '/local/export');
  try {
    yield* body ?? [];
  } catch {
    throw new SetupError('The bot broke off: it was stopped, or its log says why.');
  }
}

export async function importFrom(file: string, flags: ImportFlags): Promise<void> {
  const variables = readVariables(process.env);
  const refuse = (error: unknown): never => {
    throw new SetupError(`Cannot import ${file}. ${sentence(error)} Nothing was changed.`);
  };
  // Read twice, so that a bad file does not so much as create a database.
  const header = await readExport(bytesOf(file), showProgress('Checking')).catch(refuse);
  const contents = `${counted(header.rows, 'row')}, exported at ${header.createdAt}`;
  if (flags.check) return console.log(`${file} is sound: ${contents}.`);

  const data = await dataByFlags(variables, flags, () => header.sandbox);
  const { database: target } = data;
  // A bot on PostgreSQL holds no lock on the embedded database.
  if (target.kind === 'embedded' && (await botIn(data.home))) {
    refuse(`Errand is running on ${data.home}. Stop it first, and if it uses PostgreSQL, set DATABASE_URL.`);
  }
  // With --replace the old copy is dropped unread, which is the way back from PostgreSQL.
  if (!flags.replace && !data.oldCopyIsMeant) refuseOldCopy(data);
  console.log(`Importing into ${describeDatabase(target)}…`);
  const { db, close } = await connectDatabase(target, createLogger('silent', [])).catch(refuse);
  const files = new FileRestore({ home: data.home, publish: publishFolder(variables.env) });
  const loading = { replace: flags.replace ?? false, onProgress: showProgress('Importing'), files };
  await loadExport(db, bytesOf(file), loading)
    .catch(async (error: unknown) => {
      await files.discard();
      refuse(error);
    })
    .finally(close);
  const restored = await files.commit();
  const later = MIGRATIONS.length - header.migrations.length;
  console.log(`Imported ${contents}${later > 0 ? `, and ran ${counted(later, 'later migration')}` : ''}.`);
  for (const [folder, { length }] of Map.groupBy(restored, dirname)) {
    console.log(`Restored ${counted(length, 'file')} to ${folder}.`);
  }
  if (!header.sandbox || target.kind === 'embedded') noteMove(data);
}

/** From the import on, and not only from the first start there, the other database is the old copy. */
function noteMove({ home, database }: Data): void {
  const left = lastPostgres(home);
  noteDatabase(home, database);
  if (left && database.kind === 'embedded') {
    console.log(`Errand now starts on the embedded database. If it should stay on ${left}, set DATABASE_URL.`);
  }
}

function publishFolder(env: Environment): string | undefined {
  try {
    return readConfigFile(env).publish.folder;
  } catch (error) {
    console.error(`Going on without the config, and so without publish.folder. ${sentence(error)}`);
    return undefined;
  }
}

function sentence(error: unknown): string {
  return messageOf(error).replace(/\.?$/, '.');
}
