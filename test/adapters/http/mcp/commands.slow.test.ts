import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { sampleSections } from '../../../../src/adapters/cli/sample-workspace.ts';
import { checkConfig } from '../../../../src/wiring/config.ts';
import { useFolder } from '../../../servers/files-session.ts';
import { type Bot, startBot } from '../../../support/bot.ts';
import { createEmbeddedDatabase } from '../../../support/database.ts';
import { CLI, launch, slackEnv } from '../../../support/process.ts';
import { connect, post, spawnServer, tokenFor } from './support.ts';

const { folder, put, open } = useFolder();
const database = createEmbeddedDatabase();
const home = database.env.ERRAND_HOME;
const addressFile = join(home, 'running-bot.json');
let bot: Bot;

beforeAll(async () => {
  bot = await startBot({ settings: { home, database: database.settings } });
});
afterAll(() => bot.close().finally(database.drop));

async function errand(line: string, env: Record<string, string> = slackEnv(bot.slack)) {
  const command = launch([CLI, ...line.split(' ')], { ERRAND_HOME: home, ...env });
  return { code: await command.exited, output: command.output() };
}

/** The paths of the arguments, at any depth, that have no description. */
function undescribed(schema: unknown, path: string): string[] {
  if (typeof schema !== 'object' || schema === null) return [];
  const { properties = {}, ...rest } = schema as { properties?: Record<string, object> };
  return [
    ...Object.entries(properties).flatMap(([name, property]) => [
      ...(isDescribed(property) ? [] : [`${path}.${name}`]),
      ...undescribed(property, `${path}.${name}`),
    ]),
    ...Object.values(rest).flatMap((inner) => undescribed(inner, path)),
  ];
}

function isDescribed({ description, anyOf }: { description?: string; anyOf?: object[] }): boolean {
  return Boolean(description || anyOf?.some(isDescribed));
}

function expectDocumented(tools: Tool[]) {
  expect(tools.length).toBeGreaterThan(0);
  expect(tools.flatMap(({ name, inputSchema }) => undescribed(inputSchema, name))).toEqual([]);
  expect(tools.filter((tool) => !(tool.description && tool.outputSchema)).map(({ name }) => name)).toEqual([]);
}

describe('errand mcp', () => {
  const CONFIG = {
    files: { roots: ['.'] },
    web: { allow: ['wiki.test'], apis: { tickets: { url: 'https://tickets.test', methods: ['GET', 'POST'] } } },
    shell: { folder: '.', commands: { say: { run: ['echo', '{text}'], arguments: { text: { description: 'Any' } } } } },
    git: { repositories: { notes: '.' } },
    experiments: { sources: [{ type: 'files', path: '.' }] },
    publish: { yuque: { url: 'https://yuque.test', book: 'team/notes', token: 'not-a-token' } },
  };

  test.each(['files', 'web', 'shell', 'git', 'experiments', 'yuque'])(
    '%s runs alone, describes each argument and declares each output',
    async (name) => {
      const client = await spawnServer(name, {
        ERRAND_HOME: home,
        ERRAND_CONFIG: put('errand.json', JSON.stringify(CONFIG)),
      });
      expectDocumented((await client.listTools().finally(() => client.close())).tools);
    },
  );

  test('a server that is not configured says what to add', async () => {
    expect(await errand('mcp web', {})).toEqual({ code: 1, output: expect.stringMatching(/not configured.*allow:/s) });
  });

  test('todos finds the running bot, and outlives its restart', async () => {
    const ERRAND_TOKEN = await tokenFor(bot, bot.newPerson());
    const client = await spawnServer('todos', { ERRAND_HOME: home, ERRAND_TOKEN });
    try {
      expectDocumented((await client.listTools()).tools);
      await client.callTool({ name: 'add', arguments: { todos: [{ title: 'Through the bridge' }] } });
      await bot.stop();
      await expect(client.ping()).rejects.toThrow(/No Errand is running/);
      await bot.start();
      expect((await client.callTool({ name: 'list', arguments: {} })).structuredContent).toMatchObject({ total: 1 });
    } finally {
      await client.close();
    }
    const wrong = await errand('mcp todos', { ERRAND_URL: bot.url, ERRAND_TOKEN: 'wrong' });
    expect(wrong).toEqual({ code: 1, output: expect.stringMatching(/^errand: The token is wrong or revoked/) });
  });
});

