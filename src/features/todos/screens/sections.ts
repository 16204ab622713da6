import type { TodoQuery } from '../../../../servers/todos/contract/tools.ts';
import type { Reader } from '../../../index.ts';
import { addDays, today } from '../../../lib/time/due.ts';

export type Section = 'overdue' | 'today' | 'upcoming' | 'undated' | 'done';

/** Counting is the one cost that grows with a list, so a section counts only so far, and then says "100+". */
export const COUNTED = 100;

export function sectionFilter({ now, person }: Reader, section: Section): TodoQuery {
  const day = today(now, person.zone);
  switch (section) {
    case 'overdue':
      return { overdue: true, paused: false };
    case 'today':
      return { overdue: false, dueFrom: day, dueTo: day, paused: false };
    case 'upcoming':
      return { dueFrom: addDays(day, 1), paused: false };
    case 'undated':
      return { dated: false };
    case 'done':
      return { status: 'done' };
  }
}
