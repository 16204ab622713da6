import type { AsksTable } from '../../../core/database/schema.ts';
import { asksVisibleTo, type StoredAsk } from '../../../core/tasks/store/asks.ts';
import { scopesToAnswer } from './caller.ts';
import { notFound } from './errors.ts';
import type { Call } from './operation.ts';
import type { ApiApproval } from './shapes.ts';
import { showView } from './show-view.ts';

export async function visibleAsk(call: Call, id: string): Promise<StoredAsk> {
  const ask = await asksVisibleTo(call.db, call.who).where('asks.id', '=', id).executeTakeFirst();
  if (!ask) throw notFound();
  return ask;
}

export function acceptsWords({ kind, question }: AsksTable): boolean {
  return kind === 'question' && Boolean(question.acceptsText || question.acceptsTime);
}

export async function showApproval(call: Call, ask: StoredAsk): Promise<ApiApproval> {
  const { id, taskId, kind, status, requester, deciders, question, answer } = ask;
  const isTheirs =
    status === 'pending' && deciders.includes(call.who.person) && !ask.approvedBy?.includes(call.who.person);
  const missingScopes = isTheirs ? (await scopesToAnswer(call, ask)).filter((one) => !call.scopes.includes(one)) : [];
  return {
    id,
    taskId,
    kind,
    status,
    requester,
    deciders,
    canDecide: isTheirs && missingScopes.length === 0,
    missingScopes,
    view: await showView(call, question.view),
    choices: question.choices.map(({ value, label, form }) => ({ value, label, fields: form?.fields })),
    acceptsText: acceptsWords(ask),
    answer: answer && { choice: answer.choice, text: answer.text, by: answer.by },
    createdAt: ask.createdAt.toISOString(),
    expiresAt: ask.expiresAt.toISOString(),
  };
}
