import { sql } from 'kysely';
import { isUncertain } from '../../../core/outbox/slack-errors.ts';
import { isUnfinished, threadKey } from '../../../core/outbox/store.ts';
import type { Thread } from '../../../core/types/chat.ts';
import { errorCode, retryAfterMs } from '../api.ts';
import { type Attempt, sent } from '../outbox/attempt.ts';
import { isToBeRemoved } from '../outbox/continuations.ts';
import { Paused } from '../outbox/pauses.ts';
import type { OutboxRow } from '../outbox/rows.ts';
import { isRefusal } from './refusals.ts';
import type { AgentDependencies, SessionStatus } from './status.ts';
import { streamText } from './stream-text.ts';

/** Slack allows about 20 starts and 20 stops a minute. Stops come later, and can bunch. */
const STARTS_A_MINUTE = 16;
const APPENDS_A_MINUTE = 90;
/** Slack takes 12,000 characters of Markdown in a message. */
const MAX_LENGTH = 11_000;
const SOON_MS = 500;
/** The stream has died of age, or by the Stop button. */
const ENDED = ['message_not_in_streaming_state', 'stopped_by_user'];

/** Counts calls over the last minute. */
class Budget {
  readonly #limit: number;
  #times: number[] = [];

  constructor(limit: number) {
    this.#limit = limit;
  }

  take(): boolean {
    const now = Date.now();
    this.#times = this.#times.filter((time) => time > now - 60_000);
    if (this.#times.length >= this.#limit) return false;
    this.#times.push(now);
    return true;
  }
}

/** Shows an unfinished row by Slack's streaming methods. Where they will not do, it leaves the row to posts and edits. */
export class Streams {
  readonly #deps: AgentDependencies;
  readonly #status: SessionStatus;
  readonly #starts = new Budget(STARTS_A_MINUTE);
  readonly #appends = new Budget(APPENDS_A_MINUTE);

  constructor(deps: AgentDependencies, status: SessionStatus) {
    this.#deps = deps;
    this.#status = status;
  }

  /** Null if there is no stream, and the row is to be posted. */
  async start(row: OutboxRow, { channel, threadTs }: Thread): Promise<Attempt | null> {
    const { client, refusals } = this.#deps;
    const text = textOf(row);
    if (text === null || !refusals.allows('streams', channel) || !this.#starts.take()) return null;
    const recipient = channel.startsWith('D')
      ? {}
      : { recipient_user_id: row.person, recipient_team_id: row.workspace };
    try {
      const { ts } = await client.chat.startStream({ channel, thread_ts: threadTs, markdown_text: text, ...recipient });
      if (!ts) throw new Error('Slack gave the stream no ts.');
      return { ...sent(row, { channel, ts, thread: threadKey(channel, threadTs), streamed: text }), posted: true };
    } catch (error) {
      refusals.remember('streams', channel, error);
      // The send stays counted as unsure, so the next attempt looks for a stray stream before it posts.
      const mayBeOut = retryAfterMs(error) === null && isUncertain(errorCode(error));
      return mayBeOut ? { changes: {}, againInMs: 0 } : null;
    }
  }

  /** Null if the stream cannot show this version, and has to end. */
  async append(row: OutboxRow, channel: string, ts: string): Promise<Attempt | null> {
    const { client, refusals } = this.#deps;
    const text = textOf(row);
    const streamed = row.streamed ?? '';
    // After an append that got no answer, nobody knows what the stream holds.
    if (text === null || !text.startsWith(streamed) || row.unsureSends > 0) return null;
    if (text === streamed) return sent(row);
    const later: Attempt = { changes: {}, againInMs: SOON_MS };
    if (!refusals.allows('appends', channel) || !this.#appends.take()) return later;
    try {
      await client.chat.appendStream({ channel, ts, markdown_text: text.slice(streamed.length) });
      return sent(row, { streamed: text });
    } catch (error) {
      const isLimited = retryAfterMs(error) !== null;
      if (!ENDED.includes(errorCode(error) ?? '')) refusals.remember(isLimited ? 'appends' : 'streams', channel, error);
      return isLimited ? later : null;
    }
  }

  /** Slack refuses to edit a message while it streams. False if it may be streaming still. */
  async stop({ person }: OutboxRow, thread: Thread, ts: string): Promise<boolean> {
    const { client, refusals } = this.#deps;
    const { channel } = thread;
    // Stopping a stream sets the thread's status too, and the task may have more to do.
    const status = this.#status.isOffered(channel) ? await this.#status.wanted(thread) : undefined;
    try {
      await client.chat.stopStream({ channel, ts, session_status: status });
    } catch (error) {
      const code = errorCode(error) ?? '';
      const hasEnded = ENDED.includes(code);
      // This call may land yet, or one whose replica was lost may have, with a status that is out of date.
      if (status && (hasEnded || !isRefusal(error))) await this.#status.doubt(thread, person);
      if (!hasEnded && code !== 'message_not_found') refusals.remember('streams', channel, error);
      return hasEnded;
    }
    if (status && (await this.#status.set(thread, status)) !== 'shown') await this.#status.doubt(thread, person);
    return true;
  }

  /**
   * The start of a stream takes no metadata, so one that got no answer is known by what it lacks: of these streams
   * without metadata, it gives those that no row knows as its own.
   */
  async strays(row: OutboxRow, { channel, threadTs }: Thread, streams: string[]): Promise<string[]> {
    if (streams.length === 0) return [];
    const { rows } = await sql<{ ts: string | null }>`
      select ts from outbox
      where thread = ${threadKey(channel, threadTs)} and ts = any(${streams}::text[])
        or lane = ${row.lane} and due_at is not null and id <> ${row.id}
          and ts is null and unsure_sends = 1 and leased_until > now()`.execute(this.#deps.db);
    // Another row's start is on its way, and may be among them.
    if (rows.some(({ ts }) => ts === null)) throw new Paused(SOON_MS);
    return streams.filter((stream) => !rows.some(({ ts }) => ts === stream));
  }
}

/** Null for a version that no stream can show. */
function textOf(row: OutboxRow): string | null {
  const [part] = row.view.parts;
  if (!isUnfinished(row.view) || isToBeRemoved(row) || part?.kind !== 'markdown') return null;
  const text = streamText(part.text);
  return text.length <= MAX_LENGTH ? text : null;
}
