import { standingOf } from '../../src/core/access/people.ts';
import { knownPeople } from '../../src/core/access/people-store.ts';
import type { Db } from '../../src/core/database/schema.ts';
import type { Standing } from '../../src/core/types/access.ts';
import type { Chat, Conversation } from '../../src/core/types/chat.ts';
import { isService } from '../../src/core/types/service-account.ts';
import type { Caller } from '../../src/core/types/tool.ts';
import { ToolRefusal } from '../../src/lib/errors.ts';

/** An older record of somebody's standing is not relied on. */
const FRESH_MS = 24 * 3600_000;

export interface Reading {
  db: Db;
  chat: Chat;
  caller: Caller;
  now: Date;
}

const UNREADABLE = 'Errand reads only channels that it is in and that you can read, and no direct messages.';
const UNREADABLE_HERE =
  'Here Errand reads only channels that it is in and that everyone who can read this one can read too. For a channel that only you can read, ask in a direct message.';

/**
 * The channel, if the caller and everyone who will see the answer can read it. A DM never is: Errand's own hold
 * sign-in links. A group DM is read only from inside it.
 */
export async function openChannel(reading: Reading, id: string | null): Promise<Conversation> {
  const { chat, caller } = reading;
  const audience = caller.answersPrivately ? null : caller.channel;
  const source = id ? await chat.conversation(id) : null;
  const isOpen =
    source &&
    (!source.isGroupDm || source.id === caller.channel) &&
    (await callerCanRead(reading, source)) &&
    (!audience || audience === source.id || (await allCanRead(reading, audience, source)));
  // One answer for every cause, so that nobody learns that a private channel exists, or who is in it.
  if (!isOpen) throw new ToolRefusal('not_readable', audience ? UNREADABLE_HERE : UNREADABLE);
  if (!source.errandIsIn) throw new ToolRefusal('not_in_channel', 'Errand is not in that channel. Invite it there.');
  return source;
}

async function callerCanRead(reading: Reading, source: Conversation): Promise<boolean> {
  const { person } = reading.caller;
  if (isService(person)) return false;
  if (source.isPublic && (await standingsOf(reading, [person]))[0] === 'member') return true;
  return (await reading.chat.members(source.id)).includes(person);
}

async function allCanRead(reading: Reading, channel: string, source: Conversation): Promise<boolean> {
  const { chat } = reading;
  const audience = await chat.conversation(channel);
  // A public channel is read by people who have not joined it, and a shared one by people whom Slack does not list.
  if (!audience || audience.isShared || (audience.isPublic && !source.isPublic)) return false;
  const [readers, members] = await Promise.all([chat.members(channel), chat.members(source.id)]);
  // The list is empty where Slack withholds it.
  if (readers.length === 0) return false;
  const inSource = new Set(members);
  const others = readers.filter((id) => !inSource.has(id));
  // Apps count as deactivated.
  return (await standingsOf(reading, others)).every(
    (standing) => standing === 'deactivated' || (standing === 'member' && source.isPublic),
  );
}

/** Null for someone whom Slack will not describe. */
async function standingsOf({ db, chat, caller, now }: Reading, ids: string[]): Promise<(Standing | null)[]> {
  const rows = await knownPeople(db, caller.workspace, ids);
  const fresh = rows.filter(({ refreshedAt }) => now.getTime() - refreshedAt.getTime() < FRESH_MS);
  const known = new Map(fresh.map(({ id, standing }) => [id, standing]));
  const ask = async (id: string): Promise<Standing | null> => {
    const profile = await chat.refreshProfile(id);
    return profile && standingOf(profile, caller.workspace);
  };
  return Promise.all(ids.map((id) => known.get(id) ?? ask(id)));
}
