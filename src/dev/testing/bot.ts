import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Clock } from '../../core/clock.ts';
import type { Settings } from '../../core/config/settings.ts';
import type { Db } from '../../core/database/schema.ts';
import { type Errand, type ErrandOptions, startErrand } from '../../main.ts';
import { checkConfig, readSettings } from '../../wiring/config.ts';
import { type Sandbox, startSandbox } from '../sandbox/index.ts';
import { createTeammate, type Teammate } from './teammate.ts';
import { until } from './until.ts';

/** Monday 2026-10-19: 08:00 in New York, 14:00 in Berlin, 20:00 in Shanghai. */
export const MONDAY = '2026-10-19T12:00:00Z';
export const GENERAL = 'C0GENERAL';
export const TEAM = 'C0TEAM';
/** Errand is not a member. */
export const RANDOM = 'C0RANDOM';

export interface BotOptions extends ErrandOptions {
  /** Where the clock starts. `MONDAY` by default. */
  now?: string;
  mode?: 'socket' | 'http';
  /** What the config file would hold. Paths start at the working folder. */
  config?: object;
  /** The only variables that the bot sees. Without `ERRAND_HOME` it gets a new folder, which `close` deletes. */
  env?: Record<string, string>;
  /** When Slack delivers an event again that got no ack. */
  retryDelaysMs?: number[];
  /** Slack's published rate limits, which a test's pace would otherwise run into. */
  slackLimits?: boolean;
  /** False gives a workspace without Slack's agent status, streams and feedback buttons. */
  agentFeatures?: boolean;
  /** Makes the workspace part of an Enterprise Grid organisation. */
  grid?: boolean;
  settings?: Partial<Settings>;
}

export interface Bot {
  slack: Sandbox;
  clock: Clock;
  /** The lines of its log. */
  logs: string[];
  readonly db: Db;
  readonly routes: string[];
  readonly url: string;
  /** Waits until no task is under way, no timer is due and no message is waiting to go out. */
  idle(): Promise<void>;
  person(id: string): Teammate;
  /** Someone new, so that tests which share a bot do not share a list. */
  newPerson(details?: { tz?: string; locale?: string }): Teammate;
  /** Moves the clock without waiting, as while the bot is stopped. */
  setTime(time: string): void;
  /** Moves the clock, and waits for what falls due. */
  travelTo(time: string): Promise<void>;
  stop(): Promise<void>;
  /** After `stop`, on the same data. */
  start(changes?: ErrandOptions): Promise<void>;
  restart(): Promise<void>;
  close(): Promise<void>;
}

/** The whole bot in this process, on its own database and sandbox, with a clock that the test can move. */
export async function startBot(options: BotOptions = {}): Promise<Bot> {
  let offset = Date.parse(options.now ?? MONDAY) - Date.now();
  const clock = { now: () => new Date(Date.now() + offset) };
  const scratch = options.env?.ERRAND_HOME ? undefined : await mkdtemp(join(tmpdir(), 'errand-test-'));
  const { retryDelaysMs = [0, 500, 2000], slackLimits: limits = false, agentFeatures, grid } = options;
  const slack = await startSandbox({ now: clock.now, retryDelaysMs, limits, agentFeatures, grid });
  const logs: string[] = [];
  let errand: Errand;
  let people = 0;

  async function start(changes: ErrandOptions = {}): Promise<void> {
    const http = options.mode === 'http';
    const read = readSettings({
      ERRAND_HOME: scratch,
      SLACK_BOT_TOKEN: slack.botToken,
      SLACK_API_URL: slack.apiUrl,
      PORT: '0',
      ...options.env,
      ...(http ? { SLACK_SIGNING_SECRET: slack.signingSecret } : { SLACK_APP_TOKEN: slack.appToken }),
    });
    const settings = { ...read, ...checkConfig(options.config ?? {}, resolve('errand.yaml')), ...options.settings };
    if (!read.slack) throw new Error("Leave Slack's variables to the sandbox.");
    const logTo = { write: (line: string) => void logs.push(line) };
    // However busy the machine, a quick task stays quick.
    errand = await startErrand(
      { ...settings, slack: read.slack },
      { clock, logTo, cardAfterMs: 20_000, ...options, ...changes },
    );
    for (const command of errand.commands) slack.addCommand(command);
    if (http) slack.deliverOverHttp(`${errand.url}/slack/events`);
  }

  async function idle(): Promise<void> {
    const isIdle = async (): Promise<boolean> => {
      const { rows } = await sql`
        select from tasks where status in ('queued', 'running')
        union all select from timers where state = 'pending' and due_at <= ${clock.now()}
        union all select from outbox where due_at is not null and sent_version < version`.execute(errand.db);
      return rows.length === 0;
    };
    await until(isIdle, 'Errand to be idle', 30_000, nextChange);
  }

  /** Work mostly ends with a call to Slack, and asking the database any more often would cost more than the work. */
  async function nextChange(waitedMs: number): Promise<void> {
    const changed = Promise.withResolvers<void>();
    const stopListening = slack.onChange(changed.resolve);
    await Promise.race([changed.promise, sleep(Math.min(40 + waitedMs / 5, 150))]);
    stopListening();
    await sleep(5);
  }

  async function clearUp(): Promise<void> {
    await slack.close();
    if (scratch) await rm(scratch, { recursive: true, force: true });
  }

  const person = (id: string): Teammate => createTeammate({ slack, idle, logs }, id);
  const setTime = (time: string): void => {
    offset = Date.parse(time) - Date.now();
  };

  await start().catch(async (error: unknown) => {
    await clearUp();
    throw error;
  });
  return {
    slack,
    clock,
    logs,
    idle,
    person,
    setTime,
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
    newPerson(details = {}) {
      const id = `U0PERSON${++people}`;
      slack.addPerson({ id, name: `person${people}`, tz: 'America/New_York', locale: 'en-US', ...details });
      return person(id);
    },
    async travelTo(time) {
      setTime(time);
      errand.fireTimers();
      await idle();
    },
    stop: () => errand.stop(),
    restart: () => errand.stop().then(() => start()),
    close: () => errand.stop().then(clearUp),
  };
}
