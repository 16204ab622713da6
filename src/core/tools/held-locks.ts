import { z } from 'zod';
import { findPeople } from '../access/people-store.ts';
import type { Db } from '../database/schema.ts';
import { FinalError, Postponed } from '../errors.ts';
import { summariseTasks } from '../tasks/store/find.ts';
import { changeLock, type HeldLock, liveLocks, saveLock } from '../tasks/store/held-locks.ts';
import type { HookContext } from '../types/hook.ts';
import { isService, serviceName } from '../types/service-account.ts';
import { formatMoment } from '../wording/format.ts';
import { messages } from '../wording/index.ts';
import { taskCalling } from './locks.ts';

// Locks that outlast a call: a person's, and a whole task's. They share their keys with the tools' own locks.

type Party = Pick<HookContext, 'person' | 'language' | 'now' | 'taskId'>;

/** The `holder` of a person's lock. */
export const BY_PERSON = 'person';

/** Who holds it, why, and until when. */
export function describeLock(
  party: Omit<Party, 'taskId'>,
  { key, person, taskId, title, reason, until }: HeldLock,
): string {
  const t = messages(party.language).locks;
  if (taskId) return t.heldByTask(key, `<@${person}>`, title);
  const end =
    until && formatMoment(until.toISOString(), { zone: party.person.zone, language: party.language, now: party.now });
  return t.heldByPerson(key, `<@${person}>`, end, reason);
}

/** Another person's lock stops the step, and does not make it wait: it must not go ahead hours later, unwatched. */
function refuse(party: Party, live: HeldLock[]): void {
  if (live.some(({ taskId, granted }) => granted && taskId === party.taskId)) return;
  const theirs = live.find(({ taskId, person }) => taskId === null && person !== party.person.id);
  if (theirs) throw new FinalError(`${describeLock(party, theirs)} ${messages(party.language).locks.retryLater}`);
}

export async function refuseIfLocked(db: Db, party: Party, key: string): Promise<void> {
  refuse(party, await liveLocks(db, party.person.workspace, party.now, key.toLowerCase()));
}

/**
 * For one call, which waits while another task holds the key for its whole run. Once the call has its lease, the answer is
 * final: `holdLock` has either finished before this reads, or will see the lease.
 */
export async function waitForRuns(db: Db, party: Party, key: string): Promise<void> {
  const where = { workspace: party.person.workspace, key: key.toLowerCase(), now: party.now };
  const live = await changeLock(db, where, async (_, all) => all);
  const other = live.find(({ taskId, granted }) => granted && taskId !== null && taskId !== party.taskId);
  if (other) throw new Postponed(messages(party.language).locks.waiting(describeLock(party, other)));
}

export async function describeWait(db: Db, { person, language }: Party, key: string, taskId: string): Promise<string> {
  const t = messages(language);
  const [task] = z.guid().safeParse(taskId).success
    ? await summariseTasks(db, { id: taskId, workspace: person.workspace })
    : [];
  return [
    t.task.waitingForLock(key),
    task && t.locks.heldByTask(key, `@${await nameOf(db, task, person.workspace)}`, null),
  ]
    .filter(Boolean)
    .join(' ');
}

/** A call's progress is shown letter for letter, where a mention would stay an id. */
async function nameOf(db: Db, { person }: { person: string }, workspace: string): Promise<string> {
  const [row] = await findPeople(db, [{ workspace, person }]);
  return row?.name ?? (isService(person) ? serviceName(person) : person);
}

/** Takes the key for the task, or joins the queue for it and throws `Postponed`. Tasks get it in the order in which they came. */
export async function holdLock(db: Db, party: Party & { taskId: string }, given: string): Promise<void> {
  const { person, taskId, now, language } = party;
  const { workspace } = person;
  const key = given.toLowerCase();
  const waitsFor = await changeLock(db, { workspace, key, now }, async (trx, live) => {
    refuse(party, live);
    const ahead = live.find((lock) => lock.taskId !== null);
    if (ahead?.granted && ahead.taskId === taskId) return null;
    const calling = await taskCalling(trx, workspace, key);
    const cause =
      ahead && ahead.taskId !== taskId
        ? messages(language).locks.waiting(describeLock(party, ahead))
        : calling && calling !== taskId
          ? await describeWait(trx, party, key, calling)
          : null;
    await saveLock(trx, {
      workspace,
      key,
      holder: taskId,
      person: person.id,
      taskId,
      granted: !cause,
      reason: '',
      since: now,
      until: null,
    });
    return cause;
  });
  if (waitsFor) throw new Postponed(waitsFor);
}
