import type { PersonalKind } from '../../../lib/text/personal-data.ts';
import type { Clock } from '../../clock.ts';
import type { Db } from '../../database/schema.ts';
import { transact } from '../../database/transaction.ts';
import { saveForLater, saveMessages } from '../../outbox/store.ts';
import type { Queue } from '../../queue/queue.ts';
import type { Services } from '../../services.ts';
import type { TraceRow } from '../../traces/trace.ts';
import type { Request } from '../../types/request.ts';
import { createTasks, newTasks } from './create-tasks.ts';
import type { Saving } from './save-checkpoints.ts';

/** What everything that changes tasks needs. */
export interface TaskStorage {
  db: Db;
  queue: Queue;
  clock: Clock;
  /** Shares a statement with other checkpoints, and sets its messages going. False means that the task has changed hands. */
  saveCheckpoint(saving: Saving): Promise<boolean>;
  /** The kinds of personal data that are kept out of traces and channels. */
  personalData(): readonly PersonalKind[];
  /** Hears of each trace as it is made. */
  observe?(row: TraceRow, request: Request): void;
  /** New rows are in the outbox. */
  wakeOutbox(): void;
}

export function committer({ db, queue, wakeOutbox }: TaskStorage): Services['commit'] {
  return async (work) => {
    const result = await transact(db, (trx) =>
      work({
        db: trx,
        send: (messages, options) =>
          options ? saveForLater(trx, messages, options.afterMs) : saveMessages(trx, messages),
        start: async (requests) => void (await createTasks(trx, queue, newTasks(requests))),
      }),
    );
    wakeOutbox();
    queue.wake('scheduled');
    return result;
  };
}
