// The thread in which PGlite runs. It takes statements in the order in which they were sent.
import { fsyncSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite, parse, protocol } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { collectLargeGarbage } from '../../lib/async/collect-garbage.ts';
import { messageOf } from '../../lib/errors.ts';
import { PLANNER_SETTINGS, preparedName } from './prepared.ts';

export interface WorkerStart {
  dataDir: string;
  wasm: object;
}

/** A script may hold several statements, and takes no values. */
export type Order = { text: string; values: readonly unknown[] } | { script: string } | { close: true };

export interface Outcome {
  rows: unknown[];
  affectedRows?: number;
  command?: string;
}

export type Report = { outcome: Outcome } | { error: { message: string } } | { stopped: string };

/** The system caches the files anyway, and WebAssembly never gives memory back. */
const SMALL_CACHE = ['-c', 'shared_buffers=16MB'];
/** Of work, so a plan that has turned slow is soon made anew. */
const REPLAN_AFTER_MS = 2000;
/** How PGlite leaves its main loop after an ordinary error. */
const ERROR_EXIT = 100;
/** ENOSPC, as WebAssembly numbers it. */
const NO_SPACE = 51;

interface PostgresModule {
  NODEFS: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } };
  _PostgresMainLoopOnce(): void;
}

let lastWords: string | undefined;

const report = (message: Report): void => parentPort?.postMessage(message);

/** This ends only the thread. */
function stop(error: unknown): never {
  // An error of PGlite's file system has a number, and no message.
  const { errno } = Object(error);
  const cause =
    errno === NO_SPACE ? 'No space left on device' : errno ? `file system error ${errno}` : messageOf(error);
  report({ stopped: lastWords ?? cause });
  process.exit(1);
}

/** PGlite's file system ignores fsync, so a power cut would lose acknowledged requests. */
class SyncingFS extends NodeFS {
  override async init(...args: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...args);
    const addFsync = (module: unknown): void => {
      (module as PostgresModule).NODEFS.stream_ops.fsync = (stream) => {
        if (stream.nfd !== undefined) fsyncSync(stream.nfd);
        return 0;
      };
    };
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), addFsync] } };
  }
}

/** After a panic, as on a full disk, PGlite would call the dead server again for ever. */
function stopOnPanic(postgres: PostgresModule): void {
  const runOnce = postgres._PostgresMainLoopOnce;
  postgres._PostgresMainLoopOnce = () => {
    try {
      runOnce();
    } catch (error) {
      if ((error as { status?: number }).status === ERROR_EXIT) throw error;
      stop(error);
    }
  };
}

/** The types of each prepared statement's parameters, by its name. */
const prepared = new Map<string, number[]>();

/** PGlite's own `query` has no prepared statements, so these go by PostgreSQL's protocol. */
async function runPrepared(pglite: PGlite, name: string, text: string, given: readonly unknown[]): Promise<Outcome> {
  const { serialize } = protocol;
  const exchange = (...messages: Uint8Array[]): ReturnType<PGlite['execProtocolStream']> =>
    pglite.execProtocolStream(Buffer.concat([...messages, serialize.sync()]), { syncToFs: false });
  let types = prepared.get(name);
  if (!types) {
    const described = await exchange(serialize.parse({ name, text }), serialize.describe({ type: 'S', name }));
    types = parse.parseDescribeStatementResults(described);
    prepared.set(name, types);
  }
  const values = given.map((value, at) =>
    value == null ? null : (pglite.serializers[types[at] ?? 0] ?? String)(value),
  );
  const answer = await exchange(
    serialize.bind({ statement: name, values }),
    serialize.describe({ type: 'P' }),
    serialize.execute({}),
  );
  return parse.parseResults(answer, pglite.parsers)[0] ?? { rows: [] };
}

let busyMs = 0;

/** PGlite has no autovacuum, which is what makes a server plan again for tables that have grown. */
async function replanNowAndThen(pglite: PGlite, tookMs: number): Promise<void> {
  busyMs += tookMs;
  if (busyMs < REPLAN_AFTER_MS) return;
  busyMs = 0;
  await pglite.exec('discard plans');
}

async function carryOut(pglite: PGlite, order: Order): Promise<Outcome> {
  if ('text' in order) {
    const { text, values } = order;
    const began = performance.now();
    const name = preparedName(text);
    const running = name ? runPrepared(pglite, name, text, values) : pglite.query(text, [...values]);
    const { rows, affectedRows, command } = await running;
    await replanNowAndThen(pglite, performance.now() - began);
    return { rows, affectedRows, command };
  }
  if ('close' in order) {
    await pglite.close();
    return { rows: [] };
  }
  try {
    return { rows: (await pglite.exec(order.script)).flatMap(({ rows }) => rows) };
  } catch (error) {
    // A script may have begun a transaction, which would refuse everybody's next statement.
    await pglite.exec('rollback');
    throw error;
  }
}

/** An Error crosses to another thread without its own fields, such as `code`. */
function fieldsOf(error: unknown): { message: string } {
  const { query: _query, params: _params, queryOptions: _options, ...fields } = Object(error);
  return { ...fields, message: messageOf(error) };
}

const { dataDir, wasm } = workerData as WorkerStart;
const pglite = await PGlite.create({
  fs: new SyncingFS(dataDir),
  pgliteWasmModule: wasm,
  startParams: [
    ...PGlite.defaultStartParams.filter((flag) => flag !== '-F'),
    ...['-c', 'wal_sync_method=fsync'],
    ...SMALL_CACHE,
  ],
  initDbStartParams: SMALL_CACHE,
  onStderr(line) {
    lastWords ??= /^[^[]*\[\d+\] (?:PANIC|FATAL): +(.*)/.exec(line)?.[1];
    return false;
  },
}).catch(stop);
stopOnPanic(pglite.Module as unknown as PostgresModule);
await pglite.exec(PLANNER_SETTINGS);
collectLargeGarbage();
report({ outcome: { rows: [] } });

let last: Promise<void> = Promise.resolve();
parentPort?.on('message', (order: Order) => {
  last = last
    .then(() => carryOut(pglite, order))
    .then(
      (outcome) => report({ outcome }),
      (error: unknown) => report({ error: fieldsOf(error) }),
    );
});
