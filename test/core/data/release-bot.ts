import { sql } from 'kysely';
import { startSandbox, visibleText } from '../../../src/dev/sandbox/index.ts';
import { createTeammate } from '../../../src/dev/testing/teammate.ts';
import { type ErrandOptions, startErrand } from '../../../src/main.ts';
import { checkConfig, readSettings } from '../../../src/wiring/config.ts';
import { MONDAY, until } from '../../support/bot.ts';
import { slackEnv } from '../../support/process.ts';
import { ticketServer } from '../../support/tickets.ts';

export const RELEASES = 'test/fixtures/releases';
export const PERSON = 'U0NEWYORK';

export type ReleaseBot = Awaited<ReturnType<typeof startReleaseBot>>;
export interface Setup extends Pick<ErrandOptions, 'workflows'> {
  config?: object;
}

/** The bot that a release's fixtures are made with, and opened with. `chat` is the folder of its sandbox. */
export async function startReleaseBot(
  env: Record<string, string>,
  chat: string,
  now = MONDAY,
  { config = {}, workflows }: Setup = {},
) {
  let offset = Date.parse(now) - Date.now();
  const clock = { now: () => new Date(Date.now() + offset) };
  const slack = await startSandbox({ now: clock.now, dataDir: chat });
  const settings = readSettings({ ...slackEnv(slack), ...env, LOG_LEVEL: 'error' });
  const closed: unknown[] = [];
  const failing = new Set<unknown>();
  const tickets = ticketServer(({ args: { title } }) => {
    if (failing.has(title)) throw new Error(`No answer about ${title}.`);
    closed.push(title);
  });
  const errand = await startErrand(
    { ...settings, ...checkConfig(config, '/errand.yaml'), slack: settings.slack },
    { clock, servers: [tickets], workflows, cardAfterMs: 20_000 },
  ).catch(async (error: unknown) => {
    await slack.close();
    throw error;
  });
  const channel = slack.dmChannel(PERSON);
  const shown = () =>
    slack
      .messages({ visibleTo: PERSON, fromBot: true })
      .map((message) => ({ ...message, shows: visibleText(message) }));
  const busy = () => sql`
    select from tasks where status in ('queued', 'running')
    union all select from timers where state = 'pending' and due_at <= ${clock.now()}
    union all select from outbox where due_at is not null and sent_version < version`;
  async function idle(): Promise<void> {
    await until(async () => (await busy().execute(errand.db)).rows.length === 0, 'Errand to be idle');
  }
  /** The text of the messages that `act` made or changed. */
  async function after(act: () => unknown): Promise<string> {
    const before = new Set(shown().map(({ ts, shows }) => ts + shows));
    await act();
    await idle();
    return shown()
      .flatMap(({ ts, shows }) => (before.has(ts + shows) ? [] : shows))
      .join('\n');
  }
  const presses = (label: string, words: string) =>
    after(() => {
      const message = shown().findLast(({ shows }) => shows.includes(words) && shows.includes(label));
      if (!message) throw new Error(`No message offers ${label} for "${words}".`);
      return slack.click({ user: PERSON, message, label });
    });
  return {
    /** The titles of the calls to `tickets`. */
    closed,
    /** Calls with these titles fail. */
    failing,
    slack,
    url: errand.url,
    db: errand.db,
    idle,
    person: (id: string) => createTeammate({ slack, idle, logs: [] }, id),
    says: (text: string) => after(() => slack.say({ user: PERSON, channel, text })),
    runs: (text: string) => after(() => slack.command({ user: PERSON, channel, command: '/errand', text })),
    async showsWhenIdle(): Promise<string> {
      await after(() => {});
      return shown()
        .map(({ shows }) => shows)
        .join('\n');
    },
    presses,
    approves: (words: string) => presses('Approve', words),
    travelTo: (time: string) =>
      after(() => {
        offset = Date.parse(time) - Date.now();
      }),
    close: () => errand.stop().finally(() => slack.close()),
  };
}
