import { toWireText } from '../content/typed-text.ts';
import { eventCallback } from '../delivery/event-sender.ts';
import { SLACKBOT } from '../identity.ts';
import type { Delivery, Person } from '../model.ts';
import { localeOf, wireUser, wireView } from '../wire.ts';
import type { Workspace } from '../workspace.ts';
import { attachmentsOf, type Carried } from './attachments.ts';

export interface Saying extends Carried {
  /** A person's id, or `USLACKBOT`. */
  user: string;
  channel: string;
  /** As typed: `&`, `<` and `>` are escaped, and names and URLs become tokens. */
  text: string;
  threadTs?: string;
  files?: { name: string; content: Buffer }[];
  /** The text is already in Slack's wire form. */
  raw?: boolean;
  /** The name of the app through which it is posted. */
  app?: string;
}

export interface Edit {
  channel: string;
  ts: string;
  text: string;
  raw?: boolean;
}

export interface Stop {
  user: string;
  channel: string;
  threadTs: string;
}

export type PersonChanges = Partial<Omit<Person, 'id'>>;

/** Posts at once, and returns the delivery that is under way. */
export function say(saying: Saying, workspace: Workspace): { ts: string; delivery: Promise<Delivery> } {
  const { roster, history, files, events } = workspace;
  const { user, channel, threadTs } = saying;
  if (user !== SLACKBOT) roster.enter(user, channel);
  const thread_ts = threadTs && history.threadOf(channel, threadTs);
  if (threadTs && !thread_ts) throw new Error(`There is no message ${threadTs} in ${channel} to reply to.`);
  const message = history.add({
    channel,
    user,
    app: saying.app,
    thread_ts,
    text: saying.raw ? saying.text : toWireText(saying.text, roster),
    files: saying.files?.length ? saying.files.map((file) => files.add({ ...file, user })) : undefined,
    attachments: attachmentsOf(saying, workspace),
  });
  return { ts: message.ts, delivery: events.posted(message) };
}

export function edit({ channel, ts, text, raw }: Edit, { roster, history, events }: Workspace): Promise<Delivery> {
  const previous = history.find(channel, ts);
  if (!previous || previous.bot_id) throw new Error(`No person wrote a message ${ts} in ${channel}.`);
  return events.changed(previous, history.revise(previous, { text: raw ? text : toWireText(text, roster) }));
}

/** Slack ends the thread's streams itself, and leaves the status to the app. */
export function pressStop({ user, channel, threadTs }: Stop, { history, sender }: Workspace): Promise<Delivery> {
  if (history.find(channel, threadTs)?.agentStatus !== 'processing')
    throw new Error('That thread shows no Stop button.');
  const streams = history.list({ channel, threadTs }).filter((message) => history.isStreaming(message));
  for (const message of streams) history.mark(message, { stream: 'completed' });
  const event = { type: 'agent_session_stopped', user, channel, thread_ts: threadTs, event_ts: history.nextTs() };
  return sender.publish(eventCallback({ ...event, streaming_message_ts: streams.map(({ ts }) => ts) }));
}

export function openAppTab(user: string, tab: 'home' | 'messages', workspace: Workspace): Promise<Delivery> {
  const { roster, history, views, sender } = workspace;
  const home = tab === 'home' ? views.home(user) : undefined;
  const event = { type: 'app_home_opened', user, tab, channel: roster.dmChannel(user).id, event_ts: history.nextTs() };
  return sender.publish(eventCallback({ ...event, view: home && wireView(home) }));
}

export function updatePerson(id: string, changes: PersonChanges, workspace: Workspace): Promise<Delivery> {
  const { roster, history, sender, now } = workspace;
  const person = { ...roster.person(id), ...changes };
  roster.people.set(id, person);
  const user = { ...wireUser(person, now(), workspace.enterpriseId), locale: localeOf(person) };
  return sender.publish(eventCallback({ type: 'user_change', user, event_ts: history.nextTs() }));
}
