import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SetupError } from '../../lib/errors.ts';
import type { Logger } from '../logger.ts';
import { EmbeddedSession, embeddedDialect } from './embedded-dialect.ts';
import { EmbeddedThread } from './embedded-thread.ts';
import { lockFolder } from './folder-lock.ts';
import type { Backend } from './schema.ts';

/** Random, since a file system may compress. */
const ROOM_PROBE = randomBytes(128 * 1024);
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;

/** After a panic the database starts again from its log, as soon as its disk lets it. Until then statements fail. */
export async function openEmbedded(folder: string, log: Logger): Promise<Backend> {
  const unlock = lockFolder(folder);
  const closing = new AbortController();
  let thread: EmbeddedThread;
  try {
    thread = await start(folder);
  } catch (error) {
    unlock();
    throw new SetupError(
      `ERRAND_HOME: the embedded database in ${folder} cannot start (${messageOf(error)}). Check that its disk has room.`,
    );
  }

  async function keepRunning(): Promise<void> {
    for (let cause = await thread.ended; !closing.signal.aborted; cause = await thread.ended) {
      log.error({ cause, folder }, 'the embedded database has stopped, and starts again when its disk can be written');
      const next = await startAgain(folder, closing.signal, log);
      if (!next) return;
      thread = next;
      if (closing.signal.aborted) return thread.close();
      log.warn('the embedded database is running again');
    }
  }

  const kept = keepRunning();
  const session = new EmbeddedSession(() => thread);
  return {
    dialect: embeddedDialect(session),
    forQueue: {
      executeSql: (text, values) => session.send(values?.length ? { text, values } : { script: text }),
    },
    checkDisk: () => checkRoom(folder),
    async close() {
      const { release } = await session.hold();
      closing.abort();
      await thread.close().finally(release);
      await kept;
      unlock();
    },
  };
}

async function startAgain(folder: string, signal: AbortSignal, log: Logger): Promise<EmbeddedThread | null> {
  let told = '';
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    try {
      await sleep(pause, undefined, { signal });
      return await start(folder);
    } catch (error) {
      if (signal.aborted) return null;
      const cause = messageOf(error);
      if (cause !== told) log.error({ cause, folder }, 'the embedded database cannot start yet');
      told = cause;
    }
  }
}

async function start(folder: string): Promise<EmbeddedThread> {
  await checkRoom(folder);
  const dataDir = join(folder, 'pgdata');
  if (!existsSync(dataDir)) await initialise(dataDir);
  return EmbeddedThread.start(dataDir);
}

/** Only a write shows a quota, a lack of inodes or a read-only mount, as well as a full disk. */
async function checkRoom(folder: string): Promise<void> {
  const probe = join(folder, 'room');
  await writeFile(probe, ROOM_PROBE).finally(() => rm(probe, { force: true }));
}

/** Built beside its place and then moved, so that a first start cut short leaves no half-made database. */
async function initialise(dataDir: string): Promise<void> {
  const draft = `${dataDir}.new`;
  const clear = (): Promise<void> => rm(draft, { recursive: true, force: true });
  await clear();
  await mkdir(draft, { mode: 0o700 });
  try {
    await (await EmbeddedThread.start(draft)).close();
    await rename(draft, dataDir);
  } finally {
    await clear();
  }
}
