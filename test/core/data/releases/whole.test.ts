import { expect, test } from '@jest/globals';
import { pino } from 'pino';
import { bytesOf } from '../../../../src/adapters/backup/export-file.ts';
import { readExport } from '../../../../src/adapters/backup/read-export.ts';
import { openDatabase } from '../../../../src/core/database/index.ts';
import type { TestDatabase } from '../../../support/database.ts';
import { everyRow } from '../support.ts';
import { exportOf, importExport, releasesSince, unpackDatabase } from './open-release.ts';

async function rowsOf({ settings, drop }: TestDatabase) {
  try {
    const { db, close } = await openDatabase(settings, pino({ level: 'silent' }));
    return await everyRow(db).finally(close);
  } finally {
    await drop();
  }
}

test.each(releasesSince('0.1.0'))(
  'the export and the embedded database of %s open with the same rows, and lose none',
  async (release) => {
    const imported = await rowsOf(await importExport(release));
    const unpacked = await rowsOf(await unpackDatabase(release));
    // An import voids the sign-in links that were pending.
    expect(imported).toEqual({ ...unpacked, sign_ins: [] });
    const header = await readExport(bytesOf(exportOf(release)), () => {});
    expect(Object.values(unpacked).flat().length).toBeGreaterThanOrEqual(header.rows);
  },
);
