import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';

const KILL_DESCENDANTS = fileURLToPath(new URL(`./kill-descendants${extname(import.meta.url)}`, import.meta.url));

/** The first line names the command's group, and a second dismisses the watchdog. Input that ends sooner means death. */
const SCRIPT = `
  trap '' HUP INT TERM
  read -r group && [ -n "$group" ] || exit 0
  read -r dismissed && exit 0
  kill -s STOP -- "-$group"
  "$1" "$2" "$group"
  kill -s KILL -- "-$group"`;

export interface Watchdog {
  watch(group: number): void;
  dismiss(): void;
}

/**
 * Starts a process that kills a command if Errand dies first. No handler runs on SIGKILL, but the kernel closes the
 * pipe. It is in a session of its own, so a signal to Errand's process group does not reach it.
 */
export async function startWatchdog(): Promise<Watchdog> {
  const child = spawn('/bin/sh', ['-c', SCRIPT, 'errand-watchdog', process.execPath, KILL_DESCENDANTS], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  await once(child, 'spawn');
  // Somebody may have killed it, which is no reason to fail the command.
  child.stdin.on('error', () => {});
  return { watch: (group) => void child.stdin.write(`${group}\n`), dismiss: () => void child.stdin.end('\n') };
}
