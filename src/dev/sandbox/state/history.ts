import { reachOf } from '../content/reach.ts';
import type { MessageFilter, SandboxMessage } from '../model.ts';
import { isVisibleTo, type Roster } from './roster.ts';
import type { Store } from './store.ts';
import type { Table } from './table.ts';

const STREAM_LIFE_MS = 5 * 60_000;

export type Content = Pick<SandboxMessage, 'text' | 'blocks' | 'metadata'>;
export type NewMessage = Omit<SandboxMessage, 'ts' | 'edits' | 'editedTs' | 'pings' | 'mentions' | 'unfurls'>;

export interface Parsing {
  linkNames?: boolean;
  unfurl?: boolean;
}

/** Every message of the workspace, oldest first. */
export class History {
  readonly #messages: Table<SandboxMessage>;
  readonly #roster: Roster;
  readonly #now: () => Date;
  #lastMicros: number;

  constructor(store: Store, roster: Roster, now: () => Date) {
    this.#messages = store.table('messages');
    this.#roster = roster;
    this.#now = now;
    this.#lastMicros = Number(this.#messages.all().at(-1)?.ts.replace('.', '') ?? 0);
  }

  /** Unique and rising, even while a test's clock stands still or goes back. */
  nextTs(): string {
    this.#lastMicros = Math.max(this.#lastMicros + 1, this.#now().getTime() * 1000);
    const digits = String(this.#lastMicros).padStart(7, '0');
    return `${digits.slice(0, -6)}.${digits.slice(-6)}`;
  }

  get(ts: string): SandboxMessage | undefined {
    return this.#messages.get(ts);
  }

  /** Leaves out ephemerals, which neither the Web API nor a thread can refer to. */
  find(channel: string, ts: string): SandboxMessage | undefined {
    const message = this.get(ts);
    return message?.channel === channel && !message.ephemeralTo ? message : undefined;
  }

  /** Threads do not nest: a reply to a reply joins the same thread. */
  threadOf(channel: string, ts: string): string | undefined {
    const message = this.find(channel, ts);
    return message?.thread_ts ?? message?.ts;
  }

  list({ channel, threadTs, visibleTo, fromBot }: MessageFilter = {}): SandboxMessage[] {
    return this.#messages
      .all()
      .filter(
        (message) =>
          (channel === undefined || message.channel === channel) &&
          (threadTs === undefined || (message.thread_ts ?? message.ts) === threadTs) &&
          (fromBot === undefined || fromBot === (message.bot_id !== undefined)) &&
          (visibleTo === undefined || this.#shows(message, visibleTo)),
      );
  }

  add(draft: NewMessage, { linkNames = false, unfurl = true }: Parsing = {}): SandboxMessage {
    const { mentions, hasLink } = reachOf(draft, this.#roster, linkNames);
    const shared = !draft.ephemeralTo;
    const pings = shared ? mentions : [];
    const message = { ...draft, ts: this.nextTs(), edits: 0, pings, mentions, unfurls: shared && unfurl && hasLink };
    this.#messages.set(message.ts, message);
    return message;
  }

  revise(previous: SandboxMessage, content: Content): SandboxMessage {
    const message = { ...previous, ...content, edits: previous.edits + 1, editedTs: this.nextTs() };
    message.mentions = reachOf(message, this.#roster).mentions;
    this.#messages.set(message.ts, message);
    return message;
  }

  /** A change that is no edit. */
  mark(previous: SandboxMessage, marks: Pick<SandboxMessage, 'stream' | 'agentStatus'>): SandboxMessage {
    const message = { ...previous, ...marks };
    this.#messages.set(message.ts, message);
    return message;
  }

  /** A stream dies five minutes after its start, however active it is. */
  isStreaming(message: SandboxMessage): boolean {
    if (message.stream !== 'in_progress') return false;
    if (this.#now().getTime() - Number(message.ts) * 1000 < STREAM_LIFE_MS) return true;
    this.mark(message, { stream: 'errored' });
    return false;
  }

  remove(ts: string): void {
    this.#messages.delete(ts);
  }

  #shows(message: SandboxMessage, user: string): boolean {
    if (message.ephemeralTo) return message.ephemeralTo === user;
    return isVisibleTo(this.#roster.channel(message.channel), user);
  }
}
