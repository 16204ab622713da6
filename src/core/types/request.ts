export interface Identity {
  workspace: string;
  person: string;
}

/** One normalised input. Two deliveries with the same key are one request. */
export interface Request extends Identity {
  key: string;
  receivedAt: string;
  origin: Origin;
  body: RequestBody;
  /** See `Visitor`. */
  seemsOutside?: boolean;
}

export interface Origin {
  /** A task that came by `api` posts in Slack only if it has to ask, or has a file to give. */
  via: 'message' | 'command' | 'click' | 'home' | 'timer' | 'task' | 'api' | 'webhook';
  channel: string | null;
  /** The channel is a direct message. */
  direct: boolean;
  /** The person's message, or the one that was clicked. */
  ts?: string;
  threadTs?: string;
  responseUrl?: string;
  /** An app posted the message, as a person or as its own bot. Only the sender's profile tells which. */
  throughApp?: boolean;
  /** The outbox row of the clicked message. */
  messageId?: string;
  /** `schedule` is set when this is a schedule's saved request. */
  timer?: { id: string; dueAt: string; late: boolean; bulk: boolean; schedule?: string };
  /** Those of the token that made the request, or the schedule or task that it comes from. */
  scopes?: string[];
  /** Those whose task it was before somebody took it over. */
  takenFrom?: string[];
  /** The task that started this one, and waits until its first message is delivered. */
  awaitedBy?: string;
}

export interface Upload {
  id: string;
  name: string;
  size: number;
  url: string | null;
  /** The address of Slack's smaller copy of a picture. */
  preview?: string;
}

/** What a message carries beside its own words. It is data, whoever sent the message. */
export interface Quoted {
  /** `card` is a link's preview or an app's attachment, and is never put on a request. */
  kind: 'message' | 'table' | 'card';
  /** A name, or a mention where Slack gives only the id. */
  author?: string;
  /** The id of the channel that it was forwarded from. */
  channel?: string;
  link?: string;
  /** As Slack sends text, with entities and tokens. A table has a line for each row, with ` | ` between cells. */
  text: string;
}

/** A person has opened Errand's Home tab, or their time zone has changed. */
export const EVENTS = ['homeOpened', 'zoneChanged'] as const;
export type EventName = (typeof EVENTS)[number];

export type RequestBody =
  /** `addressed` is false for a reply in a channel thread that does not mention Errand. */
  | { kind: 'text'; text: string; addressed: boolean; files: Upload[]; quoted?: Quoted[] }
  | { kind: 'edit'; text: string; previousText: string; originalKey: string; quoted?: Quoted[] }
  /** `command` is the name of the slash command, without the slash. */
  | { kind: 'command'; command: string; text: string }
  | { kind: 'event'; event: EventName }
  | { kind: 'run'; workflow: string; input: unknown }
  | { kind: 'refused'; reason: 'too_long' | 'too_many'; limit: number };

export function wordsOf({ body }: Request): string {
  return 'text' in body ? body.text : '';
}

export function quotedIn({ body }: Request): Quoted[] {
  return ('quoted' in body && body.quoted) || [];
}

export const MAX_MESSAGE_LENGTH = 40_000;

/** Who may see the answer: everyone where the request was made, or the requester alone. */
export type Audience = 'origin' | 'private';
