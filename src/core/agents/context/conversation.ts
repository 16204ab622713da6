import { DateTime } from 'luxon';
import { hideSecrets } from '../../../lib/text/secrets.ts';
import type { Db } from '../../database/schema.ts';
import type { ToolHost } from '../../tools/host.ts';
import type { Origin, Quoted, Upload } from '../../types/request.ts';
import type { StepContext } from '../../types/workflow.ts';
import { earlierResults } from './earlier-results.ts';
import { directHistory, quotedAt, type Said, threadHistory } from './history.ts';
import { findNames, type Names, nameOf, readable, sourceOf, textsIn, withNames } from './names.ts';
import type { Entry, Section } from './section.ts';
import { startWithin } from './tokens.ts';

const NAMES_WAIT_MS = 300;
const MAX_FILES = 10;
/** A link costs about as many tokens as a short message. */
const MAX_LINKED = 20;
/** Most of a DM's turns have nothing to do with the next request, so all but the last are kept short. */
const OLDER_TURN_TOKENS = 100;

export type ContextTask = Pick<
  StepContext,
  'id' | 'person' | 'origin' | 'quoted' | 'inChannel' | 'chat' | 'now' | 'workflows' | 'waitFor'
>;

/** What the person had in front of them when they asked, and the request with names in place of its tokens. */
export async function readConversation(
  db: Db,
  host: Pick<ToolHost, 'known'>,
  { task, request, from }: { task: ContextTask; request: string; from?: Origin },
): Promise<{ request: string; sections: Section[]; files: Upload[] }> {
  // A channel is never shown a thread from elsewhere.
  const moved = task.inChannel ? undefined : from;
  const origin = moved ?? task.origin;
  const { direct, threadTs, via } = origin;
  const channel = origin.channel ?? '';
  const isLoose = direct && channel !== '' && !threadTs && (via === 'message' || via === 'command');
  const [said, quoted] = await Promise.all([
    isLoose ? directHistory(db, task, channel) : threadHistory(db, task, origin),
    moved && task.quoted.length === 0 ? quotedAt(db, task, moved) : task.quoted,
  ]);

  const texts = [request, ...[{ author: '', text: '', quoted }, ...said].flatMap(textsIn)];
  const answers = said.flatMap(({ answer }) => answer ?? []);
  const [names, results] = await Promise.all([
    task.waitFor(findNames({ db, chat: task.chat, workspace: task.person.workspace }, texts, NAMES_WAIT_MS)),
    earlierResults(db, host, task, isLoose ? answers.slice(0, 1) : answers),
  ]);

  const lastTurn = said.findIndex(({ answer }) => !answer);
  const entries = said.flatMap((message, index) => {
    const isLinked = !direct && (index < MAX_LINKED || message.ts === threadTs);
    const drawn = entriesOf(task, message, names, isLinked ? task.chat.linkTo(channel, message) : undefined);
    return isLoose && index > Math.max(lastTurn, 1) ? drawn.map(shortened) : drawn;
  });
  const sections: Section[] = [
    { heading: isLoose ? 'Recent messages in this DM' : 'Thread history', weight: 4, entries, reversed: true },
    { heading: 'Tool results behind earlier answers', weight: 2, entries: results, reversed: true },
    { heading: 'Sent with the request', weight: 8, entries: quoted.map((one) => quotedEntry(one, names)) },
  ];
  const files = said.flatMap((message) => message.files).slice(0, MAX_FILES);
  return { request: withNames(request, names), sections, files };
}

/** Last first, as the messages are. What a message carries is fenced apart, even where the message is the requester's. */
function entriesOf({ person }: ContextTask, message: Said, names: Names, link?: string): Entry[] {
  const { ts, author, appName, answer, quoted, files } = message;
  const at = DateTime.fromSeconds(Number(ts), { zone: person.zone, locale: 'en' }).toFormat('ccc yyyy-MM-dd HH:mm');
  if (answer) {
    const outside = answer.readOutside || answer.person !== person.id;
    return [{ text: withNames(message.text, names), labels: { from: 'Errand', at }, outside }];
  }
  const text = readable(message.text, names);
  const from = nameOf(author, appName ?? names.get(author));
  const isOwn = author === person.id;
  const words: Entry = isOwn
    ? { text, lead: `Requester, ${at}: ` }
    : { text, labels: { from, at, ...(link && { link }) }, outside: true };
  const listed = { text: files.map(({ name }) => name).join('\n'), labels: { kind: 'files' }, outside: !isOwn };
  return [words, ...quoted.map((one) => quotedEntry(one, names)), ...(files.length > 0 ? [listed] : [])].reverse();
}

function quotedEntry(quoted: Quoted, names: Names): Entry {
  const { text, link } = quoted;
  const labels = { kind: withNames(sourceOf(quoted), names), ...(link && { link }) };
  return { text: readable(text, names), labels, outside: true };
}

function shortened(entry: Entry): Entry {
  const text = hideSecrets(entry.text);
  const start = startWithin(text, OLDER_TURN_TOKENS);
  return { ...entry, text: start === text ? text : `${start}\n[cut: ${text.length - start.length} more characters]` };
}
