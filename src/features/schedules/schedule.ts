import type { Identity, TaskStatus, TimerState } from '../../index.ts';

export const MAX_SCHEDULES = 50;
export const MAX_SCHEDULED_LENGTH = 4000;

export interface ScheduleSeries {
  /** An RRULE, or null for a single run. */
  rule: string | null;
  /** Local `YYYY-MM-DDTHH:mm:ss` for a repeat; with its offset for a single run. */
  start: string;
  zone: string;
}

/** A request that is made again for its owner at set times. Its due times are rows of `timers`. */
export interface Schedule extends Identity {
  id: string;
  /** What its owner calls it. */
  number: number;
  /** As Slack would send it. */
  text: string;
  /** Null is the owner's DM. */
  channel: string | null;
  series: ScheduleSeries;
  /** Those of the token that made it, which bind its runs. */
  scopes: string[] | null;
  status: 'active' | 'paused' | 'removed';
  createdAt: Date;
}

/** What became of one due time. */
export interface ScheduleRun {
  dueAt: Date;
  timer: TimerState;
  /** Null when no task was started. */
  status: TaskStatus | null;
  cause: string | null;
}
