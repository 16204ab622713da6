import { setTimeout as sleep } from 'node:timers/promises';
import { titleOfRun } from '../../../servers/runbooks/contract/runbook.ts';
import {
  type Batch,
  type Config,
  lockName,
  type NewMessage,
  type Origin,
  type Request,
  type Services,
  serviceId,
  textView,
  type View,
} from '../../index.ts';
import { batched } from '../../lib/async/batch.ts';
import { giveWay } from '../../lib/async/give-way.ts';
import { holds } from '../../lib/conditions.ts';
import { fingerprint, hashOf, newId } from '../../lib/ids.ts';
import { fillText, placeholdersIn, valueAt } from '../../lib/text/placeholders.ts';
import { RUN_WORKFLOW } from '../runbooks/prepare.ts';
import { asLine, type RunSource, type WebhookDelivery, type WebhookNotice } from './delivery.ts';
import { accountOf, type Webhook } from './settings.ts';
import {
  countStorm,
  findReceipts,
  findThreads,
  forgetReceipts,
  latestThreads,
  saveDeliveries,
  type WebhookThread,
} from './store.ts';
import { headlineOf, noticeView, stormView } from './views.ts';
import { messages } from './wording.ts';

const MINUTE_MS = 60_000;
/** A webhook's new threads in a minute, beyond which they are folded into one message. */
const MESSAGES_A_MINUTE = 10;
/** Beyond this, runs are no longer started, and wait as buttons in the storm's list. */
const RUNS_A_MINUTE = 30;
const MOST_OFFERS = 5;
const MOST_RUNS = 10;
const MOST_REPLIES = 20;
/** An alert that fires again later than this gets a new message, since an edit of an old one would go unseen. */
const REOPENS_WITHIN_MS = 60 * MINUTE_MS;
const STORM_ENDS_AFTER_MS = 5 * MINUTE_MS;
/** Slack allows the whole app about one edit a second, and people's cards need those too. */
const GATHER_EDITS_MS = 3000;
/** A button's value holds 2,000 characters. */
const MAX_OFFER_LENGTH = 1700;
/**
 * In a storm, each transaction is followed by a pause of this many times its length. The embedded database runs one
 * at a time, so with no pause each statement of a person's answer would wait for a whole one.
 */
const PAUSE_FACTOR = 5;
const LONGEST_PAUSE_MS = 250;

export interface WebhookArrival {
  hook: Webhook;
  delivery: WebhookDelivery;
}

export type Taken = 'saved' | 'repeat' | 'key_reused';

type Needs = Pick<Services, 'workspace' | 'clock' | 'config' | 'commit'>;

/** Saves deliveries, with their messages and runs. Those that come together share one transaction. */
export function createWebhookIntake(services: Needs): (arrival: WebhookArrival) => Promise<Taken> {
  const save = (arrivals: WebhookArrival[]): Promise<Taken[]> =>
    services.commit(async (batch) => {
      const taken = new Map<WebhookArrival, Taken>();
      // In one order, so that two replicas cannot wait for each other.
      for (const [name, own] of [...Map.groupBy(arrivals, ({ hook }) => hook.name)].sort(([a], [b]) =>
        a < b ? -1 : 1,
      )) {
        await lockName(batch.db, `webhook:${services.workspace}:${name}`);
        for (const [arrival, outcome] of await takeIn(services, batch, name, own)) taken.set(arrival, outcome);
      }
      return arrivals.map((arrival) => taken.get(arrival) ?? 'repeat');
    });
  return batched(save, (lastMs) => sleep(Math.min(PAUSE_FACTOR * lastMs, LONGEST_PAUSE_MS)));
}

/** What one webhook's deliveries have changed so far. */
interface Changes {
  now: Date;
  threads: Map<string, WebhookThread>;
  changed: Set<string>;
  /** Newest first. */
  latest: Pick<WebhookThread, 'openedAt' | 'storm'>[];
  messages: Map<string, NewMessage>;
  edits: Map<string, NewMessage>;
  requests: Request[];
}

