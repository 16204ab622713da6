import { setTimeout as sleep } from 'node:timers/promises';
import { AWAITING_SLACK, CALLED_OFF, UNDELIVERED } from '../../src/domain/delivery.ts';
import type { DraftVersion, Publication } from '../../src/domain/draft.ts';
import { PARTLY_DONE } from '../../src/domain/tool.ts';
import { textView, type View } from '../../src/domain/view.ts';
import type { Db } from '../../src/infra/database/schema.ts';
import { type DraftCall, openDraft, refuse } from '../../src/infra/draft-server.ts';
import { newId } from '../../src/infra/ids.ts';
import { ToolRefusal } from '../../src/infra/mcp-server.ts';
import {
  deliveryOf,
  findMessage,
  isPartOf,
  placeOf,
  retractMessage,
  saveMessages,
} from '../../src/infra/outbox-store.ts';
import { publicationsAt } from '../../src/infra/publication-ledger.ts';
import { discard, type Outlet } from '../../src/infra/publish-once.ts';
import type { Messages } from '../../src/language/messages/index.ts';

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
      const id = `publication.${newId()}`;
      await queuePost(trx, call, { id, channel, byline: t.drafts.byline(`<@${caller.person}>`, version) }, text);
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
    retire: (trx, replaced, url) => blankPost(trx, caller.workspace, replaced, t.drafts.replacedPost(version, url)),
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

/** Returns once Slack shows the notice, and none of the document. */
export async function withdrawPost(
  { db, caller }: DraftCall,
  publication: Publication,
  t: Messages,
  wakeOutbox: () => void,
): Promise<void> {
  const { place, url } = publication;
  const words = t.operations.delivery;
  const stillThere = words.notWithdrawn(`<${url}>`);
  const awaiter = await awaiterOf(db, place);
  if (awaiter === undefined) throw refusal(UNDELIVERED, [stillThere, words.notOnRecord]);
  if (awaiter !== caller.traceId)
    await blankPost(db, caller.workspace, publication, t.drafts.withdrawnPost, caller.traceId);
  wakeOutbox();
  const error = await refusalOf(db, place);
  if (error === null) return;
  // So that Retry asks Slack again.
  await setAwaiter(db, place, null);
  const sentences = [stillThere, words.cause(error)];
  const first = await db.selectFrom('outbox').select('undeliveredAt').where('id', '=', place).executeTakeFirst();
  // With the first page blanked, it cannot be said that nothing was changed.
  throw first?.undeliveredAt ? refusal(error, sentences) : new ToolRefusal(PARTLY_DONE, sentences.join(' '));
}

function queuePost(
  trx: Db,
  { caller: { workspace, person, traceId } }: DraftCall,
  { id, channel, byline }: { id: string; channel: string; byline: string },
  { title, markdown }: DraftVersion,
): Promise<void> {
  const view: View = {
    summary: title,
    parts: [
      { kind: 'markdown', text: markdown },
      { kind: 'note', text: byline },
    ],
  };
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

/** Puts a notice in place of the document. */
async function blankPost(
  db: Db,
  workspace: string,
  { place }: Publication,
  notice: string,
  awaitedBy?: string,
): Promise<void> {
  const message = await findMessage(db, workspace, place);
  if (message) await saveMessages(db, [{ ...message, view: textView(notice), awaitedBy }]);
}
