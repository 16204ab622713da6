/** Scheduled work has its own queue and few slots, so that it never delays someone who is talking to Errand. */
export const SLOTS = { interactive: 200, scheduled: 8 } as const;
export type QueueName = keyof typeof SLOTS;
export const QUEUES = Object.keys(SLOTS) as QueueName[];

/** How long a job stays with a process that gives no sign of life. */
export const HOLD_SECONDS = 10;

/** "Advance this task". All state is in the task's row. */
export interface Job {
  id: string;
  taskId: string;
  lane: string;
  queue: QueueName;
  /** Goes after the other jobs of its queue, and gives way to conversations. */
  bulk?: boolean;
  /** The process that adds it also runs it, with no fetch: see `kept-jobs.ts`. */
  kept?: boolean;
}

export type JobData = Pick<Job, 'taskId' | 'lane' | 'bulk'>;
