import type { Generated } from 'kysely';
import type { NewTimer } from '../../../src/core/types/timer.ts';
import { addDays, type Due, hasTime, inZone } from '../../../src/lib/time/due.ts';

/** `dropped` was deleted from its list, and `withdrawn` was taken back or given to somebody else. */
export type AssignmentState = 'offered' | 'open' | 'done' | 'dropped' | 'declined' | 'unanswered' | 'withdrawn';

export interface AssignmentsTable {
  id: string;
  workspace: string;
  asker: string;
  holder: string;
  /** The holder's task that asked them. Null on a channel's list, where nobody is asked first. */
  offer: string | null;
  channel: string | null;
  number: number | null;
  title: string;
  state: AssignmentState;
  due: Due | null;
  deadline: Date | null;
  nudges: Generated<number>;
  nudgedAt: Date | null;
  /** The task that sent the last nudge. */
  nudgedIn: string | null;
  updatedAt: Date;
}

declare module '../../../src/core/database/schema.ts' {
  interface Schema {
    assignments: AssignmentsTable;
  }
}

export interface AssignmentEvent {
  what: 'assigned' | 'reassigned' | 'done' | 'doneOnce' | 'moved' | 'dropped' | 'reopened';
  title: string;
  due: Due | null;
  /** Who has it after `reassigned`, if anybody. */
  assignee?: string | null;
}

/** What one write has to tell one person. */
export interface AssignmentNews {
  by: string;
  /** A new assignee. The notice is then a task of `by`, who has to hear if Slack refuses it. */
  to?: string;
  channel: string | null;
  events: AssignmentEvent[];
  more: number;
}

export function assignmentId(offer: string, index: number): string {
  return `${offer}.${index}`;
}

export function overdueKey(id: string): string {
  return `overdue:${id}`;
}

/** Null once that time has passed. A whole day ends at midnight, so its notice waits for the morning. */
export function overdueTimer(
  { id, workspace, asker, due }: Pick<AssignmentsTable, 'id' | 'workspace' | 'asker' | 'due'>,
  zone: string,
  now: Date,
): NewTimer | null {
  const at = due && inZone(hasTime(due) ? due : `${addDays(due, 1)}T09:00:00`, zone).toJSDate();
  if (!at || at <= now) return null;
  const action = { kind: 'start', workflow: 'todo.late', input: { id }, channel: null, bulk: true } as const;
  return { key: overdueKey(id), workspace, person: asker, dueAt: at.toISOString(), action, repeat: null };
}
