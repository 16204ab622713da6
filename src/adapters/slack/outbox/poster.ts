import type { KnownBlock } from '@slack/types';
import type { WebClient } from '@slack/web-api';
import type { Db } from '../../../core/database/schema.ts';
import { attachmentBytes } from '../../../core/database/text-parts.ts';
import { deliveryOf, isUnfinished, POINTER, saveMessages } from '../../../core/outbox/store.ts';
import { summariseTasks } from '../../../core/tasks/store/find.ts';
import type { Address, Attachment, Chat } from '../../../core/types/chat.ts';
import { isService, serviceName } from '../../../core/types/service-account.ts';
import { hasEnded } from '../../../core/types/task.ts';
import { textView, type View } from '../../../core/types/view.ts';
import { type Messages, messages } from '../../../core/wording/index.ts';
import { waitAtMost } from '../../../lib/async/deadline.ts';
import { decodeBlockId } from '../action-codec.ts';
import { sendWithThumbs, withoutThumbs } from '../agent/feedback.ts';
import type { Refusals } from '../agent/refusals.ts';
import type { SessionStatus } from '../agent/status.ts';
import type { Streams } from '../agent/streams.ts';
import { errorCode, type Installation, respond } from '../api.ts';
import { opensPage, type Rendered, renderParts, renderSummary, withBlockIds } from '../blocks.ts';
import { fitHome, paginate } from '../pages.ts';
import { mentionedPeople, type Names } from '../text.ts';
import { Breaker } from './breaker.ts';
import { continuationOf, refusalBefore, saveContinuations, simplifyWhole } from './continuations.ts';
import { Paused, type Pauses } from './pauses.ts';
import { type OutboxRow, placeOf } from './rows.ts';
import { Shares } from './shares.ts';

const EVENT_TYPE = 'errand_message';
const SEARCHED_PAGES = 10;
const NAMED_PEOPLE = 20;
const NAME_WAIT_MS = 1000;
const LIMITED_BY_CHANNEL = ['chat.postMessage', 'response_url'];
export const NO_UNFURL = { unfurl_links: false, unfurl_media: false } as const;

export interface PostedAt {
  channel: string;
  threadTs?: string;
}

export type Ephemeral = Extract<Address, { kind: 'ephemeral' }>;

interface PosterDependencies {
  db: Db;
  client: WebClient;
  chat: Chat;
  installation: Installation;
  pauses: Pauses;
  refusals: Refusals;
  status: SessionStatus;
  streams: Streams;
}

/** The Slack calls that the outbox makes, one method each. It keeps no state about what was sent. */
export class Poster {
  readonly status: SessionStatus;
  readonly streams: Streams;

  readonly #deps: PosterDependencies;
  readonly #breaker = new Breaker();
  readonly #shares = new Shares();

  constructor(deps: PosterDependencies) {
    this.#deps = deps;
    this.status = deps.status;
    this.streams = deps.streams;
  }

