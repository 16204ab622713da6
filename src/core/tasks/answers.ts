import { hideSecrets } from '../../lib/text/secrets.ts';
import { recordAudit } from '../access/audit-store.ts';
import type { AsksTable, Db } from '../database/schema.ts';
import { saveMessages } from '../outbox/store.ts';
import { type Answer, APPROVE, type Ask, REJECT } from '../types/ask.ts';
import { isService } from '../types/service-account.ts';
import type { Form } from '../types/view.ts';
import { messages } from '../wording/index.ts';
import { type ActionOutcome, type Actor, changeTask } from './actions.ts';
import { askMessages, rejectionNotice } from './ask-messages.ts';
import type { StoredAsk } from './store/asks.ts';
import { requeueTask } from './store/changes.ts';
import type { TaskStorage } from './store/storage.ts';
import type { StartedTask } from './task-messages.ts';
import { settleAsk } from './waits.ts';

/** Someone who answers an ask. Without these, those to whom it was sent may. */
export interface Decider extends Actor {
  mayDecide?: boolean;
  /** Who may, with its groups as they are now. */
  current?: string[];
  /** Those who have approved, and no longer may. */
  lapsed?: string[];
}

/** Records the decision and queues the task, in one transaction. */
export async function answerAsk(
  storage: TaskStorage,
  who: Decider,
  askId: string,
  given: Omit<Answer, 'by'>,
): Promise<ActionOutcome> {
  const found = await storage.db.selectFrom('asks').select('taskId').where('id', '=', askId).executeTakeFirst();
  if (!found) return 'gone';
  return changeTask(storage, who, found.taskId, `answer:${given.choice}`, async (trx, task) => {
    const ask = await trx.selectFrom('asks').selectAll().where('id', '=', askId).executeTakeFirstOrThrow();
    const now = storage.clock.now();
    const obstacle = obstacleTo(ask, task.person, who, now);
    // A reason takes a while to type, and whoever typed it must not think that it stopped anything.
    if (obstacle === 'already' && given.choice === REJECT && ask.answer?.choice === APPROVE) return 'too_late';
    if (obstacle) return obstacle;
    const choice = ask.question.choices.find(({ value }) => value === given.choice);
    const lacksValues = choice?.form && !given.values && given.choice !== REJECT;
    if (given.text === null && (!choice || lacksValues)) return 'gone';

    const answer: Answer = { ...given, by: who.person };
    // Values would narrow an approval, so only the choice that is meant to has any.
    if (choice?.approvesSome) answer.choice = APPROVE;
    else if (given.choice === APPROVE && !choice?.form) answer.values = undefined;
    const { count = 1 } = ask.question.deciders ?? {};
    if (given.choice === APPROVE && count > 1) {
      if (ask.approvedBy?.includes(who.person)) return 'approved';
      answer.approvedBy = [...(ask.approvedBy ?? []).filter((person) => !who.lapsed?.includes(person)), who.person];
      if (answer.approvedBy.length < count) {
        await recordApproval(trx, task, { ...ask, approvedBy: answer.approvedBy }, who, now);
        return 'ok';
      }
    }
    if (ask.kind === 'approval' && given.choice === REJECT) await tellOfRejection(trx, task, ask, answer);
    await settleAsk(trx, task, { ...ask, status: 'answered', answer }, now);
    if (ask.kind === 'live') return 'ok';
    if (who.person === task.person) task.checkpoint.engagedAt = now.toISOString();
    // The person has just said to go on, so however long the task lay, it is not stale.
    if (given.choice !== REJECT) task.checkpoint.stale = false;
    task.checkpoint.waitingFor = null;
    await requeueTask(trx, storage.queue, task, now);
    return 'ok';
  });
}

/** One of several that are needed. The last is recorded as the ask's answer. */
async function recordApproval(
  trx: Db,
  task: StartedTask,
  ask: Ask,
  { workspace, person, current }: Decider,
  at: Date,
): Promise<void> {
  const { title, titled } = task.checkpoint;
  await trx.updateTable('asks').set({ approvedBy: ask.approvedBy }).where('id', '=', ask.id).execute();
  const tools = [...new Set([ask.call ?? []].flat().map(({ tool }) => tool))].sort().join(', ');
  const detail = { requester: task.person, ask: ask.id, title: titled ? title : undefined };
  const subject = tools || (task.decision?.workflow ?? '');
  await recordAudit(trx, {
    id: `ask:${ask.id}:${person}`,
    workspace,
    person,
    at,
    action: 'approved',
    subject,
    taskId: task.id,
    detail,
  });
  await saveMessages(trx, askMessages(task, ask, current));
}

/** Also puts the reason into `answer`, from which the audit log takes it. */
async function tellOfRejection(trx: Db, task: StartedTask, ask: Ask, answer: Answer): Promise<void> {
  const reason = hideSecrets(String(answer.values?.reason ?? ''))
    .replace(/\s+/g, ' ')
    .trim();
  answer.values = undefined;
  answer.reason = reason || undefined;
  if (answer.by === task.person && !reason) return;
  const said = messages(task.checkpoint.language).ask.rejectedBy(`<@${answer.by}>`, reason);
  if (!ask.question.private) task.checkpoint.notes.push(said);
  if (answer.by !== task.person && !isService(task.person)) await saveMessages(trx, [rejectionNotice(task, ask, said)]);
}

/** The form behind a choice, if this person may still make it. */
export function formOfChoice(ask: StoredAsk, who: Decider, value: string, now: Date): Form | ActionOutcome {
  return (
    obstacleTo(ask, ask.requester, who, now) ??
    ask.question.choices.find((choice) => choice.value === value)?.form ??
    'gone'
  );
}

export function obstacleTo(ask: AsksTable, requester: string, who: Decider, now: Date): ActionOutcome | null {
  if (!(who.mayDecide ?? ask.deciders.includes(who.person)))
    return ask.deciders.join() === requester ? 'not_yours' : 'not_approver';
  if (ask.status === 'expired' || (ask.status === 'pending' && ask.expiresAt <= now)) return 'expired';
  if (ask.status === 'void') return 'gone';
  return ask.status === 'pending' ? null : 'already';
}
