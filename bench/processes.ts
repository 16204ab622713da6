import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export interface BotProcess {
  /** Where Slack's events go. */
  url: string;
  startMs: number;
  /** Resident, with its children. */
  memoryMb(): number;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

export interface Launch {
  args: string[];
  env: Record<string, string>;
  port?: number;
  cwd?: string;
  readyPath?: string;
  eventsPath?: string;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

function residentKb(pid: number): number {
  const processes = String(execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss=']))
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const sum = (root: number | undefined): number =>
    processes.reduce((kb, [id, parent, rss = 0]) => kb + (id === root ? rss : parent === root ? sum(id) : 0), 0);
  return sum(pid);
}

export async function startBot(launch: Launch): Promise<BotProcess> {
  const { args, env, cwd, readyPath = '/readyz', eventsPath = '/slack/events' } = launch;
  const port = launch.port ?? (await freePort());
  const base = `http://127.0.0.1:${port}`;
  const began = performance.now();
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...env, PORT: String(port) },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(child, 'exit');
  const isReady = (): Promise<boolean> =>
    fetch(base + readyPath).then(
      ({ ok }) => ok,
      () => false,
    );
  while (!(await isReady())) {
    if (child.exitCode !== null || performance.now() - began > 60_000) {
      child.kill('SIGKILL');
      throw new Error(`${args.join(' ')} did not start.`);
    }
    await sleep(20);
  }
  return {
    url: base + eventsPath,
    startMs: performance.now() - began,
    memoryMb: () => residentKb(child.pid ?? 0) / 1024,
    async stop(signal) {
      child.kill(signal);
      await exited;
    },
  };
}
