import { DateTime } from 'luxon';
import { findNames, type Names, nameOf, readable, sourceOf, textsIn } from '../../src/core/agents/context/names.ts';
import type { Chat, ChatMessage, MessageRange } from '../../src/core/types/chat.ts';
import { shorten } from '../../src/core/wording/format.ts';
import { mapGivingWay } from '../../src/lib/async/give-way.ts';
import { ToolRefusal } from '../../src/lib/errors.ts';
import { hideSecrets } from '../../src/lib/text/secrets.ts';
import { openChannel, type Reading } from './access.ts';
import type { ReadArguments, ReadOutput } from './contract/tools.ts';
import { findTarget } from './target.ts';

const PAGE = { messages: 50, characters: 12_000 };
/** A message is given whole only when its own link is read. */
const MAX_TEXT_LENGTH = 2000;
/** A query looks through this many of Slack's pages in one call. */
const MAX_CALLS = 5;
const NAMES_WAIT_MS = 3000;

interface Found extends Pick<ReadOutput, 'nextCursor' | 'warning'> {
  messages: ChatMessage[];
}

export async function read(reading: Reading, args: ReadArguments): Promise<ReadOutput> {
  const { db, chat, caller } = reading;
  if (args.cursor && !/^\d+\.\d+$/.test(args.cursor)) {
    throw new ToolRefusal('bad_argument', 'The cursor must be the nextCursor of an earlier page.');
  }
  const target = await findTarget(chat, args);
  const { id: channel, name } = await openChannel(reading, target.channel);
  const range = { channel, ...period(args, caller.zone) };
  const { messages, ...paging } = target.ts
    ? await aroundLink(chat, { ...range, threadTs: target.threadTs ?? target.ts }, target.ts, args)
    : await scan(chat, range, args);

  const names = await findNames({ db, chat, workspace: caller.workspace }, messages.flatMap(textsIn), NAMES_WAIT_MS);
  const oldestFirst = messages.toSorted((a, b) => Number(a.ts) - Number(b.ts));
  const shown = await mapGivingWay(oldestFirst, (message) => {
    const { ts, author, appName, replies } = message;
    const text = hideSecrets(wholeText(message, names));
    return {
      author: nameOf(author, appName ?? names.get(author)),
      time: DateTime.fromSeconds(Number(ts), { zone: caller.zone, locale: 'en' }).toFormat('ccc yyyy-MM-dd HH:mm'),
      text: ts === target.ts ? text : shorten(text, MAX_TEXT_LENGTH),
      link: chat.linkTo(channel, message),
      ...(replies ? { replies } : {}),
      ...(ts === target.ts && { linked: true }),
    };
  });
  return { channel: `#${name} (${channel})`, messages: shown, ...paging };
}

function period({ since, until }: ReadArguments, zone: string): Pick<MessageRange, 'oldest' | 'latest'> {
  const stamp = (time: DateTime): string => Math.max(0, time.toSeconds()).toFixed(6);
  const at = (moment: string): DateTime => DateTime.fromISO(moment, { zone });
  return {
    oldest: since && stamp(at(since).minus({ milliseconds: 1 })),
    latest: until && stamp(at(until).plus(until.includes('T') ? { seconds: 1 } : { days: 1 })),
  };
}

/** A page of the thread. The first page also has the linked message, wherever in the thread that is. */
async function aroundLink(chat: Chat, range: MessageRange, ts: string, args: ReadArguments): Promise<Found> {
  const found = await scan(chat, range, args);
  const linked =
    found.messages.find((message) => message.ts === ts) ??
    (await chat.messages({ channel: range.channel, threadTs: ts })).messages.find((message) => message.ts === ts);
  if (!linked) throw new ToolRefusal('no_such_message', 'There is no such message. It may have been deleted.');
  // A link to a reply need not name its thread.
  const isElsewhere = linked.threadTs && linked.threadTs !== range.threadTs;
  const page = isElsewhere ? await scan(chat, { ...range, threadTs: linked.threadTs }, args) : found;
  const isShown = args.cursor || page.messages.some((message) => message.ts === ts);
  return isShown ? page : { ...page, messages: [...page.messages, linked] };
}

/** Goes back through a channel, or on through a thread, until a page is full. The cursor is the last message passed. */
async function scan(chat: Chat, range: MessageRange, { query = '', cursor }: ReadArguments): Promise<Found> {
  const words = comparable(query).split(/[\s"]+/);
  const messages: ChatMessage[] = [];
  let room = PAGE.characters;
  let passed = cursor || null;
  for (let calls = 0; calls < MAX_CALLS; calls++) {
    const rest = passed ? { ...range, [range.threadTs ? 'oldest' : 'latest']: passed } : range;
    let page: Awaited<ReturnType<Chat['messages']>>;
    try {
      page = await chat.messages(rest);
    } catch (error) {
      // Slack may allow an app one call a minute, so what it has given is kept.
      if (calls === 0 || !(error instanceof ToolRefusal)) throw error;
      return { messages, nextCursor: passed, warning: error.message };
    }
    const isFirst = passed === null;
    for (const message of page.messages) {
      // A thread's first message heads each of Slack's pages.
      if (message.ts === range.threadTs && !isFirst) continue;
      if (messages.length >= PAGE.messages || room <= 0) return { messages, nextCursor: passed };
      // It comes even if it is older than the range, which the cursor must not widen.
      passed = range.oldest && Number(message.ts) < Number(range.oldest) ? range.oldest : message.ts;
      const text = wholeText(message, new Map());
      const searched = query && comparable(text);
      if (!words.every((word) => searched.includes(word))) continue;
      messages.push(message);
      room -= Math.min(text.length, MAX_TEXT_LENGTH);
    }
    if (!page.more) return { messages, nextCursor: null };
  }
  return { messages, nextCursor: passed };
}

function comparable(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/\p{Diacritic}/gu, '')
    .toLowerCase();
}

function wholeText({ text, quoted, files }: ChatMessage, names: Names): string {
  const carried = quoted.map((one) => `[${[sourceOf(one), one.link].filter(Boolean).join(', ')}]\n${one.text}`);
  const said = readable([text, ...carried].filter(Boolean).join('\n'), names);
  return [said, ...files.map(({ name }) => `[file: ${name}]`)].filter(Boolean).join('\n');
}
