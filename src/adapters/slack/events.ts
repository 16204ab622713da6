import { z } from 'zod';
import { threadKey } from '../../core/outbox/store.ts';
import type { TaskService } from '../../core/tasks/task-service.ts';
import type { Visitor } from '../../core/types/person.ts';
import type { Origin, Request } from '../../core/types/request.ts';
import { fingerprint } from '../../lib/ids.ts';
import type { Installation } from './api.ts';
import { readQuoted, uploadsIn } from './message-content.ts';
import { isSlackItself, toProfile } from './profiles.ts';
import type { TokenWatch } from './token-watch.ts';

/** The kinds of message that a person wrote. */
const HUMAN_SUBTYPES = new Set([undefined, 'thread_broadcast', 'file_share', 'me_message']);

/** What Slack appends to a message that an app sends for a person. */
const APP_FOOTER = /[*_]?Sent using[*_]? <@\w{1,30}(?:\|[^<>]{0,200})?>[*_]?$/;

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? undefined);

const messageSchema = z.object({
  ts: z.string(),
  user: text,
  bot_id: text,
  app_id: text,
  subtype: text,
  text,
  thread_ts: text,
  team: text,
  user_team: text,
  edited: z.object({ ts: text }).nullish(),
  files: z.unknown().optional(),
  attachments: z.unknown().optional(),
  blocks: z.unknown().optional(),
});

const messageEventSchema = messageSchema.extend({
  type: z.string(),
  channel: z.string(),
  channel_type: text,
  message: messageSchema.nullish(),
  previous_message: messageSchema.partial().nullish(),
});
type MessageEvent = z.infer<typeof messageEventSchema>;

const homeSchema = z.object({ user: z.string(), tab: z.literal('home') });

const stopSchema = z.object({ user: z.string(), channel: z.string(), thread_ts: z.string(), event_ts: z.string() });

const revocationSchema = z.object({ tokens: z.object({ bot: z.array(z.string()) }) });

export interface EventDependencies {
  tasks: TaskService;
  installation: Installation;
  tokenWatch: TokenWatch;
}

export interface EventPayload {
  event_id?: string;
  is_ext_shared_channel?: boolean;
  event: { type: string; user?: unknown };
}

/** Saves what an event asks for. It throws if that fails, and the event must then go without its ack. */
export async function saveEvent(
  { tasks, installation, tokenWatch }: EventDependencies,
  payload: EventPayload,
): Promise<void> {
  const { event } = payload;
  const { workspace } = installation;
  if (event.type === 'message' || event.type === 'app_mention') {
    const message = messageEventSchema.safeParse(event).data;
    const requests = message ? await readMessageEvent(tasks, installation, message, payload) : [];
    await Promise.all(requests.map((request) => tasks.intake.submit(request)));
  } else if (event.type === 'app_home_opened') {
    const person = homeSchema.safeParse(event).data?.user;
    if (!person) return;
    await tasks.intake.submit({
      key: `home:${payload.event_id ?? fingerprint(event)}`,
      workspace,
      person,
      origin: { via: 'home', channel: null, direct: true },
      body: { kind: 'event', event: 'homeOpened' },
    });
  } else if (event.type === 'agent_session_stopped') {
    const stop = stopSchema.safeParse(event).data;
    if (!stop) return;
    const thread = { channel: stop.channel, threadTs: stop.thread_ts };
    await tasks.stop({ workspace, person: stop.user }, thread, stop.event_ts);
  } else if (event.type === 'user_change') {
    const user = event.user as Parameters<typeof toProfile>[0] | undefined;
    if (user?.id) await tasks.people.update({ workspace, person: user.id }, toProfile(user, installation.enterprise));
  } else if (event.type === 'app_uninstalled') {
    tokenWatch.announced('app_uninstalled');
  } else if (event.type === 'tokens_revoked') {
    const revoked = revocationSchema.safeParse(event).data?.tokens.bot;
    if (revoked?.includes(installation.botUserId)) tokenWatch.announced('token_revoked');
  }
}

async function readMessageEvent(
  tasks: TaskService,
  { workspace, botUserId, botId }: Installation,
  event: MessageEvent,
  { is_ext_shared_channel: sharedOutside = false }: EventPayload,
): Promise<Omit<Request, 'receivedAt'>[]> {
  const isEdit = event.subtype === 'message_changed';
  const message = isEdit ? event.message : event;
  // Edits of Errand's own cards come back as events too.
  if (!message?.user || message.user === botUserId || message.bot_id === botId) return [];
  if (isSlackItself(message.user) || !HUMAN_SUBTYPES.has(message.subtype)) return [];

  const { channel } = event;
  const direct = event.channel_type ? event.channel_type === 'im' : channel.startsWith('D');
  const team = message.user_team ?? message.team;
  const seemsOutside = team ? team !== workspace : sharedOutside;
  const who: Visitor = { workspace, person: message.user, ...(seemsOutside && { seemsOutside }) };
  const threadTs = message.thread_ts === message.ts ? undefined : message.thread_ts;
  const origin: Origin = {
    via: 'message',
    channel,
    direct,
    ts: message.ts,
    threadTs,
    ...(message.bot_id && { throughApp: true }),
  };
  // A mention arrives as both `message` and `app_mention`, with different event ids. This key is the same for both.
  const key = `message:${channel}:${message.ts}`;
  const mention = new RegExp(`<@${botUserId}(?:\\|[^<>]*)?>[,:，：]?`, 'g');
  const isAddressed = (said: string): boolean => direct || event.type === 'app_mention' || said.search(mention) >= 0;
  const withoutFooter = (said: string): string =>
    message.bot_id || message.app_id ? said.trimEnd().replace(APP_FOOTER, '') : said;
  const ownWords = (said: string): string => withoutFooter(said).replace(mention, '').trim();
  const quoted = readQuoted(message).filter(({ kind }) => kind !== 'card');
  const carried = quoted.length > 0 ? { quoted } : {};
  const asRequest = (said: string): Omit<Request, 'receivedAt'> => ({
    key,
    ...who,
    origin,
    body: {
      kind: 'text',
      text: ownWords(said),
      addressed: isAddressed(said),
      files: uploadsIn(message),
      ...carried,
    },
  });

  const said = message.text ?? '';
  if (!isEdit) {
    const heard = isAddressed(said) || (threadTs && (await tasks.hears(who, threadKey(channel, threadTs), said)));
    return heard ? [asRequest(said)] : [];
  }
  // An unfurl or a new reply also "changes" a message.
  const before = event.previous_message?.text ?? said;
  if (before === said || !isAddressed(said)) return [];
  const body = {
    kind: 'edit',
    text: ownWords(said),
    previousText: ownWords(before),
    originalKey: key,
    ...carried,
  } as const;
  // The original goes first in case Slack delivers it later. If it has been saved already, its key makes this a no-op.
  return [
    asRequest(isAddressed(before) ? before : said),
    { key: `${key}:edit:${fingerprint([message.edited?.ts ?? event.ts, said])}`, ...who, origin, body },
  ];
}
