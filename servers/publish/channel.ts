import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Db } from '../../src/core/database/schema.ts';
import {
  deliveryOf,
  FRESH_START,
  findMessage,
  IS_RETRACTED,
  isPartOf,
  MAY_BE_OUT,
  placeOf,
  retractMessage,
  saveMessages,
} from '../../src/core/outbox/store.ts';
import { AWAITING_SLACK, CALLED_OFF, UNDELIVERED } from '../../src/core/types/delivery.ts';
import { PARTLY_DONE } from '../../src/core/types/tool.ts';
import { textView, type View } from '../../src/core/types/view.ts';
import { ToolRefusal } from '../../src/lib/errors.ts';
import { newId } from '../../src/lib/ids.ts';
import type { DraftVersion, Publication } from '../drafts/contract/draft.ts';
import type { DraftsTable } from '../drafts/contract/tables.ts';
import { publicationsAt } from '../drafts/shared/publication-ledger.ts';
import { discard, type Outlet } from '../drafts/shared/publish-once.ts';
import { type DraftCall, openDraft, refuse, versionOf } from '../drafts/shared/server.ts';
import type { Messages } from './wording.ts';

/** Slack usually answers within this. After it the calling task waits in its row, and calls again. */
const ANSWER_WAIT_MS = 1000;
const POLL_MS = 50;

export async function channelOutlet(
  call: DraftCall,
  { draft, channel, version }: { draft: number; channel: string; version: number },
  t: Messages,
  wakeOutbox: () => void,
): Promise<Outlet> {
  const { db, chat, caller } = call;
  const outlet: Outlet = {
    async reserve(trx, _draft, text) {
      const id = `${postsOf(draft)}${newId()}`;
      await queuePost(trx, call, { id, channel }, documentView(text, caller.person, t));
      return id;
    },
    // A message that is queued goes out whatever has changed since.
    isOut: () => true,
    async put({ place }) {
      wakeOutbox();
      const error = await refusalOf(db, place);
      if (error === null) return linkTo(call, place);
      const words = t.operations.delivery;
      const partly = (await placeOf(db, place))?.ts ? [words.partlyPosted] : [];
      throw refusal(error, [words.notPublished(`<#${channel}>`), words.cause(error), ...partly]);
    },
    discard: retractMessage,
    retire: (trx, replaced, url) => editPost(trx, call, replaced.place, textView(t.post.replacedPost(version, url))),
  };

  const there = await publicationsAt(db, await openDraft(call, draft), { kind: 'channel', channel });
  const begun = there.find((other) => other.version === version && other.status === 'publishing');
  // What this task has queued needs its outcome on record, whoever has left the channel since.
  if (begun && (await awaiterOf(db, begun.place)) === caller.traceId) return outlet;
  if (!(await chat.canPost(channel))) refuse('cannot_post');
  if (!(await chat.isMember(caller.person, channel))) refuse('not_in_channel');
  if (begun && (await deliveryOf(db, begun.place))?.state === 'undelivered') await discard(db, begun, outlet);
  else if (begun) await setAwaiter(db, begun.place, caller.traceId);
  return outlet;
}

/** Returns once Slack shows the notice, and none of this version. It says what it could not remove of earlier ones. */
export async function withdrawPost(
  call: DraftCall,
  draft: DraftsTable,
  publication: Publication,
  t: Messages,
  wakeOutbox: () => void,
): Promise<string[]> {
  const { db, caller } = call;
  const { place, url } = publication;
  const words = t.operations.delivery;
  const stillThere = words.notWithdrawn(`<${url}>`);
  const awaiter = await awaiterOf(db, place);
  if (awaiter === undefined) throw refusal(UNDELIVERED, [stillThere, words.notOnRecord]);
  if (awaiter !== caller.traceId) await editPost(db, call, place, textView(t.post.withdrawnPost), caller.traceId);
  wakeOutbox();
  const error = await refusalOf(db, place);
  if (error === null) return removeLeftOvers(call, draft, publication, t, wakeOutbox);

  const first = await db
    .selectFrom('outbox')
    .select(['undeliveredAt', 'person', MAY_BE_OUT.as('mayBeOut')])
    .where('id', '=', place)
    .executeTakeFirstOrThrow();
  // Nobody has this id, so Retry asks Slack again; and the author, who is told here, gets no notice.
  await setAwaiter(db, place, newId());
  if (error === CALLED_OFF && (first.mayBeOut || !first.undeliveredAt)) {
    await editPost(db, call, place, documentView(await versionOf(db, draft, publication.version), first.person, t));
    wakeOutbox();
  }
  const sentences = [stillThere, words.cause(error)];
  // With the first page blanked, it cannot be said that nothing was changed.
  const isWhole = first.undeliveredAt || error === CALLED_OFF;
  throw isWhole ? refusal(error, sentences) : new ToolRefusal(PARTLY_DONE, sentences.join(' '));
}

