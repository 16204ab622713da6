import type { Db } from '../../database/schema.ts';
import { threadKey } from '../../outbox/store.ts';
import {
  answersIn,
  answersOf,
  type EarlierAnswer,
  type EarlierRequest,
  requestsBefore,
  requestsIn,
} from '../../tasks/store/earlier.ts';
import { RECENT_MS } from '../../tasks/store/topics.ts';
import type { ChatMessage } from '../../types/chat.ts';
import { type Origin, type Quoted, quotedIn } from '../../types/request.ts';
import type { Part } from '../../types/view.ts';
import type { StepContext } from '../../types/workflow.ts';

const MAX_MESSAGES = 200;
/** How many of a person's latest tasks are searched for those of the DM. */
const MAX_SEARCHED = 30;
const MAX_TURNS = 5;
/** The DM's last turn is still "that" on the next morning. */
const LAST_TURN_MS = 24 * 3600_000;

type Asker = Pick<StepContext, 'id' | 'person' | 'chat' | 'now' | 'workflows' | 'waitFor'>;

export interface Said extends ChatMessage {
  /** Set if the message is Errand's. Its `text` is then plain, and not in Slack's form. */
  answer?: EarlierAnswer;
}

/** What was said in the thread before the request, newest first. An ephemeral answer is in no thread, so never here. */
export async function threadHistory(db: Db, task: Asker, { channel, threadTs, ts, via }: Origin): Promise<Said[]> {
  if (!channel || !threadTs) return [];
  const { workspace } = task.person;
  const before = via === 'message' ? ts : undefined;
  const thread = threadKey(channel, threadTs);
  const [slack, requests, answers] = await Promise.all([
    task.waitFor(task.chat.thread(channel, threadTs, before)),
    requestsIn(db, workspace, thread, MAX_MESSAGES),
    answersIn(db, workspace, thread, MAX_MESSAGES),
  ]);

  // Slack knows of edits and deletions, so Errand's own rows serve only for the part that Slack did not give.
  const readUpTo = slack.complete ? Number.POSITIVE_INFINITY : Number(slack.messages.at(-1)?.ts ?? 0);
  const isUnread = (message: Said): boolean => Number(message.ts) > readUpTo;
  const said = byTs([...slack.messages, ...askedIn(requests).filter(isUnread)]);
  // Slack's text of one of Errand's messages is only its summary.
  for (const message of answers.map((answer) => answered(task, answer))) {
    if (said.has(message.ts) || isUnread(message)) said.set(message.ts, message);
  }
  return newestFirst(said)
    .filter((message) => !before || Number(message.ts) < Number(before))
    .slice(0, MAX_MESSAGES);
}

/** The latest requests and answers of a DM, newest first, whichever thread they are in. Slack is not asked. */
export async function directHistory(db: Db, task: Asker, channel: string): Promise<Said[]> {
  const { workspace, id: person } = task.person;
  const age = ({ request }: EarlierRequest): number => task.now.getTime() - Date.parse(request.receivedAt);
  const latest = await requestsBefore(db, { workspace, person }, task.id, MAX_SEARCHED);
  const recent = latest.filter((earlier) => age(earlier) < LAST_TURN_MS);
  if (recent.length === 0) return [];
  const ids = recent.map(({ id }) => id);
  const answers = await answersOf(db, workspace, channel, ids, MAX_MESSAGES);
  const isHere = ({ request }: EarlierRequest): boolean => request.origin.channel === channel && 'text' in request.body;
  const turns = recent
    .filter((earlier) => isHere(earlier) || answers.some(({ taskId }) => taskId === earlier.id))
    .filter((earlier, index) => index === 0 || age(earlier) < RECENT_MS)
    .slice(0, MAX_TURNS);
  const given = answers.filter(({ taskId }) => turns.some(({ id }) => id === taskId));
  return newestFirst(byTs([...askedIn(turns), ...given.map((answer) => answered(task, answer))]));
}

/** What came with the person's message at `origin`, for a task that has taken its request over. */
export async function quotedAt(db: Db, { person }: Asker, { channel, ts, threadTs = ts }: Origin): Promise<Quoted[]> {
  if (!channel || !threadTs) return [];
  const requests = await requestsIn(db, person.workspace, threadKey(channel, threadTs), MAX_MESSAGES);
  const found = requests.find(({ request }) => request.origin.ts === ts && request.person === person.id);
  return found ? quotedIn(found.request) : [];
}

/** Of two with one timestamp, the later in the list is kept. */
function byTs(messages: Said[]): Map<string, Said> {
  return new Map(messages.map((message) => [message.ts, message]));
}

function newestFirst(said: Map<string, Said>): Said[] {
  return [...said.values()]
    .filter(({ text, quoted, files }) => text !== '' || quoted.length > 0 || files.length > 0)
    .sort((a, b) => Number(b.ts) - Number(a.ts));
}

/** Oldest first, so that an edit comes after its original. */
function askedIn(requests: EarlierRequest[]): Said[] {
  return requests.toReversed().flatMap(({ request }) => {
    const { body, origin, person, receivedAt } = request;
    if (!('text' in body) || origin.via === 'timer') return [];
    return {
      // A command is no message, and has no timestamp of its own.
      ts: origin.ts ?? String(Date.parse(receivedAt) / 1000),
      threadTs: origin.threadTs,
      author: person,
      text: body.kind === 'command' ? `/${body.command} ${body.text}` : body.text,
      quoted: quotedIn(request),
      files: body.kind === 'text' ? body.files : [],
    };
  });
}

/** The task's own card, and a message that hands over a secret, are left without text. */
function answered(task: Asker, answer: EarlierAnswer): Said {
  const isLeftOut = answer.taskId === task.id || task.workflows.get(answer.workflow ?? '')?.showsSecrets;
  const text = isLeftOut ? '' : answer.view.parts.flatMap(linesOf).join('\n');
  return { ts: answer.ts ?? '', author: '', text, quoted: [], files: [], answer };
}

function linesOf(part: Part): string[] {
  if (part.kind === 'table') return part.rows.map((row) => row.join(' | '));
  if (part.kind === 'item') return [`${part.title} (${part.detail})`];
  return 'text' in part ? [part.text] : [];
}
