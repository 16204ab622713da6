import { existsSync, fsyncSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { fromPglite } from 'pg-boss';
import { EmbeddedDialect } from './embedded-dialect.ts';
import { lockFolder } from './folder-lock.ts';
import type { Backend } from './index.ts';

/** The system caches the files anyway, and WebAssembly never gives memory back. */
const SMALL_CACHE = ['-c', 'shared_buffers=24MB'];

interface NodeFsModule {
  NODEFS: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } };
}

/** PGlite's file system ignores fsync, so a power cut would lose acknowledged requests. */
class SyncingFS extends NodeFS {
  override async init(...args: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...args);
    const addFsync = (module: unknown): void => {
      (module as NodeFsModule).NODEFS.stream_ops.fsync = (stream) => {
        if (stream.nfd !== undefined) fsyncSync(stream.nfd);
        return 0;
      };
    };
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), addFsync] } };
  }
}

export async function openEmbedded(folder: string): Promise<Backend> {
  const unlock = lockFolder(folder);
  try {
    // The optimising compiler costs hundreds of megabytes on PGlite's WebAssembly. After launch, one flag does not
    // imply the others.
    setFlagsFromString('--liftoff-only --no-wasm-dynamic-tiering --no-wasm-tier-up');
    const dataDir = join(folder, 'pgdata');
    if (!existsSync(dataDir)) await initialise(dataDir);
    const pglite = await start(dataDir);
    return {
      dialect: new EmbeddedDialect(pglite),
      forQueue: fromPglite(pglite),
      close: async () => {
        await pglite.close();
        unlock();
      },
    };
  } catch (error) {
    unlock();
    throw error;
  }
}

/** Built beside its place and then moved, so that a first start cut short leaves no half-made database. */
async function initialise(dataDir: string): Promise<void> {
  const draft = `${dataDir}.new`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { mode: 0o700 });
  await (await start(draft)).close();
  renameSync(draft, dataDir);
}

function start(dataDir: string): Promise<PGlite> {
  return PGlite.create({
    fs: new SyncingFS(dataDir),
    startParams: [
      ...PGlite.defaultStartParams.filter((flag) => flag !== '-F'),
      '-c',
      'wal_sync_method=fsync',
      ...SMALL_CACHE,
    ],
  });
}
