import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { sql } from 'kysely';
import { Checksum } from '../../../src/adapters/backup/format.ts';
import type { Db } from '../../../src/core/database/schema.ts';
import { CLI } from '../../support/process.ts';

/** Runs the command in a process of its own, with only the given environment. */
export function errand(args: string[], env: Record<string, string>, input = '') {
  return new Promise<{ code: number; output: string }>((done) => {
    const options = { env: { PATH: process.env.PATH, ...env } };
    const child = execFile(process.execPath, [resolve(CLI), ...args], options, (error, stdout, stderr) =>
      done({ code: error ? Number(error.code) || -1 : 0, output: stdout + stderr }),
    );
    child.stdin?.end(input);
  });
}

/** Every row of every table, as text. It does not use the product's own list of tables. */
export async function everyRow(db: Db, schemas = ['public']): Promise<Record<string, string[]>> {
  const { rows: tables } = await sql<{ schemaname: string; tablename: string }>`
    select schemaname::text, tablename::text from pg_tables
    where schemaname = any(${schemas}::text[]) and tablename !~ '^(kysely_|migrated_objects)'`.execute(db);
  const found: Record<string, string[]> = {};
  for (const { schemaname, tablename } of tables) {
    await db.transaction().execute(async (trx) => {
      await sql`set local timezone = 'UTC'`.execute(trx);
      const { rows } = await sql<{
        row: string;
      }>`select t::text as row from ${sql.id(schemaname, tablename)} t`.execute(trx);
      found[tablename] = rows.map(({ row }) => row).sort();
    });
  }
  return found;
}

/** A file with a right checksum. */
export function sealed(lines: string[]): Buffer {
  const checksum = new Checksum();
  return Buffer.from(`${lines.map((line) => checksum.add(line)).join('')}{"sha256":"${checksum.digest()}"}\n`);
}
