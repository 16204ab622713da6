import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import type { Finding } from '../../../src/adapters/cli/checkup/finding.ts';
import { scopesFor } from '../../../src/adapters/slack/manifest.ts';
import { openDatabase } from '../../../src/core/database/index.ts';
import { createLogger } from '../../../src/core/logger.ts';
import { type Sandbox, startSandbox } from '../../../src/dev/sandbox/index.ts';
import { checkConfig } from '../../../src/wiring/config.ts';
import { createTestDatabase } from '../../support/database.ts';
import { createRepository } from '../../support/git-repository.ts';
import { startModelServer } from '../../support/model-server.ts';
import { slackEnv } from '../../support/process.ts';
import { startYuque } from '../../support/yuque.ts';
import { errand } from './support.ts';

const folder = mkdtempSync(join(tmpdir(), 'errand-doctor-'));
const home = { ERRAND_HOME: join(folder, 'home'), PORT: '0' };
const plain = { command: process.execPath, args: [resolve('test/core/data/plain-server.ts')] };
let slack: Sandbox;

beforeAll(async () => {
  slack = await startSandbox();
});

afterAll(async () => {
  await slack.close();
  rmSync(folder, { recursive: true, force: true });
});

async function doctor(config: object, env: Record<string, string>) {
  const ERRAND_CONFIG = join(folder, 'errand.yaml');
  writeFileSync(ERRAND_CONFIG, JSON.stringify(config));
  const { code, output } = await errand(['doctor', '--json'], { ...home, ERRAND_CONFIG, ...env });
  const { findings } = JSON.parse(output) as { findings: Finding[] };
  return {
    code,
    lines: findings.map(({ status, check, detail, fix }) => `${status} ${check}: ${detail} ${fix ?? ''}`.trim()),
  };
}

const like = (...patterns: RegExp[]) =>
  expect.arrayContaining(patterns.map((pattern) => expect.stringMatching(pattern)));

test('with nothing set it passes, says how to connect, and creates nothing', async () => {
  const { code, output } = await errand(['doctor'], home);
  expect(output).toMatch(/^ok +Node: [\s\S]*^warn +Slack: .*\n +Fix: .*errand init[\s\S]*0 problems, 1 warning/m);
  expect(code).toBe(0);
  expect(existsSync(home.ERRAND_HOME)).toBe(false);
});

test('a sound set-up passes, and tools with no stated risk are listed', async () => {
  const [model, yuque, repository] = await Promise.all([startModelServer(), startYuque(), createRepository()]);
  repository.commit('Begin', { 'README.md': 'Hello' });
  model.will({ calls: [{ tool: 'look_up', args: { day: 'Monday' } }] }, 'marigold');
  const config = {
    admins: ['U0NEWYORK'],
    mcpServers: { plain: { ...plain, risk: { prod: 'write' } } },
    git: { repositories: { ranker: repository.path } },
    publish: { yuque: yuque.settings },
    experiments: { sources: [{ type: 'files', path: resolve('samples/runs') }] },
  };
  const { code, lines } = await doctor(config, { ...slackEnv(slack), ...model.env() });
  await Promise.all([model.close(), yuque.stop(), repository.remove()]);
  expect(lines.filter((line) => line.startsWith('fail'))).toEqual([]);
  expect(lines).toEqual(
    like(
      /^ok Slack bot token/,
      /^ok Slack app token/,
      /^warn Model .*It answers, but has no price/,
      /^ok Server plain: 3 tools/,
      /^warn Server plain: No stated risk.*: plain\.poke\. .*mcpServers\.plain\.risk/,
      /^ok Server git/,
      /^ok Server yuque/,
      /^ok Server experiments/,
    ),
  );
  expect(code).toBe(0);
  expect(slack.connections()).toBe(0);
});

test('each fault is found in one run, with its fix and no secret', async () => {
  const [model, database] = await Promise.all([startModelServer(), createTestDatabase()]);
  model.will({ status: 401 });
  const { db, close } = await openDatabase(database.settings, createLogger('silent', []));
  await sql`insert into kysely_migration values ('9999-future', '2099-01-01T00:00:00.000Z')`.execute(db).finally(close);
  const dies = { command: process.execPath, args: ['-e', 'console.error("bad key", process.env.API_KEY)'] };
  const config = {
    calendar: 'absent.yaml',
    mcpServers: { dies: { ...dies, env: { API_KEY: 'plain-words-but-secret' } } },
    git: { repositories: { ranker: folder } },
  };
  const tokens = { SLACK_BOT_TOKEN: 'xoxb-wrong', SLACK_APP_TOKEN: 'xapp-wrong' };
  const { code, lines } = await doctor(config, { ...slackEnv(slack), ...tokens, ...model.env(), ...database.env });
  await Promise.all([model.close(), database.drop()]);
  expect(lines).toEqual(
    like(
      /^warn Admins/,
      /^fail Calendar/,
      /^fail Slack bot token: .*invalid_auth.*OAuth & Permissions/,
      /^fail Slack app token: .*connections:write/,
      /^fail Model .*401.*OPENAI_API_KEY/,
      /^fail Server dies: .*bad key.*mcpServers\.dies/s,
      /^fail Server git/,
      /^fail Database: .*newer Errand.*Upgrade/,
    ),
  );
  expect(lines.join()).not.toContain('but-secret');
  expect(code).toBe(1);
});

test('a missing scope is named, even when the config is bad', async () => {
  const granted = scopesFor(checkConfig({}, '/errand.yaml')).filter((scope) => scope !== 'files:write');
  const api = createServer((_request, response) => {
    response.writeHead(200, { 'content-type': 'application/json', 'x-oauth-scopes': granted.join() });
    response.end(JSON.stringify({ ok: true, team_id: 'T1', user_id: 'U1' }));
  });
  await once(api.listen(0, '127.0.0.1'), 'listening');
  const SLACK_API_URL = `http://127.0.0.1:${(api.address() as AddressInfo).port}/`;
  const env = { SLACK_BOT_TOKEN: 'xoxb-1', SLACK_SIGNING_SECRET: 'secret', SLACK_API_URL };
  const { lines } = await doctor({ admin: [] }, env).finally(() => api.close());
  expect(lines).toEqual(like(/^fail Config: .*no setting "admin"/, /^fail Slack scopes: Missing: files:write\. Add/));
});
