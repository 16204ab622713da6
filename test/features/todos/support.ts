import { afterAll, beforeAll } from '@jest/globals';
import { type FormValues, type SandboxMessage, visibleText } from '../../../src/dev/sandbox/index.ts';
import { type Bot, type BotOptions, type Shown, startBot, type Teammate, until } from '../../support/bot.ts';

let bot: Bot;
let channels = 0;

/** Starts the one bot that a test file shares. The helpers below act on it. */
export function useBot(ready: (started: Bot) => void, options: BotOptions = {}): void {
  beforeAll(async () => {
    bot = await startBot(options);
    ready(bot);
  });
  afterAll(() => bot.close());
}

export function newChannel(members: Teammate[], botIsMember = true): { id: string; name: string } {
  channels += 1;
  const channel = { id: `C0ROOM${channels}`, name: `room${channels}` };
  bot.slack.addChannel({ ...channel, members: members.map(({ id }) => id), botIsMember });
  return channel;
}

/** As typed after `@`. */
export function handle({ id }: Teammate): string {
  return id.replace('U0', '').toLowerCase();
}

export async function listOf(person: Teammate, filter = ''): Promise<string> {
  return (await person.runs(`/todo list ${filter}`.trim())).shows;
}

/** What Errand sends the person while the clock moves on. */
export function arrivesBy(person: Teammate, time: string): Promise<Shown[]> {
  return person.answersTo(() => bot.travelTo(time));
}

/** The message as it stands now. */
export function current(person: Teammate, { channel, ts }: SandboxMessage): Shown {
  const found = person.sees({ channel }).find((message) => message.ts === ts);
  if (!found) throw new Error(`The message ${ts} is gone.`);
  return found;
}

export async function uploads(person: Teammate, name: string, content: Buffer | string): Promise<Shown> {
  const files = [{ name, content: Buffer.from(content) }];
  return last(await person.answersTo(() => bot.slack.say({ user: person.id, channel: person.dm, text: '', files })));
}

/** Rewrites the message that `answer` stands under. */
export function rewrites(person: Teammate, answer: SandboxMessage, text: string): Promise<Shown[]> {
  return person.answersTo(() => bot.slack.edit({ channel: answer.channel, ts: answer.thread_ts ?? '', text }));
}

export async function opensHome({ id }: Teammate): Promise<string> {
  await bot.slack.openHome(id);
  await bot.idle();
  return homeOf(id);
}

export async function clicksInHome({ id }: Teammate, label: string, nth?: number): Promise<string> {
  await bot.slack.click({ user: id, message: 'home', label, nth });
  await bot.idle();
  return homeOf(id);
}

export function homeOf(id: string): string {
  return visibleText(bot.slack.home(id));
}

export async function opensForm({ id }: Teammate, message: SandboxMessage | 'home', label: string): Promise<string> {
  await bot.slack.click({ user: id, message, label });
  return visibleText(await until(() => bot.slack.modal(id), 'a modal'));
}

/** Returns the errors that keep the modal open: none once it has closed. */
export async function submits({ id }: Teammate, values: FormValues): Promise<Record<string, string>> {
  await bot.slack.submit({ user: id, values });
  await bot.idle();
  return bot.slack.modal(id)?.errors ?? {};
}

export function last(messages: Shown[]): Shown {
  const message = messages.at(-1);
  if (!message) throw new Error('Errand sent nothing.');
  return message;
}
