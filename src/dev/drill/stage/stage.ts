import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sampleSections } from '../../../adapters/cli/sample-workspace.ts';
import type { Config } from '../../../core/config/config-file.ts';
import { type Sandbox, startSandbox } from '../../sandbox/index.ts';
import type { Witness } from '../point.ts';
import { type Seen, seen } from '../reflexes.ts';
import { Bot } from './bots.ts';
import type { Loopback } from './loopback.ts';
import { startRelay } from './relay.ts';
import { createScratchDatabase, type ScratchDatabase } from './scratch-database.ts';
import { type ScriptFor, startScriptedModel } from './scripted-model.ts';
import { type SlackProxy, startSlackProxy } from './slack-proxy.ts';
import type { StandIn } from './stand-in-server.ts';

/** Every stage opens on the evening before New York's clocks go back. */
export const OPENING_TIME = Date.parse('2026-10-31T20:00:00-04:00');
/** Slack takes six minutes over its three retries. These come sooner, and go on for as long as a fault can last. */
const RETRY_DELAYS_MS: number[] = Array(60).fill(2000);
/** Settings that would lead a bot to real data, people or models. */
const REAL_WORLD = /^(?:SLACK_|ERRAND_|OTEL_|OPENAI_|ANTHROPIC_|DATABASE_URL$|HOST$)/;
const COMPILE_CACHE = process.env.NODE_COMPILE_CACHE ?? enableCompileCache().directory;

export interface StageOptions {
  config: Config;
  standIns: StandIn[];
  /** The server on which to create a scratch database. Without it, the database is embedded. */
  postgres: string | undefined;
  witness: Witness;
  /** Null when no model is to be set. */
  scriptFor: ScriptFor | null;
  log(text: string): void;
  onFailure(error: Error): void;
}

/** A sandbox, a scratch database, stand-ins for the servers and the model, and the bots that run against them. */
export interface Stage {
  slack: Sandbox;
  slackProxy: SlackProxy;
  /** The bots' data folder. */
  home: string;
  /** Null when it is embedded. */
  database: ScratchDatabase | null;
  servers: Loopback;
  /** The bots that are neither frozen nor ending. */
  awake(): Bot[];
  startBot(): Promise<Bot>;
  killBots(): Promise<void>;
  addPerson(person: { id: string; name: string; tz?: string; locale?: string }): void;
  /** Errand's messages to someone whom many runs share, such as an approver. */
  inboxOf(person: string): Seen[];
  /** The first delivery of whatever `act` sends is turned away, so it comes with Slack's retry. */
  delayEventsOf<T>(act: () => T): T;
  now(): Date;
  moveClockTo(time: number): void;
  close(): Promise<void>;
}

export async function openStage(options: StageOptions): Promise<Stage> {
  const closers: (() => unknown)[] = [];
  const close = async (): Promise<void> => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };
  try {
    return { ...(await build(options, (closer) => closers.push(closer))), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function build(options: StageOptions, onClose: (closer: () => unknown) => void): Promise<Omit<Stage, 'close'>> {
  const { witness, log, onFailure } = options;
  const closing = <Part extends { close(): unknown }>(part: Part): Part => {
    onClose(() => part.close());
    return part;
  };
  let offsetMs = OPENING_TIME - Date.now();
  const now = (): Date => new Date(Date.now() + offsetMs);
  const home = mkdtempSync(join(tmpdir(), 'errand-drill-'));
  onClose(() => rmSync(home, { recursive: true, force: true }));
  const database = options.postgres ? await createScratchDatabase(options.postgres) : null;
  onClose(() => database?.drop());

  const people = new Map<string, string>();
  const words = new Map<string, string>();
  const slack = closing(await startSandbox({ now, retryDelaysMs: RETRY_DELAYS_MS, limits: false }));
  // Every run looks there several times a second, and reading a message costs.
  const inboxes = new Map<string, Seen[]>();
  slack.onChange(() => inboxes.clear());
  const slackProxy = closing(
    await startSlackProxy(slack.url, witness, {
      personOf: (id) => people.get(id),
      authorOf: (text) => [...words].find(([word]) => text.includes(word))?.[1],
    }),
  );
  const relay = closing(await startRelay(options.config.mcpServers, options.standIns, witness, { log, onFailure }));
  const model = options.scriptFor && closing(await startScriptedModel(witness, options.scriptFor));

  // The bot is handed its config whole, and must not find another in the working folder.
  writeFileSync(join(home, 'errand.yaml'), '{}');
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !REAL_WORLD.test(name))),
    ERRAND_HOME: home,
    ERRAND_CONFIG: join(home, 'errand.yaml'),
    DATABASE_URL: database?.url,
    PORT: '0',
    // Starting bots is most of what a drill costs.
    NODE_COMPILE_CACHE: COMPILE_CACHE,
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
    SLACK_API_URL: `http://127.0.0.1:${slackProxy.port}/api/`,
    ...(model && { ERRAND_MODEL: 'openai/scripted', ERRAND_MODEL_URL: `http://127.0.0.1:${model.port}/v1` }),
  };
  const config = {
    ...options.config,
    ...sampleSections(options.config, home),
    mcpServers: relay.servers,
    models: { ...options.config.models, strong: undefined, cheap: undefined, fallback: undefined },
  };

  const bots: Bot[] = [];
  let closed = false;
  const killBots = async (): Promise<void> => void (await Promise.all(bots.map((bot) => bot.kill())));
  onClose(() => {
    closed = true;
    return killBots();
  });
  return {
    slack,
    slackProxy,
    home,
    database,
    servers: relay,
    now,
    killBots,
    awake: () => bots.filter(({ state }) => state === 'awake'),
    async startBot() {
      if (closed) throw new Error('The stage has closed.');
      const bot = new Bot({ env, config, witness, log, onCrash: onFailure }, offsetMs);
      bots.push(bot);
      await bot.ready;
      return bot;
    },
    addPerson(person) {
      slack.addPerson(person);
      words.set(person.name, person.id);
      people.set(person.id, person.id).set(slack.dmChannel(person.id), person.id);
    },
    inboxOf(person) {
      const inbox =
        inboxes.get(person) ?? slack.messages({ channel: slack.dmChannel(person), fromBot: true }).map(seen);
      inboxes.set(person, inbox);
      return inbox;
    },
    delayEventsOf(act) {
      // The sandbox has no such route, so the delivery gets no ack.
      slack.deliverOverHttp(`${slack.url}no-such-app`);
      try {
        return act();
      } finally {
        slack.deliverOverHttp(null);
      }
    },
    moveClockTo(time) {
      offsetMs = Math.max(offsetMs, time - Date.now());
      for (const bot of bots) bot.tell({ type: 'clock', offsetMs });
    },
  };
}
