import { decodeSlackText } from '../../../lib/text/slack-entities.ts';
import type { Db } from '../../database/schema.ts';
import { threadKey } from '../../outbox/store.ts';
import { findTasks } from '../../tasks/store/find.ts';
import { answersIn } from '../../tasks/store/topics.ts';
import type { Part, View } from '../../types/view.ts';
import type { StepContext } from '../../types/workflow.ts';
import type { Entry } from './section.ts';

const MAX_MESSAGES = 200;

type InThread = Pick<StepContext, 'id' | 'person' | 'origin' | 'chat'>;

/** What was said in the thread before the request, newest first. An ephemeral answer is in no thread, so never here. */
export async function threadHistory(db: Db, task: InThread): Promise<Entry[]> {
  const { channel, threadTs, ts, via } = task.origin;
  if (!channel || !threadTs) return [];
  const before = via === 'message' ? ts : undefined;
  const thread = threadKey(channel, threadTs);
  const [slack, requests, answers] = await Promise.all([
    task.chat.thread(channel, threadTs, before),
    requestsIn(db, task, thread),
    answersIn(db, task.person.workspace, thread, MAX_MESSAGES),
  ]);

  // Slack knows of edits and deletions, so Errand's own rows serve only for the part that Slack did not give.
  const readUpTo = slack.complete ? Number.POSITIVE_INFINITY : Number(slack.messages.at(-1)?.ts ?? 0);
  const said = new Map<string, Entry>();
  for (const { ts, author, text } of [...slack.messages, ...requests.filter((row) => Number(row.ts) > readUpTo)]) {
    const from = author === task.person.id ? { lead: 'Requester: ' } : { labels: { from: author }, outside: true };
    said.set(ts, { text: decodeSlackText(text), ...from });
  }
  // Slack's text of one of Errand's messages is only its summary.
  for (const { ts, view, person, readOutside } of answers) {
    if (!ts || !(said.has(ts) || Number(ts) > readUpTo)) continue;
    const outside = readOutside || person !== task.person.id;
    said.set(ts, { text: textOfView(view), labels: { from: 'Errand' }, outside });
  }
  return [...said]
    .filter(([at, { text }]) => text !== '' && (!before || Number(at) < Number(before)))
    .sort(([a], [b]) => Number(b) - Number(a))
    .slice(0, MAX_MESSAGES)
    .map(([, entry]) => entry);
}

async function requestsIn(db: Db, { person }: InThread, thread: string) {
  const rows = await findTasks(db, { workspace: person.workspace, thread, limit: MAX_MESSAGES });
  return rows
    .reverse()
    .flatMap(({ request: { body, origin, person: author } }) =>
      origin.ts && (body.kind === 'text' || body.kind === 'edit') ? { ts: origin.ts, author, text: body.text } : [],
    );
}

function textOfView({ parts }: View): string {
  return parts.flatMap(linesOf).join('\n');
}

function linesOf(part: Part): string[] {
  if (part.kind === 'table') return part.rows.map((row) => row.join(' | '));
  if (part.kind === 'item') return [`${part.title} (${part.detail})`];
  return 'text' in part ? [part.text] : [];
}
