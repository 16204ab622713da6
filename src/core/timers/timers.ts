import { type Selectable, sql } from 'kysely';
import { messageOf } from '../../lib/errors.ts';
import { newId } from '../../lib/ids.ts';
import { inZone } from '../../lib/time/due.ts';
import { nextOccurrence } from '../../lib/time/recurrence.ts';
import { json } from '../database/json.ts';
import type { Db, TimersTable } from '../database/schema.ts';
import { transact } from '../database/transaction.ts';
import type { Logger } from '../logger.ts';
import { createTasks, newTasks } from '../tasks/store/create-tasks.ts';
import type { TaskStorage } from '../tasks/store/storage.ts';
import { expireAsk, nudgeAsk, wakeTask } from '../tasks/waits.ts';
import type { Request, RequestBody } from '../types/request.ts';
import type { Repeat, TimerState } from '../types/timer.ts';

const BATCH = 200;
const LATE_AFTER_MS = 30_000;

type Timer = Selectable<TimersTable>;

/** What became of one due time. */
interface Occurrence {
  id: string;
  timer: Timer;
  dueAt: Date;
  state: TimerState;
}

/** Claims every timer that is due. Each is recorded and its work queued in one transaction, so it happens once. */
export async function fireDueTimers(storage: TaskStorage, log: Logger): Promise<void> {
  for (let fired = BATCH; fired === BATCH; ) {
    const now = storage.clock.now();
    // Nearly every tick finds nothing, and should not pay for a transaction.
    if (!(await dueTimers(storage.db, now).limit(1).executeTakeFirst())) return;
    fired = await transact(storage.db, (trx) => fireBatch(trx, storage, now, log));
    storage.queue.wake('scheduled');
    storage.queue.wake('interactive');
    storage.wakeOutbox();
  }
}

function dueTimers(db: Db, now: Date) {
  return db
    .selectFrom('timers')
    .selectAll()
    .where('state', '=', sql.lit('pending' as const))
    .where('dueAt', '<=', now);
}

async function fireBatch(trx: Db, storage: TaskStorage, now: Date, log: Logger): Promise<number> {
  const timers = await dueTimers(trx, now).orderBy('dueAt').limit(BATCH).forUpdate().skipLocked().execute();
  const nextAfter = memoisedNext(log);
  const occurrences: Occurrence[] = [];
  const moved: { id: string; dueAt: Date }[] = [];
  for (const timer of timers) {
    let dueAt = timer.dueAt;
    let next = timer.repeat && nextAfter(timer.repeat, dueAt);
    // After downtime only the latest is sent. The others go on record as skipped.
    while (timer.repeat && next && next <= now) {
      occurrences.push({ id: newId(), timer, dueAt, state: 'skipped' });
      dueAt = next;
      next = nextAfter(timer.repeat, dueAt);
    }
    const state = now.getTime() - dueAt.getTime() > LATE_AFTER_MS ? 'late' : 'sent';
    // A series keeps its pending row, so that whoever cancels it at this moment still finds it.
    occurrences.push({ id: next ? newId() : timer.id, timer, dueAt, state });
    if (next) moved.push({ id: timer.id, dueAt: next });
  }
  await record(trx, occurrences, moved, now);

  const fired = occurrences.filter(({ state }) => state !== 'skipped');
  for (const { timer, dueAt } of fired) {
    if (timer.action.kind === 'wake') await wakeTask(trx, storage, timer.action.taskId, dueAt);
    if (timer.action.kind === 'expire') await expireAsk(trx, storage, timer.action.askId);
    if (timer.action.kind === 'nudge') await nudgeAsk(trx, timer.action.askId);
  }
  await createTasks(trx, storage.queue, newTasks(fired.flatMap((occurrence) => requestFor(occurrence, now))));
  return timers.length;
}

/** The digests of one zone share a series, so one computation serves them all. */
function memoisedNext(log: Logger): (repeat: Repeat, after: Date) => Date | null {
  const known = new Map<string, Date | null>();
  const compute = (repeat: Repeat, after: Date): Date | null => {
    const leadMs = repeat.leadMinutes * 60_000;
    try {
      const next = nextOccurrence(repeat, new Date(after.getTime() + leadMs));
      return next === null ? null : new Date(inZone(next, repeat.zone).toMillis() - leadMs);
    } catch (error) {
      // One unreadable series must not hold up everyone's timers.
      log.error({ repeat, cause: messageOf(error) }, 'a series cannot be continued, and has ended');
      return null;
    }
  };
  return (repeat, after) => {
    const key = JSON.stringify([repeat, after]);
    if (!known.has(key)) known.set(key, compute(repeat, after));
    return known.get(key) ?? null;
  };
}

async function record(
  trx: Db,
  occurrences: Occurrence[],
  moved: { id: string; dueAt: Date }[],
  now: Date,
): Promise<void> {
  const rows = occurrences.map(({ timer, ...occurrence }) => ({ ...timer, ...occurrence }));
  await sql`
    with moved as (
      update timers set due_at = m."dueAt" from jsonb_to_recordset(${json(moved)}) as m(id uuid, "dueAt" timestamptz)
      where timers.id = m.id
    )
    insert into timers (id, key, workspace, person, due_at, action, state, fired_at)
    select t.*, ${now}::timestamptz from jsonb_to_recordset(${json(rows)})
      as t(id uuid, key text, workspace text, person text, "dueAt" timestamptz, action jsonb, state text)
    on conflict (id) do update set state = excluded.state, due_at = excluded.due_at, fired_at = excluded.fired_at
  `.execute(trx);
}

function requestFor({ id, timer, dueAt, state }: Occurrence, now: Date): Request[] {
  const { action, workspace, person } = timer;
  if (action.kind !== 'start' && action.kind !== 'request') return [];
  const { channel } = action;
  const kind = action.kind === 'start' ? { bulk: action.bulk } : { bulk: false, schedule: action.schedule };
  const tick = { id, dueAt: dueAt.toISOString(), late: state === 'late', ...kind };
  const scopes = action.kind === 'request' ? action.scopes : undefined;
  return [
    {
      key: `timer:${id}`,
      workspace,
      person,
      receivedAt: now.toISOString(),
      origin: { via: 'timer', channel, direct: channel === null, timer: tick, scopes },
      body:
        action.kind === 'start'
          ? { kind: 'run', workflow: action.workflow, input: action.input }
          : asCommand(action.text),
    },
  ];
}

/** Not as a message, which could be taken for the answer to a question that happens to be open. */
function asCommand(text: string): RequestBody {
  const [typed = '', name = 'errand'] = /^\/(?!errand\b)([a-z]+)\b\s*/i.exec(text) ?? [];
  return { kind: 'command', command: name.toLowerCase(), text: text.slice(typed.length) };
}
