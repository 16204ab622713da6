import { listRoutes } from './adapters/http/app.ts';
import { announceBot } from './adapters/http/bot-address.ts';
import { listen } from './adapters/http/listener.ts';
import { createConnection } from './adapters/slack/connection.ts';
import { refuseStrayWorkflows } from './core/access/stray-workflows.ts';
import { refuseOldCopy } from './core/database/last-used.ts';
import type { Db } from './core/database/schema.ts';
import { setUpFeatures } from './core/features/registry.ts';
import { warmUp } from './features/todos/language/index.ts';
import { useProxies } from './lib/proxy/index.ts';
import { compilePatterns } from './lib/text/pattern.ts';
import { startEngine } from './wiring/engine.ts';
import type { ErrandOptions, Start } from './wiring/options.ts';
import { buildHttpApp } from './wiring/routes.ts';
import { startServices } from './wiring/services.ts';
import { startUpkeep } from './wiring/upkeep.ts';

export type { ErrandOptions };

export interface Errand {
  /** The address of the HTTP listener. */
  url: string;
  db: Db;
  /** The listener's route table, such as `GET /healthz`. */
  routes: string[];
  /** The slash commands that its features take, such as `/todo`. */
  commands: string[];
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
  const { settings, onStop } = start;
  refuseOldCopy(settings);
  const leaveProxies = await useProxies(settings.env);
  onStop(async () => leaveProxies());
  let listeningAt = '';
  const services = await startServices(start, () => settings.env.ERRAND_PUBLIC_URL?.replace(/\/+$/, '') ?? listeningAt);
  const { db, log, client, installation, tokenWatch, sources } = services;
  const registry = setUpFeatures(sources, services);
  const { workflows } = registry;
  refuseStrayWorkflows(settings.access, [...workflows.keys()]);
  const { tasks, fireTimers } = await startEngine(start, services, registry);
  startUpkeep(start, services, workflows);

  // The first request would wait for both before its status shows. With no model there is no status, and nothing to load.
  if (services.agents.available()) await Promise.all([services.agents.models.preload(), compilePatterns()]);

  const connection = createConnection(settings.slack, { tasks, client, installation, tokenWatch, log });
  const app = buildHttpApp(settings, services, { ...registry, tasks }, connection);
  const listener = await listen(settings, app);
  onStop(listener.close);
  listeningAt = listener.url;
  onStop(announceBot(settings.home, listener.url, log));
  onStop(connection.stop);
  await connection.start();
  const stopping = new AbortController();
  onStop(async () => stopping.abort());
  void warmUp(stopping.signal, connection.settled);

  log.info({ url: listener.url, mode: settings.slack.mode, database: settings.database.kind }, 'Errand is ready');
  return {
    url: listener.url,
    db,
    routes: listRoutes(app),
    commands: registry.commands.map((name) => `/${name}`),
    fireTimers,
  };
}
