import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { builtInCatalogue } from '../../../servers/index.ts';
import { checkServers } from '../../../src/adapters/cli/checkup/servers.ts';
import { ToolHost } from '../../../src/core/tools/host.ts';
import { catalogueOf } from '../../../src/core/tools/rule-check.ts';
import { readSettings } from '../../../src/wiring/config.ts';
import { startRemote } from '../../core/tools/fixtures/remote.ts';
import { useFolder } from '../../servers/files-session.ts';
import { type Bot, startBot, until } from '../../support/bot.ts';
import { appears } from './support.ts';

const { folder, put } = useFolder();
const host = new ToolHost();
const sent: string[] = [];
const DEPLOY = '/errand tool ops.deploy {"service": "api", "env": "staging"}';
let bot: Bot;
let remote: Awaited<ReturnType<typeof startRemote>>;

function write(settings: object, entry: object = {}) {
  const mcpServers = { ops: { url: remote.url, waive: ['deploy'], ...entry } };
  const shell = { folder, commands: { rollback: { run: ['true'] } } };
  const web = { allow: ['127.0.0.1'], apis: { local: { url: remote.base, methods: ['GET', 'POST'] } } };
  const config = { admins: ['U0NEWYORK'], mcpServers, shell, web, files: { roots: [folder] }, ...settings };
  return { ERRAND_CONFIG: put('errand.yaml', JSON.stringify(config)), ERRAND_HOME: folder };
}

function saves(settings: object, entry?: object) {
  const from = bot.logs.length;
  write(settings, entry);
  return until(() => bot.logs.slice(from).find((line) => /the config (?:was reloaded|cannot be used)/.test(line)));
}

beforeAll(async () => {
  remote = await startRemote({ onCall: ({ name }) => sent.push(name) });
  const { ERRAND_CONFIG } = write({ tools: { 'ops.deplyo': { secondPerson: true } } });
  bot = await startBot({ env: { ERRAND_CONFIG }, host, config: JSON.parse(readFileSync(ERRAND_CONFIG, 'utf8')) });
});
afterAll(async () => {
  await bot.close();
  remote.close();
});

test('a misspelt rule holds its outside server’s writes, not its reads, until an admin mends it', async () => {
  const me = bot.newPerson();
  const held = await me.runs(DEPLOY);
  expect(held.shows).toMatch(/ops\.deploy is on hold.*ops\.deplyo.*Nothing was changed/s);
  await me.runs('/errand tool ops.echo');
  expect(sent).toEqual(['echo']);
  await appears(bot.person('U0NEWYORK'), 'Writes of the server ops are on hold');

  await saves({ tools: { 'ops.deploy': { secondPerson: true } } });
  await me.clicks(held, 'Retry');
  await appears(bot.person('U0NEWYORK'), 'Approve');
  expect(sent).toEqual(['echo']);
});

test.each([
  ['a deny list', { access: { roles: { member: { tools: ['!ops.wpie'] } } } }, {}],
  ['a lock', { tools: { 'ops.deploy': { lock: '{stage}' } } }, {}],
  ['a pattern for any server', { tools: { '*.deplyo': { secondPerson: true } } }, {}],
  ['the tools left out', {}, { excludeTools: ['wpie'] }],
  ['a risk', {}, { risk: { deplyo: 'destructive' } }],
])('so does a slip in %s', async (_what, settings, entry) => {
  await saves(settings, entry);
  expect((await bot.newPerson().runs(DEPLOY)).shows).toContain('is on hold');
});

test.each([
  { excludeTools: ['w*'] },
  { includeTools: ['deploy', 'echo'] },
  { includeTools: ['*'], disabledTools: ['wipe'] },
])('a tool that %j leaves out is not there, even for an admin, and a rule that names it is no slip', async (entry) => {
  await saves({ tools: { 'ops.wipe': { secondPerson: true } } }, entry);
  const admin = bot.person('U0NEWYORK');
  expect((await admin.runs(DEPLOY)).shows).toContain('Ran ops.deploy');
  expect((await admin.runs('/errand tool ops.wipe')).shows).toContain('has no tool “wipe”');
  const { shows } = await admin.runs('/errand tools ops');
  expect([shows.includes('echo'), shows.includes('wipe')]).toEqual([true, false]);
});

test('a slip that only allows less holds nothing, and one for a built-in server is refused on reload', async () => {
  await saves({}, { waive: ['deploy', 'wpie'] });
  expect(await saves({ tools: { 'shell.rolback': { secondPerson: true } } })).toContain('names no tool of shell');
  expect((await bot.newPerson().runs(DEPLOY)).shows).toContain('Ran ops.deploy');
});

test('the catalogue that rules are checked against has what the built-in servers serve', () => {
  const known = builtInCatalogue(readSettings(write({})));
  const served = catalogueOf(
    new Map(),
    host.servers().filter(({ name }) => name !== 'ops'),
  );
  for (const [server, tools] of served) expect(known.get(server)).toEqual(expect.arrayContaining(tools));
});

test('the doctor names each slip', async () => {
  const tools = { 'shell.rolback': { secondPerson: true }, 'ops.deplyo': { secondPerson: true } };
  const findings = await checkServers(readSettings(write({ tools }, { waive: ['wpie'] })));
  expect(findings.filter(({ check }) => check === 'Tool rules')).toMatchObject([
    { status: 'fail', detail: expect.stringContaining('shell.rolback') },
    { status: 'fail', detail: expect.stringContaining('ops.deplyo') },
    { status: 'warn', detail: expect.stringContaining('wpie') },
  ]);
});
