import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, ToolRefusal } from '../../src/lib/errors.ts';
import { descendantsOf, signalAll } from './process-tree.ts';
import { startWatchdog } from './watchdog.ts';

const GRACE_MS = 2000;
const POLL_MS = 25;

export interface Launch {
  words: string[];
  folder: string;
  env: Record<string, string>;
  signal: AbortSignal;
  onOutput(stream: 'stdout' | 'stderr', text: string): void;
}

export interface Ending {
  exitCode: number | null;
  signal: string | null;
  /** It was ended because the launch's signal was aborted. */
  stopped: boolean;
}

/** Nothing in the command's process group outlives this call, or this process. */
export async function runProcess(launch: Launch): Promise<Ending> {
  const watchdog = await startWatchdog().catch((error: unknown) => {
    throw new ToolRefusal('not_started', `The command was not started, as /bin/sh could not be (${messageOf(error)}).`);
  });
  try {
    return await runWatched(launch, watchdog.watch);
  } finally {
    watchdog.dismiss();
  }
}

async function runWatched(
  { words, folder, env, signal, onOutput }: Launch,
  watch: (group: number) => void,
): Promise<Ending> {
  const [program = '', ...args] = words;
  signal.throwIfAborted();
  const child = spawn(program, args, { cwd: folder, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const group = child.pid;
  if (group === undefined) {
    const [error] = await once(child, 'error');
    const advice = 'Check its folder, and give its full path or a PATH under env.';
    throw new ToolRefusal('not_started', `${program} could not start (${messageOf(error)}). ${advice}`);
  }
  watch(group);
  const streams = ['stdout', 'stderr'] as const;
  for (const name of streams) child[name].setEncoding('utf8').on('data', (text: string) => onOutput(name, text));
  const closed = new Promise((resolve) => child.once('close', resolve));

  const stopped = await once(child, 'exit', { signal }).then(
    () => false,
    () => true,
  );
  // A command that ends by itself may mean to leave a daemon running outside its group.
  await end([-group, ...(stopped ? await descendantsOf(group) : [])]);
  // Such a daemon may hold the pipes open for ever.
  await Promise.race([closed, sleep(GRACE_MS, null, { ref: false })]);
  for (const name of streams) child[name].destroy();
  return { exitCode: child.exitCode, signal: child.signalCode, stopped };
}

async function end(targets: number[]): Promise<void> {
  let left = signalAll(targets, 'SIGTERM');
  for (const deadline = performance.now() + GRACE_MS; left.length > 0 && performance.now() < deadline; ) {
    await sleep(POLL_MS);
    left = signalAll(left, 0);
  }
  signalAll(left, 'SIGKILL');
}
