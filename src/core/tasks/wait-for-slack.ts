import { messageOf } from '../../lib/errors.ts';
import { SlackBusy } from '../types/slack-busy.ts';
import type { TaskRecord } from '../types/task.ts';
import { textView } from '../types/view.ts';
import { messages } from '../wording/index.ts';
import type { Conclusion } from './conclude.ts';
import type { Runtime } from './runtime.ts';
import { newJob } from './store/changes.ts';
import { findTask } from './store/find.ts';
import { messageFor } from './task-messages.ts';
import type { TaskRun } from './task-run.ts';
import { expectsAnswer, languageOf } from './turn-away.ts';
import { wakeKey } from './waits.ts';

const LONGEST_SLEEP_MS = 15_000;
const GIVE_UP_AFTER = { ms: 3600_000, tries: 10 };
/** A rate limit ends within a minute, and notices to a whole crowd would use up the posts that its answers need. */
const TELL_AFTER_MS = { failing: 3000, pending: 70_000 };

/** The read that each sleeping run waits for, while it goes on in the background. */
const awaited = new WeakMap<TaskRun, { answered: Promise<boolean>; until: Date }>();

/** Puts the task to sleep until Slack may answer. That counts as no failure of its step. */
export function waitForSlack({ clock }: Runtime, run: TaskRun, busy: SlackBusy): Conclusion {
  const { task } = run;
  const { checkpoint, request } = task;
  const now = clock.now().getTime();
  const wait = checkpoint.slackWait ?? { since: now, tries: 0, told: false };
  if (busy.turnInMs) {
    checkpoint.slackWait = wait;
    return { kind: 'sleep', until: new Date(now + busy.turnInMs) };
  }
  const waitedMs = now - wait.since;
  const t = messages(task.decision ? checkpoint.language : languageOf(request, checkpoint.language)).access;
  if (waitedMs > GIVE_UP_AFTER.ms && wait.tries >= GIVE_UP_AFTER.tries) {
    checkpoint.slackWait = undefined;
    return { kind: 'end', status: 'failed', cause: t.slackGaveNoAnswer(busy.detail) };
  }
  // Once it is decided, its card says that it waits.
  const isSilent = !task.decision && !request.origin.timer && request.origin.via !== 'api' && expectsAnswer(request);
  if (isSilent && !wait.told && waitedMs >= TELL_AFTER_MS[busy.answered ? 'pending' : 'failing']) {
    const { quick, card } = checkpoint.route;
    const address = quick?.kind === 'ephemeral' ? quick : card;
    run.send(messageFor(task, `${task.id}.waiting`, address, textView(t.waitingForProfile(busy.detail))));
    wait.told = true;
  }
  checkpoint.slackWait = { ...wait, tries: wait.tries + 1 };
  const sleepMs = busy.answered ? LONGEST_SLEEP_MS : Math.min(1000 * 2 ** wait.tries, LONGEST_SLEEP_MS);
  const until = new Date(now + sleepMs);
  if (busy.answered) awaited.set(run, { answered: busy.answered, until });
  return { kind: 'sleep', until };
}

/** Wakes the task as soon as Slack answers. Call it once the sleep is committed. If this process dies first, the task wakes at its time. */
export async function wakeEarly({ db, clock }: Runtime, run: TaskRun): Promise<void> {
  const sleep = awaited.get(run);
  if (!sleep) return;
  const {
    log,
    task: { id },
  } = run;
  if (!(await sleep.answered)) return;
  // By its time too, since the task may have gone on meanwhile to sleep for another reason.
  await db
    .updateTable('timers')
    .set({ dueAt: clock.now() })
    .where((where) => where.and({ key: wakeKey(id), state: 'pending', dueAt: sleep.until }))
    .execute()
    .catch((error: unknown) => log.debug({ cause: messageOf(error) }, 'the task could not be woken early'));
}

/** A request must not overtake an earlier one of its conversation that sleeps until Slack says who the person is. */
export async function keepOrder({ db, people }: Runtime, task: TaskRecord): Promise<void> {
  if (task.decision || !(task.checkpoint?.slackWait || people.wasWaitedFor(task))) return;
  const { id, workspace, person } = task;
  const { lane } = newJob(id, task.request);
  const earlier = await findTask(db, {
    workspace,
    person,
    lane,
    statuses: ['queued', 'waiting'],
    workflow: null,
    before: id,
  });
  if (earlier) throw new SlackBusy('an earlier request goes first');
}
