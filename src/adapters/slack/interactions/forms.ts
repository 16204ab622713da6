import type { MessageShortcut, ViewOutput } from '@slack/bolt';
import type { WebClient } from '@slack/web-api';
import { Refusal } from '../../../core/errors.ts';
import type { FormRequest } from '../../../core/tasks/forms.ts';
import type { TaskService } from '../../../core/tasks/task-service.ts';
import type { Visitor } from '../../../core/types/person.ts';
import type { Origin } from '../../../core/types/request.ts';
import { messages } from '../../../core/wording/index.ts';
import { fingerprint } from '../../../lib/ids.ts';
import { decodeSlackText } from '../../../lib/text/slack-entities.ts';
import { wordsIn } from '../message-content.ts';
import { type FormMemo, readValues, renderForm } from '../modal.ts';
import type { Notice } from './problems.ts';

/** The form behind a question's choice. Submitting it answers the question, where any other starts a task. */
const CHOICE_FORM = 'ask.choice';

type ChoiceMemo = { askId: string; choice: string };

export interface FormOpener {
  tasks: TaskService;
  client: WebClient;
}

export async function openForm(
  { tasks, client }: FormOpener,
  request: FormRequest,
  params: Record<string, unknown>,
  triggerId: string,
): Promise<null> {
  const { form, state } = await tasks.forms.open(request, params);
  const view = renderForm(form, { name: request.name, origin: request.origin, state });
  await client.views.open({ trigger_id: triggerId, view });
  return null;
}

export async function openChoice(
  { tasks, client }: FormOpener,
  { origin, ...who }: Visitor & { origin: Origin },
  { askId, choice }: ChoiceMemo,
  triggerId: string,
): Promise<Notice | null> {
  const form = await tasks.formOfChoice(who, askId, choice);
  if (typeof form === 'string') return form === 'ok' ? null : form;
  const view = renderForm(form, { name: CHOICE_FORM, origin, state: { askId, choice } });
  await client.views.open({ trigger_id: triggerId, view });
  return null;
}

export function openShortcut(opener: FormOpener, who: Visitor, shortcut: MessageShortcut): Promise<null> {
  const { channel, message, message_ts: ts, team } = shortcut;
  const thread = typeof message.thread_ts === 'string' ? `?thread_ts=${message.thread_ts}` : '';
  const link = `https://${team?.domain ?? 'app'}.slack.com/archives/${channel.id}/p${ts.replace('.', '')}${thread}`;
  // No `ts`: the receipt is private, and does not belong under someone else's message.
  const origin: Origin = {
    via: 'click',
    channel: channel.id,
    direct: channel.id.startsWith('D'),
    responseUrl: shortcut.response_url,
  };
  const params = { text: decodeSlackText(wordsIn(message)), link };
  return openForm(opener, { ...who, name: 'todo.add', origin }, params, shortcut.trigger_id);
}

/** Returns what is wrong, by field. */
export async function saveForm(
  tasks: TaskService,
  who: Visitor,
  view: ViewOutput,
): Promise<Record<string, string> | null> {
  const { name, origin, state } = JSON.parse(view.private_metadata) as FormMemo;
  const values = readValues(view.state.values);
  if (name === CHOICE_FORM) {
    const outcome = await tasks.act(who, { ...(state as ChoiceMemo), kind: 'answer', values });
    if (outcome === 'ok') return null;
    throw new Refusal(messages((await tasks.people.load(who)).language).click[outcome]);
  }
  const checked = await tasks.forms.submit({ ...who, name, origin }, values, state);
  if (!checked || 'errors' in checked) return checked?.errors ?? null;
  const key = `form:${fingerprint([view.id, values])}`;
  await tasks.intake.submit({ key, ...who, origin, body: { kind: 'run', ...checked } });
  return null;
}
