import { sql } from 'kysely';
import cron, { type ScheduledTask } from 'node-cron';
import { Pump } from '../../lib/async/pump.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Logger } from '../logger.ts';
import type { Engine } from '../tasks/engine.ts';
import type { TaskStorage } from '../tasks/store/storage.ts';
import { fireDueTimers } from './timers.ts';

/** node-cron only ticks. What is due is in rows, so a missed tick loses nothing. */
export function startScheduler(
  storage: TaskStorage,
  engine: Engine,
  options: { embedded: boolean; log: Logger },
): { fireTimers(): void; stop(): Promise<void> } {
  const { log } = options;
  const pumps: Pump[] = [];
  const ticks: ScheduledTask[] = [];
  const every = (pattern: string, name: string, work: () => Promise<unknown>): Pump => {
    const pump = new Pump(
      async () => void (await work()),
      (error) => log.warn({ cause: messageOf(error) }, `could not ${name}`),
    );
    pumps.push(pump);
    // In UTC, where no hour is skipped or repeated.
    ticks.push(cron.schedule(pattern, () => pump.wake(), { timezone: 'UTC', suppressMissedWarning: true }));
    return pump;
  };

  const timers = every('* * * * * *', 'fire timers', () => fireDueTimers(storage, log));
  every('*/30 * * * * *', 'rebuild jobs', () => engine.rebuildJobs());
  if (options.embedded) {
    // PGlite has neither autovacuum nor a checkpointer.
    every('17 */5 * * * *', 'vacuum', async () => {
      await sql`vacuum (analyze)`.execute(storage.db);
      await sql`checkpoint`.execute(storage.db);
    });
  }
  return {
    fireTimers: () => timers.wake(),
    async stop() {
      await Promise.all(ticks.map((tick) => tick.destroy()));
      await Promise.all(pumps.map((pump) => pump.stop()));
    },
  };
}
