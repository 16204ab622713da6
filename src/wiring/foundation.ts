import type { Chat } from '../domain/chat.ts';
import type { ProfileSource } from '../domain/person.ts';
import { batched } from '../infra/batch.ts';
import { type Clock, systemClock } from '../infra/clock.ts';
import { LiveConfig, readCalendar, secretsIn } from '../infra/config/live-config.ts';
import { secretsOf } from '../infra/config/settings.ts';
import { type Database, openDatabase } from '../infra/database/index.ts';
import { createLogger, type Logger } from '../infra/logger.ts';
import { Queue } from '../infra/queue.ts';
import { rememberSecrets } from '../infra/secrets.ts';
import { Metrics } from '../observability/metrics.ts';
import { startTelemetry } from '../observability/telemetry.ts';
import { type Extensions, loadExtensions } from '../orchestration/extensions.ts';
import { type Saving, saveCheckpoints } from '../runtime/save-checkpoints.ts';
import type { TaskStorage } from '../runtime/task-run.ts';
import { createClient, type Installation, identify } from '../slack/api.ts';
import { createChat } from '../slack/chat.ts';
import { Pauses } from '../slack/outbox/pauses.ts';
import { Poster } from '../slack/outbox/poster.ts';
import { Sender } from '../slack/outbox/sender.ts';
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