async function takeIn(
  services: Needs,
  { db, send, start }: Batch,
  name: string,
  arrivals: WebhookArrival[],
): Promise<Map<WebhookArrival, Taken>> {
  const { workspace } = services;
  const now = services.clock.now();
  const idOf = (key: string): string => hashOf(`${workspace}\n${name}\n${key}`).slice(0, 32);
  const digests = await findReceipts(
    db,
    arrivals.flatMap(({ delivery }) => delivery.keys.map(idOf)),
  );
  const threads = await findThreads(
    db,
    arrivals.map(({ delivery }) => idOf(delivery.thread)),
  );
  const latest = await latestThreads(db, workspace, name, RUNS_A_MINUTE);
  const changes: Changes = {
    now,
    threads,
    changed: new Set(),
    latest,
    messages: new Map(),
    edits: new Map(),
    requests: [],
  };
  const receipts: { id: string; digest: string }[] = [];
  const taken = new Map<WebhookArrival, Taken>();

  for (const arrival of arrivals) {
    await giveWay();
    const { thread, keys, digest = '', news } = arrival.delivery;
    const found = news((key) => {
      const since = digests.get(idOf(key))?.createdAt;
      return since && now.getTime() - since.getTime();
    });
    taken.set(
      arrival,
      found
        ? 'saved'
        : keys.some((key) => (digests.get(idOf(key))?.digest ?? digest) !== digest)
          ? 'key_reused'
          : 'repeat',
    );
    if (!found) continue;
    const forgotten = found.forget?.map(idOf) ?? [];
    await forgetReceipts(db, forgotten);
    for (const id of forgotten) digests.delete(id);
    for (const id of found.keys.map(idOf)) {
      digests.set(id, { digest, createdAt: now });
      receipts.push({ id, digest });
    }
    apply(services, changes, arrival.hook, idOf(thread), found);
  }
  const [first] = arrivals;
  if (receipts.length === 0 || !first) return taken;

  const changed = [...changes.changed].flatMap((id) => threads.get(id) ?? []);
  await saveDeliveries(db, receipts, changed, now);
  for (const storm of new Set(changed.flatMap(({ storm }) => storm ?? []))) {
    const view = stormView(name, storm, await countStorm(db, storm), messages(first.hook.language).webhooks);
    changes.edits.set(storm, { ...channelMessage(workspace, first.hook, storm, view), urgency: 'progress' });
  }
  await send(
    [...changes.edits.values()].filter(({ id }) => !changes.messages.has(id)),
    { afterMs: GATHER_EDITS_MS },
  );
  await send([...changes.messages.values()]);
  await start(changes.requests);
  return taken;
}

