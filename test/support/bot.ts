import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { checkConfig } from '../../src/infra/config/config-file.ts';
import { readSettings } from '../../src/infra/config/settings.ts';
import { type Errand, type ErrandOptions, startErrand } from '../../src/main.ts';
import { type Sandbox, type SandboxMessage, startSandbox, visibleText } from '../../src/sandbox/index.ts';
import { createTestDatabase } from './database.ts';

/** Monday 2026-10-19: 08:00 in New York, 14:00 in Berlin, 20:00 in Shanghai. */
export const MONDAY = '2026-10-19T12:00:00Z';
export const GENERAL = 'C0GENERAL';
export const TEAM = 'C0TEAM';
/** Errand is not a member. */
export const RANDOM = 'C0RANDOM';

export async function until<T>(
  look: () => T | Promise<T>,
  what = 'the condition',
  ms = 30_000,
  pause: (waitedMs: number) => Promise<unknown> = (waitedMs) => sleep(Math.min(10 + waitedMs / 5, 100)),
): Promise<NonNullable<T>> {
  for (const began = Date.now(); Date.now() - began < ms; await pause(Date.now() - began)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

export type Shown = SandboxMessage & { shows: string };
const shown = (message: SandboxMessage): Shown => ({ ...message, shows: visibleText(message) });

export function everything(messages: Shown[]): string {
  return messages.map(({ shows }) => shows).join('\n');
}

export interface BotOptions extends ErrandOptions {
  now?: string;
  mode?: 'socket' | 'http';
  /** What the config file would hold. */
  config?: object;
  env?: Record<string, string>;
  /** When Slack delivers an event again that got no ack. */
  retryDelaysMs?: number[];
  /** Slack's published rate limits, which a test's pace would otherwise run into. */
  slackLimits?: boolean;
  settings?: Partial<ReturnType<typeof readSettings>>;
}

export type Bot = Awaited<ReturnType<typeof startBot>>;
export type Teammate = ReturnType<Bot['person']>;

/** The whole bot in this process, on its own database and sandbox, with a clock that the test can move. */
export async function startBot(options: BotOptions = {}) {
  let offset = Date.parse(options.now ?? MONDAY) - Date.now();
  const clock = { now: () => new Date(Date.now() + offset) };
  const database = await createTestDatabase();
  const slack: Sandbox = await startSandbox({
    now: clock.now,
    retryDelaysMs: options.retryDelaysMs ?? [0, 500, 2000],
    limits: options.slackLimits ?? false,
  });
  const logs: string[] = [];
  let errand: Errand;
  let people = 0;

  async function start(changes: ErrandOptions = {}) {
    const http = options.mode === 'http';
    const settings = readSettings({
      ...database.env,
      SLACK_BOT_TOKEN: slack.botToken,
      SLACK_API_URL: slack.apiUrl,
      PORT: '0',
      ...options.env,
      ...(http ? { SLACK_SIGNING_SECRET: slack.signingSecret } : { SLACK_APP_TOKEN: slack.appToken }),
    });
    const logTo = { write: (line: string) => void logs.push(line) };
    errand = await startErrand(
      {
        ...settings,
        ...checkConfig(options.config ?? {}, resolve('errand.yaml')),
        ...options.settings,
        slack: settings.slack,
      },
      // However busy the machine, a quick task stays quick.
      { clock, logTo, cardAfterMs: 20_000, ...options, ...changes },
    );
    if (http) slack.deliverOverHttp(`${errand.url}/slack/events`);
  }

  /** Waits until no task is under way, no timer is due and no message is waiting to go out. */
  async function idle() {
    const busy = () => sql`
      select from tasks where status in ('queued', 'running')
      union all select from timers where state = 'pending' and due_at <= ${clock.now()}
      union all select from outbox where due_at is not null and sent_version < version`;
    const isIdle = async () => (await busy().execute(errand.db)).rows.length === 0;
    await until(isIdle, 'Errand to be idle', 30_000, nextChange);
  }

  /** Work mostly ends with a call to Slack, and asking the database any more often would cost more than the work. */
  async function nextChange(waitedMs: number) {
    const changed = Promise.withResolvers<void>();
    const stopListening = slack.onChange(changed.resolve);
    await Promise.race([changed.promise, sleep(Math.min(40 + waitedMs / 5, 150))]);
    stopListening();
    await sleep(5);
  }

  function person(id: string) {
    const dm = slack.dmChannel(id);
    const sees = (filter: { channel?: string; threadTs?: string } = {}) =>
      slack.messages({ ...filter, visibleTo: id, fromBot: true }).map(shown);
    /** Errand's messages that `act` made or changed, as this person sees them. */
    async function answersTo(act: () => Promise<unknown>) {
      const state = (message: Shown) => `${message.channel}:${message.ts}:${message.edits}:${message.shows}`;
      const before = new Set(sees().map(state));
      await act();
      await idle();
      return sees().filter((message) => !before.has(state(message)));
    }
    async function answerTo(act: () => Promise<unknown>) {
      const answers = await answersTo(act);
      const last = answers.at(-1);
      if (!last) throw new Error(`Errand did not answer. Its log:\n${logs.slice(-10).join('')}`);
      return last;
    }
    const command = (line: string, channel = dm) => {
      const [name = '', ...words] = line.split(' ');
      return slack.command({ user: id, channel, command: name, text: words.join(' ') });
    };
    return {
      id,
      dm,
      sees,
      answersTo,
      /** Each of these returns the last message that Errand made or changed in answer. */
      says: (text: string, where: { channel?: string; threadTs?: string } = {}) =>
        answerTo(() => slack.say({ user: id, channel: dm, text, ...where })),
      replies: (to: SandboxMessage, text: string) =>
        answerTo(() => slack.say({ user: id, channel: to.channel, threadTs: to.thread_ts ?? to.ts, text })),
      runs: (line: string, channel = dm) => answerTo(() => command(line, channel)),
      clicks: (message: SandboxMessage, label: string, nth?: number) =>
        answerTo(async () => {
          // Finding out who clicked is no answer.
          const latestCall = () => slack.calls.findLast(({ method }) => !method.startsWith('user'));
          const before = latestCall();
          await slack.click({ user: id, message, label, nth });
          // A click that is turned down is answered after its ack, with no row to wait on.
          await until(() => latestCall() !== before, 'an answer to the click');
        }),
    };
  }

  await start();
  return {
    slack,
    clock,
    logs,
    idle,
    person,
    start,
    get db() {
      return errand.db;
    },
    get routes() {
      return errand.routes;
    },
    get url() {
      return errand.url;
    },
    /** Someone new, so that tests which share a bot do not share a list. */
    newPerson(details: { tz?: string; locale?: string } = {}) {
      const id = `U0PERSON${++people}`;
      slack.addPerson({ id, name: `person${people}`, tz: 'America/New_York', locale: 'en-US', ...details });
      return person(id);
    },
    /** Moves the clock without waiting, as while the bot is stopped. */
    setTime(time: string) {
      offset = Date.parse(time) - Date.now();
    },
    async travelTo(time: string) {
      this.setTime(time);
      errand.fireTimers();
      await idle();
    },
    stop: () => errand.stop(),
    async close() {
      await errand.stop();
      await slack.close();
      await database.drop();
    },
  };
}
