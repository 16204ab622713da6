import type { Due } from '../../../src/lib/time/due.ts';

export const PRIORITIES = ['low', 'medium', 'high'] as const;
export type Priority = (typeof PRIORITIES)[number];

export const TODO_STATUSES = ['open', 'done', 'archived'] as const;
export type TodoStatus = (typeof TODO_STATUSES)[number];

export const MAX_TITLE_LENGTH = 500;
export const MAX_DESCRIPTION_LENGTH = 40_000;
/** A year. */
export const MAX_LEAD_MINUTES = 366 * 24 * 60;
/** Of one pasted list. Its heading's tags and mentions are copied to every item, and so are counted for each. */
export const MAX_LIST_ITEMS = 1000;
export const MAX_LIST_TAGS = 10_000;

/** A to-do as it leaves in an export or arrives in an import. */
export interface PortableTodo {
  title: string;
  description: string;
  priority: Priority;
  due: Due | null;
  /** An RRULE without the `RRULE:` prefix; `due` is its current occurrence. */
  recurrence: string | null;
  tags: string[];
  status: TodoStatus;
  link: string | null;
  remindAtDue?: boolean;
  /** In minutes. */
  remindBefore?: number | null;
  snoozedUntil?: Due | null;
  paused?: boolean;
  completedAt?: Due | null;
  alsoArchive?: boolean;
}
