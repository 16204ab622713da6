import type { TimerChanges } from '../../src/core/timers/store.ts';
import type { NewTimer, Repeat } from '../../src/core/types/timer.ts';
import { mapGivingWay } from '../../src/lib/async/give-way.ts';
import { fingerprint } from '../../src/lib/ids.ts';
import type { Due } from '../../src/lib/time/due.ts';
import { nextOccurrence } from '../../src/lib/time/recurrence.ts';
import type { StoredTodo } from './contract/list.ts';
import { nextDigest } from './digest.ts';
import type { Draft } from './draft.ts';
import { isActive, leadMinutes, momentOf, reminderBasis, timedSeries } from './reminder.ts';

interface TimerKind {
  prefix: string;
  workflow: string;
  bulk: boolean;
  /** Everything that decides the timer; null when the to-do has none. */
  basis(todo: StoredTodo, zone: string): string | null;
  dueAt(todo: StoredTodo, zone: string, now: Date): Due | null;
  repeat(todo: StoredTodo, zone: string): Repeat | null;
  input(todo: StoredTodo): Record<string, unknown>;
}

const REMINDER: TimerKind = {
  prefix: 'remind',
  workflow: 'todo.remind',
  bulk: false,
  basis: reminderBasis,
  dueAt: (todo) => todo.remindAt,
  repeat: (todo, zone) => repeatOf(todo, zone, leadMinutes(todo)),
  input: ({ number }) => ({ number }),
};

const SNOOZE: TimerKind = {
  ...REMINDER,
  prefix: 'snooze',
  basis: (todo) => (isActive(todo) ? todo.snoozedUntil : null),
  dueAt: (todo, _zone, now) => ifAhead(todo.snoozedUntil, now),
  repeat: () => null,
  input: ({ number }) => ({ number, snoozed: true }),
};

const ARCHIVE: TimerKind = {
  prefix: 'archive',
  workflow: 'todo.archive',
  bulk: true,
  basis: (todo, zone) => {
    if (!todo.alsoArchive || todo.due === null || todo.paused || todo.status === 'deleted') return null;
    // A series archives by its rule, so finishing an occurrence early, even the last, leaves the timer alone.
    const series = timedSeries(todo, zone);
    if (series) return JSON.stringify(series);
    return isActive(todo) ? momentOf(todo.due, zone) : null;
  },
  dueAt: (todo, zone, now) => {
    if (!isActive(todo) || todo.due === null) return null;
    const series = timedSeries(todo, zone);
    const own = ifAhead(momentOf(todo.due, zone), now);
    const byRule = series && nextOccurrence(series, now);
    return own && byRule && new Date(own) < new Date(byRule) ? own : (byRule ?? own);
  },
  repeat: (todo, zone) => repeatOf(todo, zone, 0),
  input: () => ({}),
};

/**
 * A timer is touched only when what decides it has changed. Setting it afresh would repeat a reminder that has come,
 * or drop one that is due and not yet fired.
 */
export async function timerChanges(draft: Draft): Promise<TimerChanges> {
  const { workspace, list, shared } = draft.access;
  const { zone } = draft.list;
  const channel = shared ? list : null;
  const changes = digestChanges(draft);
  await mapGivingWay(draft.changed(), ({ before, after }) => {
    for (const kind of [REMINDER, SNOOZE, ARCHIVE]) {
      const basis = kind.basis(after, zone);
      if (basis === (before && kind.basis(before, draft.listBefore.zone))) continue;
      const key = `${kind.prefix}:${workspace}:${list}:${after.number}`;
      const dueAt = basis && kind.dueAt(after, zone, draft.now);
      if (dueAt) {
        const input = { list: channel, ...kind.input(after) };
        const action = { kind: 'start', workflow: kind.workflow, input, channel, bulk: kind.bulk } as const;
        const person = shared ? after.author : list;
        changes.set.push({ key, workspace, person, dueAt, action, repeat: kind.repeat(after, zone) });
      } else if (before) changes.cancel.push(key);
    }
  });
  return changes;
}

function digestChanges({ access, list, listBefore, now }: Draft): TimerChanges {
  const untouched = list.digest === listBefore.digest || fingerprint(list.digest) === fingerprint(listBefore.digest);
  if (untouched && list.zone === listBefore.zone) return { set: [], cancel: [] };
  const key = `digest:${access.workspace}:${access.list}`;
  const next = list.digest && nextDigest(list.digest, list.digest.zone ?? list.zone, now);
  if (!next) return { set: [], cancel: [key] };
  const channel = access.shared ? access.list : null;
  const timer: NewTimer = {
    ...next,
    key,
    workspace: access.workspace,
    person: access.caller.person,
    action: {
      kind: 'start',
      workflow: 'todo.digest',
      input: { list: channel, action: 'scheduled' },
      channel,
      bulk: true,
    },
  };
  return { set: [timer], cancel: [] };
}

function repeatOf(todo: StoredTodo, zone: string, lead: number): Repeat | null {
  const series = timedSeries(todo, zone);
  return series && { ...series, leadMinutes: lead };
}

function ifAhead(moment: Due | null, now: Date): Due | null {
  return moment !== null && new Date(moment) > now ? moment : null;
}
