import type { WebClient } from '@slack/web-api';
import { Refusal } from '../../../core/errors.ts';
import type { Logger } from '../../../core/logger.ts';
import type { TaskService } from '../../../core/tasks/task-service.ts';
import type { Identity } from '../../../core/types/request.ts';
import { type Messages, messages } from '../../../core/wording/index.ts';
import { messageOf } from '../../../lib/errors.ts';
import { escapeSlackText } from '../../../lib/text/slack-wire.ts';
import { respond } from '../api.ts';

export type Notice = keyof Messages['click'];

/** Why a command, click or form led to nothing. */
export type Problem = Notice | Refusal;

export function isProblem(value: unknown): value is Problem {
  return typeof value === 'string' || value instanceof Refusal;
}

/** With the database down, the person's language cannot be looked up. A refusal is already in it. */
export function inBothLanguages(problem: Problem): string {
  if (problem instanceof Refusal) return escapeSlackText(problem.message);
  return `${messages('en').click[problem]}\n${messages('zh').click[problem]}`;
}

/** Best effort, and with no outbox: it must work with the database down. */
export async function tell(
  { tasks, client, log }: { tasks: TaskService; client: WebClient; log: Logger },
  who: Identity,
  responseUrl: string | undefined,
  problem: Problem,
  button?: string,
): Promise<void> {
  try {
    const databaseDown = problem === 'notSaved' || problem === 'notConfirmed';
    const person = databaseDown ? null : await tasks.people.peek(who).catch(() => null);
    const t = messages(person?.language ?? 'en');
    // It can come long after the click, when the person has done other things.
    const about = databaseDown && button ? `“${escapeSlackText(button)}”: ` : '';
    const text = about + (databaseDown || problem instanceof Refusal ? inBothLanguages(problem) : t.click[problem]);
    // App Home has no response URL.
    if (responseUrl) await respond(responseUrl, { text, mrkdwn: false, replace_original: false });
    else
      await client.chat.postMessage({
        channel: who.person,
        text,
        mrkdwn: false,
        unfurl_links: false,
        unfurl_media: false,
      });
  } catch (error) {
    log.warn({ cause: messageOf(error) }, 'a click could not be answered');
  }
}
