import { listRoutes } from './adapters/http/app.ts';
import { announceBot } from './adapters/http/bot-address.ts';
import { listen } from './adapters/http/listener.ts';
import { createConnection } from './adapters/slack/connection.ts';
import { noteRules, refuseLostConfig } from './core/config/lost-config.ts';
import { noteDatabase, refuseOldCopy } from './core/database/last-used.ts';
import type { Db } from './core/database/schema.ts';
import { warmUp } from './features/todos/language/index.ts';
import { startEngine } from './wiring/engine.ts';
import { gatherFeatures } from './wiring/features.ts';
import { layFoundation } from './wiring/foundation.ts';
import type { ErrandOptions, Start } from './wiring/options.ts';
import { buildParts } from './wiring/parts.ts';
import { buildHttpApp } from './wiring/routes.ts';
import { connectServers } from './wiring/servers.ts';
import { startUpkeep } from './wiring/upkeep.ts';

export type { ErrandOptions };

export interface Errand {
  /** The address of the HTTP listener. */
  url: string;
  db: Db;
  /** The listener's route table, such as `GET /healthz`. */
  routes: string[];
  /** Looks for due timers without waiting for the next second: for whoever has moved the clock. */
  fireTimers(): void;
  /** Takes no more requests, lets running steps reach a checkpoint, and sends what is ready. */
  stop(): Promise<void>;
}

export async function startErrand(settings: Start['settings'], options: ErrandOptions = {}): Promise<Errand> {
  const closers: (() => Promise<void>)[] = [];
  let stopped: Promise<void> | undefined;
  const closeAll = async (): Promise<void> => {
    for (const close of closers.toReversed()) await close();
  };
  const stop = (): Promise<void> => (stopped ??= closeAll());
  try {
    return { ...(await wire({ settings, options, onStop: (close) => closers.push(close) })), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function wire(start: Start): Promise<Omit<Errand, 'stop'>> {
  const { settings, options, onStop } = start;
  refuseOldCopy(settings);
  const foundation = await layFoundation(start);
  const { log, client, installation, database } = foundation;
  const { configFile } = settings;
  if (configFile) {
    await refuseLostConfig(database.db, configFile, installation.workspace);
    await noteRules(database.db, installation.workspace, configFile.path, configFile.rules ?? []);
  }
  // Before the first timer can fire.
  noteDatabase(settings.home, settings.database);
  const servers = await connectServers(start, foundation);
  let listeningAt = '';
  const publicUrl = (): string => settings.env.ERRAND_PUBLIC_URL?.replace(/\/+$/, '') ?? listeningAt;
  const parts = buildParts(start, foundation, { host: servers.host, publicUrl });
  const features = gatherFeatures(parts, foundation, options);
  const { desk, fireTimers } = await startEngine(start, foundation, parts, features);
  startUpkeep(start, foundation, parts, servers);

  const connection = createConnection(settings.slack, { desk, client, installation, log });
  const app = buildHttpApp(settings, foundation, { ...parts, desk, hooks: features.hooks }, connection);
  const listener = await listen(settings, app);
  onStop(listener.close);
  listeningAt = listener.url;
  onStop(announceBot(settings.home, listener.url, log));
  onStop(connection.stop);
  await connection.start();
  const stopping = new AbortController();
  onStop(async () => stopping.abort());
  void warmUp(stopping.signal);

  log.info({ url: listener.url, mode: settings.slack.mode, database: settings.database.kind }, 'Errand is ready');
  return { url: listener.url, db: parts.db, routes: listRoutes(app), fireTimers };
}
