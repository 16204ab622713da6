import { createClient, type Installation, identify } from '../adapters/slack/api.ts';
import { createChat } from '../adapters/slack/chat.ts';
import { Pauses } from '../adapters/slack/outbox/pauses.ts';
import { Poster } from '../adapters/slack/outbox/poster.ts';
import { Sender } from '../adapters/slack/outbox/sender.ts';
import { type Clock, systemClock } from '../core/clock.ts';
import { LiveConfig, readCalendar, secretsIn } from '../core/config/live-config.ts';
import { secretsOf } from '../core/config/settings.ts';
import { type Database, openDatabase } from '../core/database/index.ts';
import { type Extensions, loadExtensions } from '../core/features/extensions.ts';
import { createLogger, type Logger } from '../core/logger.ts';
import { Queue } from '../core/queue/queue.ts';
import { type Saving, saveCheckpoints } from '../core/tasks/save-checkpoints.ts';
import type { TaskStorage } from '../core/tasks/task-run.ts';
import { Metrics } from '../core/traces/metrics.ts';
import { startTelemetry } from '../core/traces/telemetry.ts';
import type { Chat } from '../core/types/chat.ts';
import type { ProfileSource } from '../core/types/person.ts';
import { batched } from '../lib/async/batch.ts';
import { rememberSecrets } from '../lib/text/secrets.ts';
import type { Start } from './options.ts';

const SEND_GRACE_MS = 5000;

/** The config, Slack and the database: what all the rest stands on. */
export interface Foundation {
  clock: Clock;
  log: Logger;
  live: LiveConfig;
  extensions: Extensions;
  client: ReturnType<typeof createClient>;
  installation: Installation;
  chat: Chat & ProfileSource;
  database: Database;
  sender: Sender;
  metrics: Metrics;
  storage: TaskStorage;
}

export async function layFoundation({ settings, options, onStop }: Start): Promise<Foundation> {
  const clock = options.clock ?? systemClock;
  const secrets = [...secretsOf(settings.slack), ...secretsIn(settings)];
  rememberSecrets(secrets);
  const extensions = await loadExtensions(settings);
  const log = createLogger(settings.logLevel, secrets, options.logTo);
  const live = new LiveConfig(settings, await readCalendar(settings.calendar));
  const telemetry = await startTelemetry(settings.env, log);
  if (telemetry) onStop(telemetry.close);

  const client = createClient(settings.slack, log);
  const installation = await identify(client);
  const chat = createChat(client, clock);

  const database = await openDatabase(settings.database, log);
  const { db } = database;
  onStop(database.close);

  const pauses = new Pauses();
  const sender = new Sender(db, new Poster({ db, client, chat, installation, pauses }), pauses, log);
  onStop(() => sender.stop(SEND_GRACE_MS));

  const metrics = new Metrics();
  const storage: TaskStorage = {
    db,
    clock,
    queue: new Queue(database, log),
    saveCheckpoint: batched((savings: Saving[]) => saveCheckpoints(db, savings, sender)),
    personalData: () => live.config().guardrails.personalData,
    wakeOutbox: () => sender.wake(),
    observe(row, request) {
      metrics.observe(row, request);
      telemetry?.observe(row, request);
    },
  };
  return { clock, log, live, extensions, client, installation, chat, database, sender, metrics, storage };
}
