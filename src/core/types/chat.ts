import type { Profile } from './person.ts';
import type { Quoted, Upload } from './request.ts';
import type { Subject } from './subject.ts';
import type { TextParts } from './text-parts.ts';
import type { ScreenRef, View } from './view.ts';

/** What may be read from Slack. Messages never go this way: they are outbox rows. */
export interface Chat extends Conversations {
  profile(person: string): Promise<Profile | null>;
  /** The same for many people at once: it gives way to those whom a request waits for, and so can take long. */
  refreshProfile(person: string): Promise<Profile | null>;
  /** The names of people and public channels, by id, as far as Slack gives them within `waitMs`. It never fails. */
  names(ids: string[], waitMs: number): Promise<Map<string, string>>;
  /** A message's permalink, made without asking Slack. */
  linkTo(channel: string, message: Pick<ChatMessage, 'ts' | 'threadTs'>): string;
  isMember(person: string, channel: string): Promise<boolean>;
  /** The members of a channel, apps and guests included. None if Errand may not see it. */
  members(channel: string): Promise<string[]>;
  /** The members of a user group. It throws if Slack will not say. */
  groupMembers(group: string): Promise<string[]>;
  /** Whether Errand itself is in the channel, and so can post there. */
  canPost(channel: string): Promise<boolean>;
  /** The text of one message and the link to it. The text is null where Errand may not read it. */
  quote(channel: string, ts: string): Promise<{ text: string | null; link: string }>;
  /** A thread's messages before `before`, oldest first. It gives up on a slow Slack, and never fails. */
  thread(channel: string, ts: string, before?: string): Promise<ThreadReading>;
  /** Fills in a file that came as a stub with no address, as in Slack Connect. */
  describeFile(file: Upload): Promise<Upload>;
  /** Null when the file is larger than `maxBytes`. */
  download(file: Upload, maxBytes: number): Promise<Uint8Array | null>;
  /** The file as it arrives, within `timeoutMs` in all. Leaving the loop ends the download. */
  stream(file: Upload, timeoutMs?: number): AsyncIterable<Uint8Array>;
}

/** These check nobody's right to read. None waits out a rate limit: each throws a `ToolRefusal` with the cause. */
export interface Conversations {
  /** Null if there is none, if Errand may not know of it, and for a DM with one person. */
  conversation(channel: string): Promise<Conversation | null>;
  /** The id of the channel of this name, among those that Errand is in. */
  channelNamed(name: string): Promise<string | null>;
  /** A channel's messages, newest first, or a thread's, oldest first and led by its first whatever the range. */
  messages(range: MessageRange): Promise<{ messages: ChatMessage[]; more: boolean }>;
}

export interface Conversation {
  id: string;
  name: string;
  /** Every full member of the workspace can read it without joining. */
  isPublic: boolean;
  /** Another organisation or workspace has it too, so its members may not be all of its readers. */
  isShared: boolean;
  errandIsIn: boolean;
  isGroupDm?: boolean;
}

export interface MessageRange {
  channel: string;
  threadTs?: string;
  /** Timestamps, neither of which is in the range. */
  oldest?: string;
  latest?: string;
}

export interface ChatMessage {
  ts: string;
  /** Set on replies only. */
  threadTs?: string;
  author: string;
  /** The name that an app posted under. */
  appName?: string;
  /** As Slack sends it, with entities and tokens. */
  text: string;
  quoted: Quoted[];
  files: Upload[];
  replies?: number;
}

export interface ThreadReading {
  messages: ChatMessage[];
  /** False where Slack gave only the start of the thread, or none of it. */
  complete: boolean;
}

export interface Thread {
  channel: string;
  threadTs: string;
}

/** Slack's own sign that an agent is at work in a thread. Not every workspace has it. */
export interface AgentStatus {
  /** False for a while after Slack has refused it. */
  isOffered(channel: string): boolean;
  /** Brings it into line with the thread's tasks. It never throws; after `failed`, the outbox tries again in the person's name. */
  refresh(thread: Thread, person: string): Promise<'shown' | 'refused' | 'failed'>;
}

export type Address =
  /** Where Errand cannot post, the message goes to its owner's DM. A command's `responseUrl` still reaches the place. */
  | { kind: 'channel'; channel: string; threadTs?: string; responseUrl?: string }
  | { kind: 'direct'; movedFrom?: { channel: string | null; error: string } }
  /** In the thread of another outbox message. */
  | { kind: 'reply'; parentId: string }
  /** With `uninvited`, it was meant for the whole channel, which Errand is not in. */
  | {
      kind: 'ephemeral';
      channel: string;
      threadTs?: string;
      responseUrl?: string;
      orDirect?: boolean;
      uninvited?: boolean;
    }
  /** No message: the thread's agent status is refreshed, and if it is `inDoubt` several times. */
  | ({ kind: 'status'; inDoubt?: boolean } & Thread)
  | { kind: 'home' };

/** Progress edits and bulk messages have budgets, and yield to replies. */
export type Urgency = 'reply' | 'progress' | 'bulk';

export interface Attachment {
  name: string;
  base64: string;
  /** Set by Errand in the row of a large file, in place of `base64`. */
  stored?: TextParts & { bytes: number };
}

/** One message in Slack. Saving another with the same id edits it. */
export interface OutgoingMessage {
  id: string;
  workspace: string;
  /** Whose message it is: the one who gets a DM or an ephemeral, and who may press its buttons. */
  person: string;
  taskId: string | null;
  /** Messages of one lane are posted one at a time, in order. */
  lane: string;
  address: Address;
  urgency: Urgency;
  view: View;
  /** Any member of the channel may press its buttons. */
  shared?: boolean;
  screen?: ScreenRef;
  about?: Subject;
  file?: Attachment;
}

export function homeMessageId(workspace: string, person: string): string {
  return `home.${workspace}.${person}`;
}
