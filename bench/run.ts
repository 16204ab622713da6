import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { benchAddTodo } from './add-todo.ts';
import { AGENT_CONFIG, benchAgent } from './agent.ts';
import { ALERTS_CONFIG, benchAlerts } from './alerts.ts';
import { benchDigests, benchWaiting } from './crowd.ts';
import { fillDatabase } from './full-database.ts';
import { startInstantModel } from './instant-model.ts';
import type { Contender } from './load.ts';
import { benchLongList } from './long-list.ts';
import { benchEmbedded, benchSoak } from './memory.ts';
import { startPeer } from './peer.ts';
import { query, startPostgres } from './postgres.ts';
import { type BotProcess, startBot } from './processes.ts';
import { benchRateLimits } from './rate-limits.ts';
import { benchReaders } from './readers.ts';
import { benchRunbook, RUNBOOK_CONFIG } from './runbook.ts';
import { type BenchSlack, startSlack } from './slack.ts';
import { ESTIMATE, installTokenizer } from './tokenizer.ts';
import { benchWorstInputs, type DatabaseKind } from './worst/index.ts';
import { SCENES, type SceneName } from './worst/scenes.ts';

const PARTS = [
  'add',
  'full',
  'lists',
  'digests',
  'limits',
  'waiting',
  'embedded',
  'runbook',
  'alerts',
  'agent',
  'worst',
  'readers',
];
const DATABASES = ['postgres', 'embedded'];
const among = (flags: string, description: string, all: string[]): Option =>
  new Option(flags, description).choices(all).default(all);
const options = new Command('npm run bench --')
  .addOption(new Option('--only <parts...>', 'run only these').choices([...PARTS, 'soak']).default(PARTS))
  .addOption(among('--inputs <kinds...>', 'for worst: feed only these', Object.keys(SCENES)))
  .addOption(among('--databases <kinds...>', 'for runbook, alerts, agent and worst: use only these', DATABASES))
  .option('--peer', 'install eve in a temporary folder, and run it beside Errand')
  .option('--tokenizer', 'for agent: install js-tiktoken in a temporary folder, and count with it too')
  .option('--soak', 'add ten minutes of steady load')
  .parse()
  .opts<{
    only: string[];
    inputs: SceneName[];
    databases: DatabaseKind[];
    peer?: boolean;
    tokenizer?: boolean;
    soak?: boolean;
  }>();
const wanted = (part: string): boolean => options.only.includes(part);

const scratch = mkdtempSync(join(tmpdir(), 'errand-bench-'));
const postgres = await startPostgres();
const slack = await startSlack();
const running: BotProcess[] = [];
let databases = 0;

const newDatabase = (): Promise<string> => postgres.createDatabase(`bench_${++databases}`);

function entered(name: string, bot: BotProcess, databaseUrl: string, share = 1): Contender {
  running.push(bot);
  return { name, bot, databaseUrl, share, sent: 0 };
}

async function launch(
  name: string,
  script: string,
  databaseUrl: string,
  givenEnv: object = slack.env,
): Promise<Contender> {
  const env = {
    DATABASE_URL: databaseUrl,
    // A data folder that has run on PostgreSQL refuses the embedded database.
    ERRAND_HOME: join(scratch, databaseUrl ? 'home' : 'embedded'),
    ERRAND_REQUESTS_PER_MINUTE: '100000',
    ...givenEnv,
  };
  const args = [join(import.meta.dirname, script), 'start'];
  return entered(name, await startBot({ args, env, cwd: scratch }), databaseUrl);
}

const startErrand = (databaseUrl: string, name = 'Errand'): Promise<Contender> =>
  launch(name, '../bin/errand.js', databaseUrl);

/** Runs `bench` on a new database of each kind. Its `start` gives a bot with this config, on the same data each time. */
async function onEachDatabase(
  config: object,
  bench: (slack: BenchSlack, start: () => Promise<Contender>) => Promise<void>,
  moreEnv: object = {},
): Promise<void> {
  for (const kind of options.databases) {
    const home = mkdtempSync(join(scratch, 'home-'));
    const env = { ...slack.env, ...moreEnv, ERRAND_HOME: home, ERRAND_CONFIG: join(home, 'errand.yaml') };
    writeFileSync(env.ERRAND_CONFIG, JSON.stringify(config));
    const url = kind === 'postgres' ? await newDatabase() : '';
    await bench(slack, () => launch(kind, '../bin/errand.js', url, env));
    await stopAll();
  }
}

async function stopAll(): Promise<void> {
  await Promise.all(running.splice(0).map((bot) => bot.stop()));
}

async function pairsFor(errand: Contender): Promise<[Contender, Contender][]> {
  const pairs: [Contender, Contender][] = [];
  if (wanted('add')) pairs.push([await launch('floor', 'floor.ts', await newDatabase()), errand]);
  if (wanted('full')) {
    const full = await startErrand(await newDatabase(), 'Errand, full database');
    await fillDatabase(slack, full);
    pairs.push([errand, full]);
  }
  if (options.peer) {
    const url = await newDatabase();
    await query(url, 'create table todos (id bigserial primary key, title text)');
    pairs.push([entered('eve', await startPeer(join(scratch, 'peer'), slack.env, url), url, 0.1), errand]);
  }
  return pairs;
}

try {
  const errand = await startErrand(await newDatabase());
  const [server] = await query<{ server_version: string }>(errand.databaseUrl, 'show server_version');
  const machine = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
  console.log(`${machine}; Node ${process.versions.node}; PostgreSQL ${server?.server_version}\n`);
  const pairs = await pairsFor(errand);
  if (pairs.length > 0) await benchAddTodo(slack, pairs);
  if (wanted('lists')) await benchLongList(slack, errand);

  const alone: Record<string, (url: string) => Promise<void>> = {
    digests: async (url) => benchDigests(slack, await startErrand(url)),
    limits: () => benchRateLimits(async (env) => launch('Errand', '../bin/errand.js', await newDatabase(), env)),
    waiting: (url) => benchWaiting(slack, () => startErrand(url)),
    embedded: () => benchEmbedded(slack, () => startErrand('')),
    runbook: () => onEachDatabase(RUNBOOK_CONFIG, benchRunbook),
    alerts: () => onEachDatabase(ALERTS_CONFIG, benchAlerts),
    agent: async () => {
      const tokenizers = [ESTIMATE, ...(options.tokenizer ? [installTokenizer(join(scratch, 'tokenizer'))] : [])];
      const model = await startInstantModel();
      await onEachDatabase(
        AGENT_CONFIG,
        (_slack, start) => benchAgent(slack, start, model, tokenizers),
        model.env,
      ).finally(model.close);
    },
    worst: async () => {
      for (const kind of options.databases) {
        const places = { scratch, newDatabase: kind === 'postgres' ? newDatabase : async () => '' };
        await benchWorstInputs(kind, options.inputs, places);
      }
    },
    readers: async () => benchReaders(scratch),
    soak: async (url) => benchSoak(slack, await startErrand(url)),
  };
  for (const [part, run] of Object.entries(alone)) {
    await stopAll();
    if (wanted(part) || (part === 'soak' && options.soak)) await run(await newDatabase());
  }
} finally {
  await stopAll();
  slack.close();
  postgres.stop();
  rmSync(scratch, { recursive: true });
}
