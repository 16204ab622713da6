import { existsSync, renameSync, rmSync } from 'node:fs';
import { openDatabase } from '../../src/core/database/index.ts';
import { createLogger } from '../../src/core/logger.ts';
import { Queue } from '../../src/core/queue/queue.ts';

const template = process.argv[2];
if (!template) throw new Error('Name the folder to build the template in.');

const draft = `${template}.${process.pid}`;
const log = createLogger('warn', []);
try {
  const database = await openDatabase({ kind: 'embedded', folder: draft }, log);
  const queue = new Queue(database, log);
  await queue.open();
  await queue.close(0);
  await database.close();
  // Another test run may have finished the same template meanwhile.
  if (!existsSync(template)) renameSync(draft, template);
} finally {
  rmSync(draft, { recursive: true, force: true });
}