/** Tries again to take down the versions that this one replaced, and the pages of tries that were refused halfway. */
async function removeLeftOvers(
  { db, caller }: DraftCall,
  draft: DraftsTable,
  { place, destination }: Publication,
  t: Messages,
  wakeOutbox: () => void,
): Promise<string[]> {
  const there = await publicationsAt(db, draft, destination);
  const replaced = there.filter(({ status }) => status === 'replaced').map((other) => other.place);
  const leftOver = sql<boolean>`workspace = ${caller.workspace} and ts is not null
    and error is not null and sent_version < version
    and channel = (select channel from outbox where id = ${place})
    and (split_part(id, '~', 1) = any(${replaced}::text[])
      or starts_with(id, ${postsOf(draft.number)}) and ${IS_RETRACTED})`;
  await sql`update outbox set awaited_by = ${caller.traceId}, ${FRESH_START}
    where ${leftOver} and awaited_by is distinct from ${caller.traceId}`.execute(db);
  wakeOutbox();
  const rows = db.selectFrom('outbox').select(['channel', 'error', 'undeliveredAt']).where(leftOver);
  // One try is waited for. Where that is not the last, the author is told if a later one fails for good.
  let left = await rows.execute();
  for (
    const deadline = Date.now() + ANSWER_WAIT_MS;
    left.some((row) => !row.undeliveredAt) && Date.now() < deadline;
  ) {
    await sleep(POLL_MS);
    left = await rows.execute();
  }
  await db.updateTable('outbox').set({ awaitedBy: null }).where(leftOver).where('undeliveredAt', 'is', null).execute();
  const words = t.operations.delivery;
  const lines = left.map(({ channel, error, undeliveredAt }) =>
    undeliveredAt ? words.leftOver(`<#${channel}>`, error ?? '') : words.stillRemoving(`<#${channel}>`),
  );
  return [...new Set(lines)];
}

/** What the ids of a draft's posts begin with. */
const postsOf = (draft: number): string => `publication.${draft}.`;

function documentView({ title, markdown, version }: DraftVersion, author: string, t: Messages): View {
  return {
    summary: title,
    parts: [
      { kind: 'markdown', text: markdown },
      { kind: 'note', text: t.post.byline(`<@${author}>`, version) },
    ],
  };
}

function queuePost(
  trx: Db,
  { caller: { workspace, person, traceId } }: DraftCall,
  { id, channel }: { id: string; channel: string },
  view: View,
): Promise<void> {
  const address = { kind: 'channel', channel } as const;
  const message = { id, workspace, person, taskId: null, lane: id, address, view };
  return saveMessages(trx, [{ ...message, urgency: 'reply', exact: true, awaitedBy: traceId }]);
}

/** Why Slack refused the message for good, or null once it has all of it. It throws while Slack has done neither. */
async function refusalOf(db: Db, id: string): Promise<string | null> {
  for (const deadline = Date.now() + ANSWER_WAIT_MS; ; await sleep(POLL_MS)) {
    const delivery = await deliveryOf(db, id);
    if (delivery?.state === 'delivered') return null;
    if (delivery?.state !== 'pending') return delivery?.error ?? CALLED_OFF;
    if (Date.now() > deadline) throw new ToolRefusal(AWAITING_SLACK, 'Slack has not taken it yet.');
  }
}

function refusal(error: string, sentences: string[]): ToolRefusal {
  return new ToolRefusal(error === CALLED_OFF ? CALLED_OFF : UNDELIVERED, sentences.join(' '));
}

/** The document is out, so a permalink that Slack will not give is no reason to fail. */
async function linkTo({ db, chat }: DraftCall, id: string): Promise<string> {
  const place = await placeOf(db, id);
  if (!place?.channel || !place.ts) throw new ToolRefusal(CALLED_OFF, 'The message was taken down.');
  const { channel, ts } = place;
  const quoted = await chat.quote(channel, ts).catch(() => null);
  return quoted?.link || `https://slack.com/archives/${channel}/p${ts.replace('.', '')}`;
}

/** Undefined if the message is not on record. */
async function awaiterOf(db: Db, id: string): Promise<string | null | undefined> {
  return (await db.selectFrom('outbox').select('awaitedBy').where('id', '=', id).executeTakeFirst())?.awaitedBy;
}

async function setAwaiter(db: Db, id: string, awaitedBy: string | null): Promise<void> {
  await db.updateTable('outbox').set({ awaitedBy }).where(isPartOf(id)).execute();
}

/** With no task to wait for it, the author is told if Slack refuses the edit. */
async function editPost(db: Db, { caller }: DraftCall, id: string, view: View, awaitedBy?: string): Promise<void> {
  const message = await findMessage(db, caller.workspace, id);
  if (!message) return;
  await saveMessages(db, [{ ...message, view, awaitedBy }]);
  if (!awaitedBy) await setAwaiter(db, id, null);
}