function apply(
  { workspace, config }: Needs,
  changes: Changes,
  hook: Webhook,
  id: string,
  news: NonNullable<ReturnType<WebhookDelivery['news']>>,
): void {
  const { now, threads, latest } = changes;
  const t = messages(hook.language).webhooks;
  const stored = threads.get(id);
  const isOver =
    stored?.notice.state === 'resolved' &&
    news.notice.state === 'firing' &&
    now.getTime() - stored.updatedAt.getTime() > REOPENS_WITHIN_MS;
  const earlier = isOver ? undefined : stored;
  const lately = latest.filter(({ openedAt }) => now.getTime() - openedAt.getTime() < MINUTE_MS).length;

  const sources = news.sources.filter(({ data }) => holds(hook.when, (name) => valueAt(data, name)));
  const wanted = requestsFor(
    config(),
    hook.run,
    sources.filter(({ isNew }) => isNew),
  );
  const runs = lately < RUNS_A_MINUTE ? wanted.slice(0, MOST_RUNS) : [];
  const offers = [...wanted.slice(runs.length), ...requestsFor(config(), hook.offer, sources)]
    .slice(0, MOST_OFFERS)
    .map(({ key: _ofRun, ...offer }) => offer);
  const held = wanted.length > runs.length ? [t.runsHeld(wanted.length - runs.length)] : [];
  for (const { key, runbook, values } of runs) {
    const origin: Origin = { via: 'webhook', channel: hook.channel, direct: false };
    const body = {
      kind: 'run',
      workflow: RUN_WORKFLOW,
      input: { runbook, values, cause: t.startedBy(hook.name, news.notice.title) },
    } as const;
    changes.requests.push({
      key: `webhook:${hook.name}:${key}`,
      workspace,
      person: serviceId(accountOf(hook)),
      receivedAt: now.toISOString(),
      origin,
      body,
    });
  }
  // GitHub does not deliver in order.
  if (earlier?.notice.at && news.notice.at && news.notice.at < earlier.notice.at) return;

  const notice = { ...news.notice, lines: [...news.notice.lines, ...held], offers };
  const opened = { id, workspace, hook: hook.name, replies: 0, openedAt: now, messageId: null, storm: null };
  const thread: WebhookThread = { ...(earlier ?? opened), notice, updatedAt: now };
  if (!earlier) latest.unshift(thread);
  // The card of a plain body's run says all that a message would.
  const needsMessage = !(hook.format === 'json' && runs.length > 0 && offers.length === 0);
  const isNew = needsMessage && thread.messageId === null && thread.storm === null;
  if (isNew && lately < MESSAGES_A_MINUTE) thread.messageId = `webhook.${newId()}`;
  else if (isNew)
    thread.storm =
      latest.find(({ storm, openedAt }) => storm && now.getTime() - openedAt.getTime() < STORM_ENDS_AFTER_MS)?.storm ??
      `webhook.${newId()}`;
  threads.set(id, thread);
  changes.changed.add(id);
  if (thread.messageId === null) return;

  const message = channelMessage(workspace, hook, thread.messageId, noticeView(notice, t));
  const change = notice.state
    ? notice.state !== earlier?.notice.state && headlineOf(notice, t)
    : notice.change !== earlier?.notice.change && notice.change;
  if (isNew || changes.messages.has(message.id)) changes.messages.set(message.id, message);
  else (change ? changes.messages : changes.edits).set(message.id, { ...message, urgency: 'progress' });
  if (isNew || !change || thread.replies >= MOST_REPLIES) return;
  const reply = channelMessage(workspace, hook, `${message.id}.${++thread.replies}`, textView(change));
  changes.messages.set(reply.id, { ...reply, lane: message.lane, address: { kind: 'reply', parentId: message.id } });
}

/** It yields to people's answers. A machine has no DM, so it shows in its channel or is reported as undelivered. */
function channelMessage(workspace: string, hook: Webhook, id: string, view: View): NewMessage {
  const address = { kind: 'channel', channel: hook.channel } as const;
  return {
    id,
    workspace,
    person: serviceId(accountOf(hook)),
    taskId: null,
    lane: id,
    address,
    urgency: 'bulk',
    view,
    shared: true,
  };
}

/** Each runbook with each set of values once. The values are only text here: the runbook's parameters check them. */
function requestsFor(
  { runbooks }: Config,
  wanted: Webhook['run'],
  sources: RunSource[],
): (WebhookNotice['offers'][number] & { key: string })[] {
  const requests = Object.entries(wanted).flatMap(([name, templates]) => {
    const runbook = runbooks.all.find((one) => one.name === name);
    return sources.flatMap(({ key, data }) => {
      const given = Object.entries(templates).filter(([, template]) =>
        placeholdersIn(template).every((path) => (valueAt(data, path) ?? '') !== ''),
      );
      const filled = Object.fromEntries(
        given.map(([param, template]) => [param, fillText(template, (path) => valueAt(data, path))]),
      );
      // What is too long for a button would be refused anyway, and is asked for in the form.
      const values = Object.fromEntries(
        Object.entries(filled).filter(([, value]) => JSON.stringify(value).length <= MAX_OFFER_LENGTH / given.length),
      );
      return runbook
        ? { key: fingerprint([key, name]), runbook: name, values, title: asLine(titleOfRun(runbook, values), 75) }
        : [];
    });
  });
  return [
    ...new Map(
      requests.reverse().map((request) => [JSON.stringify([request.runbook, request.values]), request]),
    ).values(),
  ].reverse();
}
