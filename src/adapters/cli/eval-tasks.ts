import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Settings } from '../../core/config/settings.ts';
import { readModelConfig } from '../../core/models/model-config.ts';
import { FILES, PAGES, SCENARIOS, type Scenario } from '../../dev/evals/scenarios.ts';
import { formatVerdict, type Verdict } from '../../dev/evals/tasks.ts';
import { startSandbox } from '../../dev/sandbox/index.ts';
import { SetupError } from '../../lib/errors.ts';
import { reachDirectly } from '../../lib/proxy/index.ts';
import { startErrand } from '../../main.ts';
import { checkConfig, readSettings } from '../../wiring/config.ts';
import { play, type Stage } from './eval-play.ts';
import { keepEval } from './keep-eval.ts';

const LOOPBACK = '127.0.0.1';

export async function evaluateTasks(names: string[], json: boolean): Promise<void> {
  const scenarios = chosen(names);
  const settings = readSettings(process.env);
  const model = readModelConfig(settings.env, settings.models)?.strong.id;
  if (!model)
    throw new SetupError('The task scenarios need a model. Set ERRAND_MODEL to anthropic/NAME or openai/NAME.');

  const verdicts: Verdict[] = [];
  const closers: (() => unknown)[] = [];
  try {
    const stage = await setStage(settings, (close) => closers.push(close));
    for (const scenario of scenarios) {
      await layOutFiles(stage.folder);
      const verdict = await play(stage, scenario);
      verdicts.push(verdict);
      if (!json) console.log(formatVerdict(verdict));
    }
  } finally {
    for (const close of closers.toReversed()) await close();
  }
  const passed = verdicts.filter((verdict) => verdict.passed).length;
  const met = passed === verdicts.length;
  console.log(
    json ? JSON.stringify({ model, met, scenarios: verdicts }) : `${model}: ${passed} of ${verdicts.length} passed`,
  );
  await keepEval('tasks', { at: new Date().toISOString(), model, met, scenarios: verdicts });
  if (!met) process.exitCode = 1;
}

function chosen(names: string[]): Scenario[] {
  const known = SCENARIOS.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new SetupError(`--tasks: there is no scenario "${unknown}". They are ${known.join(', ')}.`);
  return SCENARIOS.filter(({ name }) => names.length === 0 || names.includes(name));
}

/** A whole bot in a scratch folder. It keeps the real models, and nothing of the real Slack, data or tools. */
async function setStage({ env, models }: Settings, onClose: (close: () => unknown) => void): Promise<Stage> {
  const home = await mkdtemp(join(tmpdir(), 'errand-eval-'));
  onClose(() => rm(home, { recursive: true, force: true }));
  const folder = join(home, 'files');
  await layOutFiles(folder);
  reachDirectly(LOOPBACK);
  const site = await servePages();
  onClose(() => site.close().closeAllConnections());
  const slack = await startSandbox({ limits: false });
  onClose(() => slack.close());

  const tools = { files: { roots: [folder] }, web: { allow: [LOOPBACK], allowPrivate: [LOOPBACK] } };
  const { botToken, appToken, apiUrl } = slack;
  const configFile = { path: join(home, 'errand.yaml'), stamp: null };
  const errand = await startErrand({
    ...checkConfig(tools, configFile.path),
    configFile,
    env,
    models,
    home,
    slack: { mode: 'socket', botToken, appToken, apiUrl },
    database: { kind: 'embedded', folder: join(home, 'database') },
    host: LOOPBACK,
    port: 0,
    sandboxPort: null,
    logLevel: 'silent',
  });
  onClose(errand.stop);
  return { slack, db: errand.db, folder, site: `http://${LOOPBACK}:${(site.address() as AddressInfo).port}` };
}

async function layOutFiles(folder: string): Promise<void> {
  await rm(join(folder, 'docs'), { recursive: true, force: true });
  for (const [path, text] of Object.entries(FILES)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
}

function servePages(): Promise<Server> {
  const server = createServer(({ url = '' }, response) => {
    response.writeHead(PAGES[url] ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' }).end(PAGES[url]);
  });
  return new Promise((resolve) => server.listen(0, LOOPBACK, () => resolve(server)));
}