  async locate(row: OutboxRow): Promise<PostedAt> {
    const { address } = row;
    if (address.kind === 'channel') return { channel: address.channel, threadTs: address.threadTs };
    const parent = address.kind === 'reply' ? await placeOf(this.#deps.db, address.parentId) : undefined;
    if (parent?.channel && parent.thread) return { channel: parent.channel, threadTs: parent.thread.split(':')[1] };
    return { channel: await this.#directChannel(row) };
  }

  async post(row: OutboxRow, { channel, threadTs }: PostedAt): Promise<{ channel: string; ts: string }> {
    const { client, pauses, refusals } = this.#deps;
    // Drawing a long view is costly, and would be thrown away.
    const yields = givesWay(row) || this.#shares.hasHadMany(channel, row.person);
    pauses.check(`chat.postMessage:${channel}`, yields);
    const message = { channel, thread_ts: threadTs, ...(await this.#render(row)), ...metadata(row), ...NO_UNFURL };
    const posted = await sendWithThumbs(refusals, channel, message.blocks, (blocks) =>
      this.#call('chat.postMessage', channel, () => client.chat.postMessage({ ...message, blocks }), yields),
    );
    this.#shares.count(channel, row.person);
    if (!posted.ts) throw new Error('Slack gave the message no ts.');
    return { channel: posted.channel ?? channel, ts: posted.ts };
  }

  async update(row: OutboxRow, channel: string, ts: string): Promise<void> {
    const { client, pauses, refusals } = this.#deps;
    pauses.check('chat.update', givesWay(row));
    const message = { channel, ts, ...(await this.#render(row)), ...metadata(row) };
    await sendWithThumbs(refusals, channel, message.blocks, (blocks) =>
      this.#call('chat.update', channel, () => client.chat.update({ ...message, blocks }), givesWay(row)),
    );
  }

  async remove(channel: string, ts: string): Promise<void> {
    await this.#call('chat.delete', channel, () => this.#deps.client.chat.delete({ channel, ts })).catch(
      (error: unknown) => {
        if (errorCode(error) !== 'message_not_found') throw error;
      },
    );
  }

  async upload(attachment: Attachment, { channel, threadTs }: PostedAt): Promise<void> {
    const { db, client } = this.#deps;
    await this.#call('files.upload', channel, async () => {
      const file = { file: await attachmentBytes(db, attachment), filename: attachment.name, channel_id: channel };
      return client.filesUploadV2(threadTs ? { ...file, thread_ts: threadTs } : file);
    });
  }

  /** Null when the view needs more than one message. */
  async renderAlone(row: OutboxRow): Promise<Rendered | null> {
    const { first, further } = await this.#paginate(row);
    return further.length === 0 ? { ...first, blocks: withoutThumbs(first.blocks) } : null;
  }

  /** Whether the row's task is over, and has said nothing else. */
  async isWholeAnswer({ id, taskId, file, version }: OutboxRow): Promise<boolean> {
    if (!taskId || file) return false;
    const { db } = this.#deps;
    const [task] = await summariseTasks(db, { id: taskId });
    // A failed task's card has Retry, and goes on changing.
    if (!task || !hasEnded(task.status) || task.status === 'failed') return false;
    const rows = await db
      .selectFrom('outbox')
      .select(['id', 'version'])
      .where('taskId', '=', taskId)
      .limit(2)
      .execute();
    return rows.every((one) => one.id === id && one.version === version);
  }

  /** Adds the message that says that this answer is in the person's DM, once it is. */
  async queuePointer(row: OutboxRow, ephemeral: Ephemeral): Promise<void> {
    const { id, workspace, person, taskId, lane, urgency } = row;
    const address = { ...ephemeral, orDirect: false };
    const view = textView((await this.#wordsFor(row)).task.seeDirect);
    await saveMessages(this.#deps.db, [{ id: id + POINTER, workspace, person, taskId, lane, urgency, address, view }]);
  }

  /** What a pointer can truthfully say of its target. Null while that is still to be posted. */
  async pointerView(row: OutboxRow): Promise<View | null> {
    const { db } = this.#deps;
    const targetId = row.id.slice(0, -POINTER.length);
    if ((await placeOf(db, targetId))?.ts) return row.view;
    const target = await deliveryOf(db, targetId);
    if (target?.state !== 'undelivered') return target?.state === 'pending' ? null : row.view;
    const t = (await this.#wordsFor(row)).operations.delivery;
    return textView(`${t.directRefused} ${t.cause(target.error)}`);
  }

  refusalBefore(page: OutboxRow, firstId: string): Promise<string | null> {
    return refusalBefore(this.#deps.db, page, firstId);
  }

  simplifyWhole(page: OutboxRow, firstId: string): Promise<boolean> {
    return simplifyWhole(this.#deps.db, page, firstId);
  }

  async whisper(row: OutboxRow, address: Ephemeral, rendered: Rendered): Promise<void> {
    const { channel, threadTs, responseUrl } = address;
    const answer = { ...rendered, replace_original: row.sentVersion > 0 };
    if (responseUrl) return this.#call('response_url', channel, () => respond(responseUrl, answer));
    const message = { channel, user: row.person, thread_ts: threadTs, ...rendered };
    await this.#call('chat.postEphemeral', channel, () => this.#deps.client.chat.postEphemeral(message));
  }

  async publishHome(row: OutboxRow): Promise<void> {
    const blocks = fitHome(await renderParts(row.view, await this.#names(row)));
    const view = { type: 'home' as const, blocks: identified(row, blocks) };
    await this.#call('views.publish', row.person, () => this.#deps.client.views.publish({ user_id: row.person, view }));
  }

  /**
   * The `ts` of each copy of the message that Slack holds, oldest first. Uploads have no metadata, only a name.
   * A stream whose start got no answer cannot be told from another such, so those are deleted on the way.
   */
  async findCopies(row: OutboxRow, { channel, threadTs }: PostedAt): Promise<string[]> {
    const { client, installation } = this.#deps;
    const { firstId = row.id, page: pageNumber = 1 } = continuationOf(row) ?? {};
    const copies: string[] = [];
    const unmarkedStreams: string[] = [];
    let cursor: string | undefined;
    for (let pages = 0; pages < SEARCHED_PAGES; pages++) {
      const query = { channel, cursor, limit: 200, include_all_metadata: true };
      const page = threadTs
        ? await this.#call('conversations.replies', channel, () =>
            client.conversations.replies({ ...query, ts: threadTs }),
          )
        : await this.#call('conversations.history', channel, () => client.conversations.history(query));
      const found = page.messages ?? [];
      for (const message of found) {
        const ours = message.user === installation.botUserId || message.bot_id === installation.botId;
        const id = (message.metadata?.event_payload as { id?: string } | undefined)?.id;
        // A block id starts with the row's id too, which serves wherever metadata does not come back.
        const marked = id === row.id || opensPage(message.blocks?.[0]?.block_id, firstId, pageNumber);
        const same = row.file ? message.files?.some((file) => file.name === row.file?.name) : marked;
        if (ours && same && message.ts) copies.push(message.ts);
        else if (ours && !id && message.ts && 'streaming_state' in message && !isRendered(message.blocks))
          unmarkedStreams.push(message.ts);
      }
      cursor = page.response_metadata?.next_cursor;
      // History runs newest first. The hour allows for clocks that differ.
      const passed = !threadTs && Number(found.at(-1)?.ts) * 1000 < row.createdAt.getTime() - 3600_000;
      if (!cursor || passed) break;
    }
    if (threadTs) {
      for (const ts of await this.streams.strays(row, { channel, threadTs }, unmarkedStreams)) {
        await this.streams.stop(row, { channel, threadTs }, ts);
        await this.remove(channel, ts);
      }
    }
    return [...new Set(copies)].sort();
  }

  #call<T>(method: string, place: string, request: () => Promise<T>, givesWay = false): Promise<T> {
    const limit = LIMITED_BY_CHANNEL.includes(method) ? `${method}:${place}` : method;
    return this.#deps.pauses.call(limit, () => this.#breaker.call(method, place, request), givesWay);
  }

  async #wordsFor({ taskId }: OutboxRow): Promise<Messages> {
    const [task] = taskId ? await summariseTasks(this.#deps.db, { id: taskId }) : [];
    return messages(task?.language ?? 'en');
  }

  /** The row's own message. Further pages are saved before it is sent, so a crash between the two loses none. */
  async #render(row: OutboxRow): Promise<Rendered> {
    const continuation = continuationOf(row);
    if (continuation) return { text: continuation.summary, blocks: identified(row, continuation.blocks) };
    const { first, further } = await this.#paginate(row);
    if (isUnfinished(row.view)) return first;
    if (further.length > 0 || row.continued) await saveContinuations(this.#deps.db, row, further);
    return first;
  }

  async #paginate(row: OutboxRow): Promise<{ first: Rendered; further: KnownBlock[][] }> {
    const names = await this.#names(row);
    const [blocks = [], ...further] = paginate(await renderParts(await this.#withReasonForMove(row), names));
    return { first: { text: renderSummary(row.view, names), blocks: identified(row, blocks) }, further };
  }

  /** Its owner would otherwise take it that the channel has seen it. */
  async #withReasonForMove(row: OutboxRow): Promise<View> {
    const { view, address } = row;
    const moved = address.kind === 'direct' && address.movedFrom;
    if (!moved && !(address.kind === 'ephemeral' && address.uninvited)) return view;
    const t = (await this.#wordsFor(row)).operations.delivery;
    const text = moved ? t.moved(moved.channel && `<#${moved.channel}>`, moved.error) : t.uninvited;
    return { ...view, parts: [...view.parts, { kind: 'note', text }] };
  }

  async #names({ view, workspace }: OutboxRow): Promise<Names> {
    const ids = mentionedPeople(JSON.stringify(view)).slice(0, NAMED_PEOPLE);
    if (ids.length === 0) return new Map();
    const { db, chat } = this.#deps;
    const known = await db
      .selectFrom('people')
      .select(['id', 'name'])
      .where('workspace', '=', workspace)
      .where('id', 'in', ids)
      .execute();
    const names = new Map(known.map(({ id, name }) => [id, name]));
    for (const id of ids.filter(isService)) names.set(id, serviceName(id));
    const learn = async (id: string): Promise<void> => {
      const profile = await chat.profile(id);
      if (!profile) return;
      names.set(id, profile.name);
      // Dated long ago, so the rest of the profile is fetched if this person ever uses Errand.
      const values = { workspace, id, name: profile.name, slackZone: profile.zone, refreshedAt: new Date(0) };
      await db
        .insertInto('people')
        .values(values)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    };
    // A missing name is no reason to hold the message back.
    await waitAtMost(Promise.allSettled(ids.filter((id) => !names.has(id)).map(learn)), NAME_WAIT_MS);
    return new Map(names);
  }

  async #directChannel({ workspace, person, file, unsureSends }: OutboxRow): Promise<string> {
    const { db, client } = this.#deps;
    const who = { workspace, id: person };
    const known = await db
      .selectFrom('people')
      .select('directChannel')
      .where((where) => where.and(who))
      .executeTakeFirst();
    if (known?.directChannel) return known.directChannel;
    const open = () => client.conversations.open({ users: person });
    const opened = await this.#call('conversations.open', person, open).catch((error: unknown) => {
      // A crowd's digests can use up this method's minute. A post takes the person's id too; a look-up or upload does not.
      if (error instanceof Paused && !file && unsureSends <= 1) return null;
      throw error;
    });
    if (!opened) return person;
    const directChannel = opened.channel?.id;
    if (!directChannel) throw new Error('Slack gave the DM no id.');
    await db
      .updateTable('people')
      .set({ directChannel })
      .where((where) => where.and(who))
      .execute();
    return directChannel;
  }
}

/** Under a rate limit, the first page of somebody's answer goes before these. */
function givesWay(row: OutboxRow): boolean {
  return row.urgency !== 'reply' || continuationOf(row) !== null || isUnfinished(row.view);
}

function isRendered(blocks: { block_id?: string }[] | undefined): boolean {
  return decodeBlockId(blocks?.[0]?.block_id) !== null;
}

/** A click on any page is a click on the whole view, so its blocks name the first page's row. */
function identified(row: OutboxRow, blocks: KnownBlock[]): KnownBlock[] {
  const { firstId: messageId = row.id, page = 1 } = continuationOf(row) ?? {};
  return withBlockIds(blocks, { messageId, version: row.version, owner: row.shared ? null : row.person }, page);
}

export function metadata({ id }: { id: string }): { metadata: { event_type: string; event_payload: { id: string } } } {
  return { metadata: { event_type: EVENT_TYPE, event_payload: { id } } };
}
