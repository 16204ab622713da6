import { newId } from '../../lib/ids.ts';
import { recordAudit } from '../access/audit-store.ts';
import type { Db } from '../database/schema.ts';
import type { Identity } from '../types/request.ts';
import { messages } from '../wording/index.ts';
import type { StartedTask } from './task-messages.ts';

/** An admin's hand in another person's task goes into the audit log, and onto the card. */
export async function recordIntervention(
  trx: Db,
  task: StartedTask,
  { workspace, person }: Identity,
  subject: 'cancel' | 'retry',
  at: Date,
): Promise<void> {
  const { language, notes } = task.checkpoint;
  const t = messages(language).access;
  const note = (subject === 'cancel' ? t.cancelledBy : t.retriedBy)(`<@${person}>`);
  if (!notes.includes(note)) notes.push(note);
  const detail = { requester: task.person };
  await recordAudit(trx, { id: newId(), workspace, person, at, action: 'admin', subject, taskId: task.id, detail });
}

/** `name` is `cancel`, `retry` or `answer:CHOICE`. A choice may be a person's own words, so it is left out. */
export async function recordRefusedAction(
  trx: Db,
  task: StartedTask,
  { workspace, person }: Identity,
  name: string,
  at: Date,
): Promise<void> {
  const [subject = name] = name.split(':', 1);
  const detail = { by: 'role', requester: task.person };
  await recordAudit(trx, { id: newId(), workspace, person, at, action: 'refused', subject, taskId: task.id, detail });
}
