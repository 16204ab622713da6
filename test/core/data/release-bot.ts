import { sql } from 'kysely';
import { startSandbox, visibleText } from '../../../src/dev/sandbox/index.ts';
import { startErrand } from '../../../src/main.ts';
import { readSettings } from '../../../src/wiring/config.ts';
import { MONDAY, until } from '../../support/bot.ts';
import { slackEnv } from '../../support/process.ts';
import { ticketServer } from '../../support/tickets.ts';

export const RELEASES = 'test/fixtures/releases';
const PERSON = 'U0NEWYORK';

/** The bot that a release's fixtures are made with, and opened with. `chat` is the folder of its sandbox. */
export async function startReleaseBot(env: Record<string, string>, chat: string, now = MONDAY) {
  let offset = Date.parse(now) - Date.now();
  const clock = { now: () => new Date(Date.now() + offset) };
  const slack = await startSandbox({ now: clock.now, dataDir: chat });
  const settings = readSettings({ ...slackEnv(slack), ...env, LOG_LEVEL: 'error' });
  const closed: unknown[] = [];
  const servers = [ticketServer(({ args }) => closed.push(args.title))];
  const errand = await startErrand({ ...settings, slack: settings.slack }, { clock, servers, cardAfterMs: 20_000 });
  const channel = slack.dmChannel(PERSON);
  const shown = () =>
    slack
      .messages({ visibleTo: PERSON, fromBot: true })
      .map((message) => ({ ...message, shows: visibleText(message) }));
  const busy = () => sql`
    select from tasks where status in ('queued', 'running')
    union all select from timers where state = 'pending' and due_at <= ${clock.now()}
    union all select from outbox where due_at is not null and sent_version < version`;
  /** The text of the messages that `act` made or changed. */
  async function after(act: () => unknown): Promise<string> {
    const before = new Set(shown().map(({ ts, shows }) => ts + shows));
    await act();
    await until(async () => (await busy().execute(errand.db)).rows.length === 0, 'Errand to be idle');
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
    closed,
    db: errand.db,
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
