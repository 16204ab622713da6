// A process that opens the embedded database, commits rows, reports how often each commit synced, and stays.
import { setEnvironmentData } from 'node:worker_threads';
import { openDatabase } from '../../../src/core/database/index.ts';
import { createLogger } from '../../../src/core/logger.ts';

const syncs = new Int32Array(new SharedArrayBuffer(4));
setEnvironmentData('syncs', syncs);

const [folder = '', ...lists] = process.argv.slice(2);
const { db } = await openDatabase({ kind: 'embedded', folder }, createLogger('silent', []));
const syncsPerCommit: number[] = [];
for (const list of lists) {
  Atomics.store(syncs, 0, 0);
  await db.insertInto('todoLists').values({ workspace: 'T1', list, zone: 'UTC' }).execute();
  syncsPerCommit.push(Atomics.load(syncs, 0));
}
process.send?.(syncsPerCommit);
process.on('disconnect', () => process.exit());
