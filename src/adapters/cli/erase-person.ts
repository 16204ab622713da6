import { createInterface } from 'node:readline';
import { readVariables } from '../../core/config/settings.ts';
import { type Erasure, type ErasureReport, erasePerson } from '../../core/data/erase.ts';
import { appliedMigrations, MIGRATIONS } from '../../core/database/migrate.ts';
import { tableRulesOf } from '../../core/features/define-feature.ts';
import { loadExtensions } from '../../core/features/extensions.ts';
import { definitionsOf } from '../../core/features/registry.ts';
import { BUILT_IN_FEATURES } from '../../features/index.ts';
import { SetupError } from '../../lib/errors.ts';
import { readConfigFile } from '../../wiring/config.ts';
import { type DataFlags, dataByFlags, type Reached, withData } from './choose-data.ts';
import { counted } from './progress.ts';

export interface EraseFlags extends DataFlags {
  yes?: boolean;
  dryRun?: boolean;
}

export async function erase(person: string, flags: EraseFlags): Promise<void> {
  await withData(await dataByFlags(readVariables(process.env), flags), async (reached) => {
    console.log(`Looking for ${person} in ${reached.name}…`);
    const { name, deleted, anonymised, audited, files } = await run(reached, { person, dryRun: true });
    const kept = `The audit log cannot be changed, and names them in ${counted(audited, 'row')}.`;
    if (sum(deleted) + sum(anonymised) === 0) return console.log(`There is nothing to erase. ${kept}`);
    // People choose their names, and a terminal obeys control characters.
    if (name) console.log(`That is ${name.replace(/\p{Cc}/gu, ' ')}.`);
    console.log(`To delete: ${listed(deleted)}.\nTo keep without their id: ${listed(anonymised)}.\n${kept}`);
    if (files.length > 0) console.log(`Published files to delete:\n${files.join('\n')}`);
    if (flags.dryRun) return;
    if (!flags.yes && (await ask('This cannot be undone. Type the member id to go on: ')) !== person) {
      throw new SetupError('Not confirmed, so nothing was erased. A script can pass --yes.');
    }
    console.log('Erasing…');
    await run(reached, { person, dryRun: false });
    console.log(`Erased ${person}. Earlier exports, and messages in Slack, are as they were.`);
  });
}

async function run(reached: Reached, erasure: Erasure): Promise<ErasureReport> {
  if ('bot' in reached) return reached.bot.post('/local/erase', erasure);
  const { db } = reached.database;
  if ((await appliedMigrations(db)).length < MIGRATIONS.length) {
    throw new SetupError('This release of Errand has not run on that database yet. Start it once, and try again.');
  }
  const features = [...BUILT_IN_FEATURES, ...definitionsOf(await loadExtensions(readConfigFile(process.env)))];
  return erasePerson(db, tableRulesOf(features), erasure, new Date());
}

async function ask(question: string): Promise<string> {
  process.stderr.write(question);
  const lines = createInterface({ input: process.stdin });
  try {
    for await (const line of lines) return line.trim();
    return '';
  } finally {
    lines.close();
  }
}

function sum(rows: Record<string, number>): number {
  return Object.values(rows).reduce((total, count) => total + count, 0);
}

function listed(rows: Record<string, number>): string {
  const tables = Object.entries(rows).map(([table, count]) => `${table} ${count}`);
  return tables.length > 0 ? `${counted(sum(rows), 'row')} (${tables.join(', ')})` : 'nothing';
}
