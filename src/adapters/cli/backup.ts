import type { Command } from 'commander';
import type { DataFlags } from './choose-data.ts';
import type { ImportFlags } from './move-data.ts';

const WHICH_DATABASE = `
The database is the one that DATABASE_URL names, or else the embedded one in ERRAND_HOME.
No Slack variable is needed. The command says which database it uses.`;

/** The options and the help of a command that works on the stored data. */
export function onStoredData(command: Command): Command {
  return command
    .option('--sandbox', "use the sandbox's data")
    .option('--no-sandbox', "never use the sandbox's data")
    .option('--embedded', 'use the embedded database that a move to PostgreSQL left behind')
    .addHelpText('after', WHICH_DATABASE);
}

export function registerBackup(program: Command): void {
  onStoredData(program.command('export'))
    .description('write everything stored to a file; the bot may be running')
    .argument('<file>', 'where to write; a name that ends in .gz is compressed')
    .action(async (file: string, flags: DataFlags) => (await import('./move-data.ts')).exportTo(file, flags));
  onStoredData(program.command('import'))
    .description('load an export, all or nothing; the bot must be stopped')
    .argument('<file>', 'what "errand export" wrote')
    .option('--replace', 'drop the data that the database holds, and overwrite files that differ')
    .option('--check', 'only check that the file is sound')
    .action(async (file: string, flags: ImportFlags) => (await import('./move-data.ts')).importFrom(file, flags));
}