describe('errand token', () => {
  test('only the key in the private address file opens the local routes', async () => {
    expect(statSync(addressFile).mode & 0o777).toBe(0o600);
    const { key } = JSON.parse(readFileSync(addressFile, 'utf8'));
    const list = async (headers: Record<string, string>) =>
      (await fetch(`${bot.url}/local/tokens`, { method: 'POST', headers, body: '{"action":"list"}' })).status;
    expect(await list({})).toBe(401);
    expect(await list({ authorization: `Bearer ${await tokenFor(bot, bot.newPerson())}` })).toBe(401);
    expect(await list({ authorization: `Bearer ${key}` })).toBe(200);
  });

  test('works beside a bot that holds the embedded database, and with the bot stopped', async () => {
    const { id } = bot.newPerson();
    const [secret] = (await errand(`token create ${id} --name Script`)).output.match(/errand_pat_\w+/);
    await connect(bot.url, secret);
    const { output } = await errand(`token list ${id}`);
    expect(output).toMatch(
      /\n\w{10} +U0PERSON\d +read,ask,todos,metrics +2027-01-17T\S+ +2026-10-19T\S+ +2026-10-19T\S+ +Script\n$/,
    );
    const strong = await errand(`token create ${id} --scopes approve,publish --expires 12h`);
    expect(strong.output).toContain('Scopes: read, approve, publish. Expires: 2026-10-20T00:');
    expect((await errand(`token create ${id} --scopes aprove`)).output).toContain('There is no scope "aprove"');
    expect((await errand('token create U0NOBODY')).output).toMatch(/^errand: Slack knows no active person/);
    expect((await errand('token list', {})).output).toMatch(/would use the sandbox/);

    await bot.stop();
    expect(existsSync(addressFile)).toBe(false);
    for (const env of [{}, { ERRAND_HOME: join(folder, 'new'), DATABASE_URL: 'postgres://127.0.0.1:1/errand' }]) {
      expect(await errand('token list', env)).toEqual({
        code: 1,
        output: expect.stringMatching(/would use the sandbox/),
      });
    }
    expect(existsSync(join(home, 'sandbox'))).toBe(false);
    expect(await errand(`token revoke ${output.match(/\n(\w{10}) /)[1]}`)).toMatchObject({ code: 0 });
    await bot.start();
    expect((await post(bot.url, secret)).status).toBe(401);
  });
});

test("the sandbox's samples fill only what the config leaves unset, and are copied once", async () => {
  const sectionsFor = (config: object) =>
    sampleSections(checkConfig(config, join(folder, 'errand.yaml')), join(folder, 'home'));
  const sections = sectionsFor({});
  expect(Object.keys(sections)).toEqual(expect.arrayContaining(['files', 'shell', 'experiments', 'runbooks']));
  const { hits } = await (await open('files', sections.files)).call('search', { path: 'docs', content: 'MCP' });
  expect(hits.map(({ path }) => path)).toContain(join(folder, 'home/workspace/docs/mcp.md'));
  expect(await (await open('shell', sections.shell)).call('countdown', { seconds: 0 })).toMatchObject({
    stdout: '0\n',
  });
  const experiments = await open('experiments', sections.experiments);
  expect(JSON.stringify(await experiments.call('runs'))).toContain('"baseline"');

  const edited = put('home/workspace/docs/mcp.md', 'Edited');
  expect(sectionsFor({ files: { roots: ['mine'] } }).files.roots).toEqual([join(folder, 'mine')]);
  expect(readFileSync(edited, 'utf8')).toBe('Edited');
});
