import { APP } from '../identity.ts';
import type { Channel, Delivery, SandboxMessage } from '../model.ts';
import { keepNewest } from '../state/grants.ts';
import type { History } from '../state/history.ts';
import { type Installation, kindOf } from '../state/installation.ts';
import { type Roster, teamOf } from '../state/roster.ts';
import { type Wire, wireFileStub, wireMessage } from '../wire.ts';
import { type EventCallback, type EventSender, eventCallback, type SlackEvent } from './event-sender.ts';

const MAX_REMEMBERED = 10_000;
const CHANNEL_TYPES = { im: 'im', mpim: 'mpim', groups: 'group', channels: 'channel' };

interface Parts {
  roster: Roster;
  history: History;
  sender: EventSender;
  installation: Installation;
  baseUrl: string;
}

/** Tells the app of messages in its channels, its own among them. */
export class MessageEvents {
  readonly #parts: Parts;
  readonly #sent = new Map<string, EventCallback[]>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  posted(message: SandboxMessage): Promise<Delivery> {
    return this.#publish(message, this.#eventsOfPost(message));
  }

  changed(previous: SandboxMessage, message: SandboxMessage): Promise<Delivery> {
    const change = this.#notice('message_changed', previous, { message: this.#wire(message) });
    return this.#publish(message, [change, ...this.#mention(message)]);
  }

  deleted(message: SandboxMessage): Promise<Delivery> {
    return this.#publish(message, [this.#notice('message_deleted', message, { deleted_ts: message.ts })]);
  }

  async redeliver(ts: string): Promise<void> {
    const message = this.#parts.history.get(ts);
    const callbacks = this.#sent.get(ts) ?? (message && this.#wrap(message, this.#eventsOfPost(message)));
    if (!callbacks) throw new Error(`The sandbox has no message ${ts}.`);
    await Promise.all(callbacks.map((callback) => this.#parts.sender.repeat(callback)));
  }

  async #publish(message: SandboxMessage, events: SlackEvent[]): Promise<Delivery> {
    const callbacks = this.#wrap(message, events);
    if (!message.bot_id) this.#sent.set(message.ts, [...(this.#sent.get(message.ts) ?? []), ...callbacks]);
    keepNewest(this.#sent, MAX_REMEMBERED);
    const deliveries = await Promise.all(callbacks.map((callback) => this.#parts.sender.publish(callback)));
    return deliveries.find((each) => !each.acked) ?? deliveries[0] ?? { acked: false, error: 'not_in_channel' };
  }

  #wrap(message: SandboxMessage, events: SlackEvent[]): EventCallback[] {
    const channel = this.#channelOf(message);
    if (!channel.botIsMember || message.ephemeralTo) return [];
    const { installation, roster } = this.#parts;
    return events
      .filter(({ type }) => installation.hears(type === 'message' ? `message.${kindOf(channel)}` : type))
      .map((event) => eventCallback(event, roster.isSharedOutside(channel)));
  }

  #eventsOfPost(message: SandboxMessage): SlackEvent[] {
    const event = { ...this.#wire(message), ...this.#place(message), type: 'message', event_ts: message.ts };
    return [event, ...this.#mention(message)];
  }

  #mention(message: SandboxMessage): SlackEvent[] {
    const { dmWith, groupDm } = this.#channelOf(message);
    if (message.bot_id || dmWith || groupDm || !message.mentions.includes(APP.botUserId)) return [];
    const { subtype: _, ...content } = this.#wire(message);
    return [{ ...content, type: 'app_mention', channel: message.channel, event_ts: message.editedTs ?? message.ts }];
  }

  #notice(subtype: string, previous: SandboxMessage, fields: Wire): SlackEvent {
    const ts = this.#parts.history.nextTs();
    const about = { ...this.#place(previous), previous_message: this.#wire(previous), ...fields };
    return { type: 'message', subtype, hidden: true, ts, event_ts: ts, ...about };
  }

  #wire(message: SandboxMessage): Wire {
    const { roster, history, baseUrl } = this.#parts;
    const team = teamOf(roster.people.get(message.user));
    return {
      ...wireMessage(message, baseUrl),
      team,
      parent_user_id: message.thread_ts && history.get(message.thread_ts)?.user,
      ...(roster.isSharedOutside(this.#channelOf(message)) && {
        user_team: team,
        source_team: team,
        files: message.files?.map(wireFileStub),
      }),
    };
  }

  #place(message: SandboxMessage): Wire {
    const channel = this.#channelOf(message);
    return { channel: channel.id, channel_type: CHANNEL_TYPES[kindOf(channel)] };
  }

  #channelOf(message: SandboxMessage): Channel {
    return this.#parts.roster.channel(message.channel);
  }
}
