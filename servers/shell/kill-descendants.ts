// A program that the watchdog runs once Errand is dead. Its argument is the process id of a command.
import { descendantsOf, signalAll } from './process-tree.ts';

const leader = Number(process.argv[2]);
// Session 0 and session 1 are the system's.
if (!(leader > 1)) throw new Error('Give the process id of a command.');
// They are stopped before they are killed, so that a child which one starts meanwhile can still be traced to it.
const stopped = new Set<number>();
for (let before = -1; stopped.size > before; ) {
  before = stopped.size;
  for (const pid of signalAll(await descendantsOf(leader), 'SIGSTOP')) stopped.add(pid);
}
signalAll([...stopped], 'SIGKILL');
