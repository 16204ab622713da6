import { readdir, readFile } from 'node:fs/promises';

interface Listed {
  pid: number;
  parent: number;
  group: number;
  session: number;
}

/**
 * What a command has started outside its own process group, as `timeout`, `setsid` and a shell with job control do.
 * The command leads its group and its session. Only Linux lists processes in /proc, so elsewhere this finds none.
 */
export async function descendantsOf(leader: number): Promise<number[]> {
  const all = await listProcesses();
  const children = Map.groupBy(all, ({ parent }) => parent);
  const found = new Set(all.filter(({ session }) => session === leader));
  for (const { pid } of found) for (const child of children.get(pid) ?? []) found.add(child);
  return [...found].filter(({ group }) => group !== leader).map(({ pid }) => pid);
}

/** A negative target is a process group. Returns the targets that are still there. */
export function signalAll(targets: number[], signal: NodeJS.Signals | 0): number[] {
  return targets.filter((target) => {
    try {
      return process.kill(target, signal);
    } catch {
      return false;
    }
  });
}

async function listProcesses(): Promise<Listed[]> {
  const names = await readdir('/proc').catch(() => []);
  const listed: Listed[] = [];
  for (const name of names.filter((entry) => /^\d+$/.test(entry))) {
    const stat = await readFile(`/proc/${name}/stat`, 'utf8').catch(() => null);
    if (!stat) continue;
    // The fields follow the program's name, which is in brackets and may hold spaces.
    const [_state, parent = 0, group = 0, session = 0] = stat
      .slice(stat.lastIndexOf(')') + 2)
      .split(' ', 4)
      .map(Number);
    listed.push({ pid: Number(name), parent, group, session });
  }
  return listed;
}
