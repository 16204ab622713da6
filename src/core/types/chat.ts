import type { Profile } from './person.ts';
import type { Upload } from './request.ts';
import type { Subject } from './subject.ts';
import type { TextParts } from './text-parts.ts';
import type { ScreenRef, View } from './view.ts';

/** What may be read from Slack. Messages never go this way: they are outbox rows. */
export interface Chat {
  profile(person: string): Promise<Profile | null>;
  isMember(person: string, channel: string): Promise<boolean>;
  /** The members of a channel, apps and guests included. None if Errand may not see it. */
  members(channel: string): Promise<string[]>;
  /** The members of a user group. It throws if Slack will not say. */
  groupMembers(group: string): Promise<string[]>;
  /** Whether Errand itself is in the channel, and so can post there. */
  canPost(channel: string): Promise<boolean>;
  /** The text of one message and the link to it. The text is null where Errand may not read it. */
  quote(channel: string, ts: string): Promise<{ text: string | null; link: string }>;
  /** A thread's messages before `before`, oldest first. It never waits out a rate limit, and never fails. */
  thread(channel: string, ts: string, before?: string): Promise<ThreadReading>;
  /** Null when the file is larger than `maxBytes`. */
  download(file: Upload, maxBytes: number): Promise<Uint8Array | null>;
  /** The file as it arrives, within `timeoutMs` in all. Leaving the loop ends the download. */
  stream(file: Upload, timeoutMs?: number): AsyncIterable<Uint8Array>;
}

export interface ThreadReading {
  messages: { ts: string; author: string; text: string }[];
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
  /** Brings it into line with the thread's tasks. It never throws; after `failed`, another try may work. */
  refresh(thread: Thread): Promise<'shown' | 'refused' | 'failed'>;
}

export type Address =
  /** Where Errand cannot post, the message goes to its owner's DM. */
  | { kind: 'channel'; channel: string; threadTs?: string }
  | { kind: 'direct'; movedFrom?: { channel: string | null; error: string } }
  /** In the thread of another outbox message. */
  | { kind: 'reply'; parentId: string }
  | { kind: 'ephemeral'; channel: string; threadTs?: string; responseUrl?: string; orDirect?: boolean }
  /** No message: the thread's agent status is refreshed. */
  | ({ kind: 'status' } & Thread)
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
