import { Refusals } from '../adapters/slack/agent/refusals.ts';
import { SessionStatus } from '../adapters/slack/agent/status.ts';
import { Streams } from '../adapters/slack/agent/streams.ts';
import { createClient, type Installation, identify } from '../adapters/slack/api.ts';
import { createChat } from '../adapters/slack/chat.ts';
import { Pauses } from '../adapters/slack/outbox/pauses.ts';
import { Poster } from '../adapters/slack/outbox/poster.ts';
import { Sender } from '../adapters/slack/outbox/sender.ts';
import { compareApps } from '../adapters/slack/same-app.ts';
import { TokenWatch } from '../adapters/slack/token-watch.ts';
import { createAccess } from '../core/access/access.ts';
import { People } from '../core/access/people.ts';
import { AgentRuntime } from '../core/agents/runtime.ts';
import { systemClock } from '../core/clock.ts';
import { LiveConfig, readCalendar, secretsIn } from '../core/config/live-config.ts';
import { noteRules, refuseLostConfig } from '../core/config/lost-config.ts';
import { secretsOf } from '../core/config/settings.ts';
import { type Database, openDatabase } from '../core/database/index.ts';
import { noteDatabase } from '../core/database/last-used.ts';
import { loadExtensions } from '../core/features/extensions.ts';
import { agentsOf, definitionsOf, type FeatureSource } from '../core/features/registry.ts';
import { createLogger } from '../core/logger.ts';
import { createAlerts, type TellAdmins } from '../core/outbox/alerts.ts';
import { Queue } from '../core/queue/queue.ts';
import type { Services } from '../core/services.ts';
import { skillFolders } from '../core/skills/folders.ts';
import { SkillLibrary } from '../core/skills/library.ts';
import { announce } from '../core/tasks/store/create-tasks.ts';
import { type Saving, saveCheckpoints } from '../core/tasks/store/save-checkpoints.ts';
import type { TaskStorage } from '../core/tasks/store/storage.ts';
import { committer } from '../core/tasks/store/storage.ts';
import { Metrics } from '../core/traces/metrics.ts';
import { startTelemetry } from '../core/traces/telemetry.ts';
import type { ServiceAccount } from '../core/types/service-account.ts';
import { BUILT_IN_FEATURES } from '../features/index.ts';
import { batched } from '../lib/async/batch.ts';
import { SetupError } from '../lib/errors.ts';
import { rememberSecrets } from '../lib/text/secrets.ts';
import { BUILT_IN_SECTIONS } from './config.ts';
import type { Start } from './options.ts';
import { connectServers, type Servers } from './servers.ts';

const SEND_GRACE_MS = 5000;

/** The services, with those that only the wiring hands out. */
export interface AllServices extends Services {
  live: LiveConfig;
  sources: FeatureSource[];
  client: ReturnType<typeof createClient>;
  installation: Installation;
  tokenWatch: TokenWatch;
  database: Database;
  storage: TaskStorage;
  sender: Sender;
  agentStatus: SessionStatus;
  metrics: Metrics;
  people: People;
  servers: Servers;
  tellAdmins: TellAdmins;
}

/** Reaches Slack, opens the database, connects the servers, and builds what stands on those. */
export async function startServices(start: Start, publicUrl: () => string): Promise<AllServices> {
  const { settings, options, onStop } = start;
  const clock = options.clock ?? systemClock;
  const secrets = [...secretsOf(settings.slack), ...secretsIn(settings)];
  rememberSecrets(secrets);
  const { workflows, hooks, agents: givenAgents } = options;
  const sources = [
    { features: BUILT_IN_FEATURES },
    ...(await loadExtensions(settings)),
    { workflows, hooks, agents: givenAgents },
  ];
  const log = createLogger(settings.logLevel, secrets, options.logTo);
  const live = new LiveConfig(settings, BUILT_IN_SECTIONS, await readCalendar(settings.calendar));
  const { config, calendar } = live;
  const telemetry = await startTelemetry(settings.env, log);
  if (telemetry) onStop(telemetry.close);

  const tokenWatch = new TokenWatch(log);
  const client = createClient(settings.slack, log, (error) => tokenWatch.answered(error));
  const installation = await identify(client);
  const { workspace } = installation;
  if (settings.slack.mode === 'socket') {
    const apps = await compareApps(client, settings.slack.appToken, installation);
    if (apps.kind === 'two') throw new SetupError(`SLACK_APP_TOKEN: ${apps.detail} ${apps.fix}`);
  }
  const chat = createChat(client, clock, installation);

  const database = await openDatabase(settings.database, log);
  const { db } = database;
  onStop(database.close);
  if (settings.configFile) {
    const { path, rules = [] } = settings.configFile;
    await refuseLostConfig(db, settings.configFile, workspace);
    await noteRules(db, workspace, path, rules);
  }
  // Before the first timer can fire.
  noteDatabase(settings.home, settings.database);

  const pauses = new Pauses();
  const slack = { db, client, installation, refusals: new Refusals(clock, log) };
  const agentStatus = new SessionStatus(slack);
  const poster = new Poster({ ...slack, chat, pauses, status: agentStatus, streams: new Streams(slack, agentStatus) });
  const sender = new Sender(db, poster, pauses, log);
  onStop(() => sender.stop(SEND_GRACE_MS));
  const metrics = new Metrics();
  const storage: TaskStorage = {
    db,
    clock,
    queue: new Queue(database, log),
    saveCheckpoint: batched((savings: Saving[]) => saveCheckpoints(db, savings, sender)),
    personalData: () => config().guardrails.personalData,
    wakeOutbox: () => sender.wake(),
    observe(row, request) {
      metrics.observe(row, request);
      telemetry?.observe(row, request);
    },
  };

  const features = definitionsOf(sources);
  const servers = await connectServers(start, { clock, log, chat, storage }, features);
  const { host } = servers;
  const people = new People({ db, chat, clock, onZoneChange: (who) => announce(storage, who, 'zoneChanged') });
  const serviceAccounts = (): Record<string, ServiceAccount> =>
    Object.assign({}, ...features.map((feature) => feature.serviceAccounts?.(config())), config().serviceAccounts);
  const access = createAccess({ db, log, chat, clock, people, host, config, serviceAccounts });
  const tellAdmins = createAlerts({ ...storage, log, people, workspace, admins: () => access.admins() });
  const skills = new SkillLibrary(skillFolders(settings.skills, process.cwd()), log);
  onStop(() => skills.close());
  skills.reload();
  const recalls = features.flatMap(({ recall }) => recall ?? []);
  const agents = new AgentRuntime({
    db,
    clock,
    log,
    env: settings.env,
    config,
    host,
    skills,
    agents: agentsOf(sources),
    recalls,
  });

  const services: Services = {
    workspace,
    db,
    clock,
    log,
    chat,
    config,
    calendar,
    access,
    publicUrl,
    host,
    skills,
    agents,
    commit: committer(storage),
  };
  return {
    ...services,
    live,
    sources,
    client,
    installation,
    tokenWatch,
    database,
    storage,
    sender,
    agentStatus,
    metrics,
    people,
    servers,
    tellAdmins,
  };
}
