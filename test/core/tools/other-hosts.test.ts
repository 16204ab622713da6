import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { readSettings } from '../../../src/wiring/config.ts';
import { newFolder } from './support.ts';

const folder = newFolder();
afterAll(() => rmSync(folder, { recursive: true }));
const url = 'http://127.0.0.1:8080/mcp';
/** As a config writes it. */
const ref = (inner: string): string => `$\{${inner}}`;

function read(config: string | object, name = 'mcp.json') {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof config === 'string' ? config : JSON.stringify(config, null, '\t'));
  return readSettings({ ERRAND_CONFIG: path, TOKEN: 'tok-123', NESTED: ref('env:TOKEN') });
}

test.each<[string, string | object]>([
  ['VS Code', { inputs: [{ id: 'unused', default: ref('input:x') }], servers: { wiki: { type: 'http', url } } }],
  ['VS Code’s settings', { mcp: { inputs: [], servers: { wiki: { url } } } }],
  ['serverUrl', { mcpServers: { wiki: { serverUrl: url } } }],
  ['httpUrl', { mcpServers: { wiki: { httpUrl: url } } }],
  ['streamableHttp', { mcpServers: { wiki: { type: 'streamableHttp', transportType: 'http', url } } }],
  ['a transport', { mcp_servers: { wiki: { transport: 'streamable_http', url } } }],
  ['a remote', { $schema: 'x', mcp: { wiki: { type: 'remote', url, enabled: true } } }],
  ['old line ends', `{\r"servers": {\r"wiki": { "url": "${url}" }\r}\r}\r`],
  ['a list', { mcpServers: [{ name: 'wiki', type: 'streamable-http', url }] }],
  [
    'comments',
    `// Team's servers\n{\n\t"servers": { /* it's "ours" */\n\t\t"wiki": { "url": "${url}", }, // the wiki\n\t},\n}`,
  ],
])('%s gives the same server', (_name, config) => {
  expect(read(config).mcpServers).toEqual(read({ mcpServers: { wiki: { url } } }).mcpServers);
});

test.each([
  { mcp: { ops: { type: 'local', command: ['node', 'a.js'], environment: { A: '1' } } } },
  { context_servers: { ops: { command: { path: 'node', args: ['a.js'], env: { A: '1' } } } } },
  { servers: { ops: { command: 'node', args: ['a.js'], envFile: 'ops.env' } } },
])('%j gives the same program', (config) => {
  writeFileSync(join(folder, 'ops.env'), '# for ops\r\nA="1"\r\n');
  const plain = { mcpServers: { ops: { command: 'node', args: ['a.js'], env: { A: '1' } } } };
  expect(read(config).mcpServers).toEqual(read(plain).mcpServers);
});

test.each([
  [{ disabledTools: ['wipe'] }, { excludeTools: ['wipe'] }],
  [
    { disabled_tools: ['wipe'], enabled_tools: ['echo', 'wipe'] },
    { excludeTools: ['wipe'], includeTools: ['echo', 'wipe'] },
  ],
  [{ tools: 'echo, pid' }, { includeTools: ['echo', 'pid'] }],
  [{ tools: ['echo'] }, { includeTools: ['echo'] }],
])('%j leaves out the same tools', (theirs, own) => {
  expect(read({ mcpServers: { wiki: { url, ...theirs } } }).mcpServers).toMatchObject([{ ...own, ignoredKeys: [] }]);
});

test.each([
  [`Bearer ${ref('env:TOKEN')}`, 'Bearer tok-123'],
  ['{env:TOKEN}', 'tok-123'],
  [ref('TOKEN:-none'), 'tok-123'],
  [ref('UNSET:-http://127.0.0.1/a'), 'http://127.0.0.1/a'],
  [ref('config:-none'), 'none'],
  [ref('NESTED'), ref('env:TOKEN')],
  [`${ref('workspaceFolder')}${ref('/')}docs`, join(folder, 'docs')],
  [ref('userHome'), homedir()],
  [ref('1%.txt'), ref('1%.txt')],
])('%s becomes %s', (given, meant) => {
  const [{ endpoint }] = read({ servers: { ops: { command: 'node', args: [given] } } }, '.vscode/mcp.json').mcpServers;
  expect(endpoint).toMatchObject({ args: [meant] });
});

test('YAML keeps an address with no quotes, and takes a placeholder with none', () => {
  const config = `{ mcpServers: { wiki: { url: ${url}, headers: { A: ${ref('env:TOKEN')} } } } }`;
  expect(read(config, 'errand.yaml').mcpServers[0].endpoint).toMatchObject({ url, headers: { A: 'tok-123' } });
});

test('outside a server’s entry, a shell’s own forms stay as typed', () => {
  const script = `echo ${ref('DIR:-/tmp')} ${ref('env:PATH')}`;
  const { aliases } = read({ aliases: [{ pattern: 'go', tool: 'ops.run', description: script }] });
  expect(aliases[0].description).toBe(script);
});

test.each<[object | string, string]>([
  ['```json\n{}\n```', 'it begins with a Markdown fence'],
  [{ servers: { wiki: { url, headers: { A: 'Bearer\u00A0x' } } } }, 'the character U+00A0 in its header A'],
  [{ servers: { wiki: { url, headers: { A: ref('input:api-key') } } } }, `Write ${ref('env:API_KEY')} in its place`],
  [{ servers: { wiki: { url, headers: { A: ref('env:UNSET') } } } }, 'the variable UNSET, which is not set'],
  [{ servers: { wiki: { url } }, mcpServers: { wiki: { url } } }, 'two servers are named wiki'],
  [{ servers: { wiki: { url, httpUrl: `${url}2` } } }, 'has "httpUrl" beside another value for "url"'],
  [{ servers: { wiki: { url, type: 'ws' } } }, 'must be stdio, http'],
  [{ servers: { wiki: { url, tools: { wipe: false } } } }, 'which Errand does not enforce'],
  [{ servers: { ops: { command: 'node', envFile: 'gone.env' } } }, 'mcpServers.ops.envFile cannot be read'],
  [{ servers: 'wiki' }, 'servers must map names to servers'],
])('%j stops the start', (config, cause) => {
  expect(() => read(config)).toThrow(cause);
});

const program = { command: 'node', args: ['a.js'] };
const mcpServers = { wiki: { url } };

test.each<[string, object, string]>([
  [
    'Zed',
    { theme: 'One Dark', git: { inline_blame: {} }, features: { copilot: false }, context_servers: mcpServers },
    'theme, git, features',
  ],
  ['Zed’s agent', { agent: { always_allow_tool_actions: false }, context_servers: mcpServers }, 'agent'],
  ['Gemini CLI', { model: { name: 'x' }, tools: { sandbox: false, allowed: ['ls'] }, mcpServers }, 'model, tools'],
  [
    'VS Code',
    { 'files.exclude': { '*.o': true }, mcp: { discovery: true, servers: mcpServers } },
    'files.exclude, mcp.discovery',
  ],
  ['Claude', { permissions: { allow: ['mcp__wiki'], deny: ['Bash(rm *)'] }, mcpServers }, 'permissions'],
])('the other settings of %s are passed over, and named', (_host, config, names) => {
  const { mcpServers: found, configWarnings } = read(config, 'settings.json');
  expect([found, configWarnings]).toEqual([
    read({ mcpServers }).mcpServers,
    [expect.stringContaining(`not ${names}.`)],
  ]);
});

test.each<[string, object, string]>([
  ['errand.json', { theme: 'x', servers: mcpServers }, 'no setting "theme"'],
  ['team.yaml', { approvers: ['U012'], mcpServers }, 'no setting "approvers"'],
  ['team.json', { admin: ['U012'], mcpServers }, 'no setting "admin"'],
  ['team.json', { admins: ['U012'], limits: {}, servers: mcpServers }, 'no setting "limits"'],
  ['team.json', { tool: { 'wiki.*': { secondPerson: true } }, mcpServers }, 'no setting "tool"'],
  ['team.json', { tools: { 'wiki.*': { aprovers: ['U012'] } }, servers: mcpServers }, 'no setting "aprovers"'],
  ['team.json', { mcpServer: mcpServers }, 'no setting "mcpServer"'],
])('%s with %j is Errand’s own, and its slip is refused', (name, config, cause) => {
  expect(() => read(config, name)).toThrow(cause);
});

test.each([
  { mcp: { allowed: ['My Wiki'] } },
  { mcp: { allowed: ['My Wiki', 'ops'], excluded: ['ops'] } },
  { excludeMCPServers: ['ops'] },
  { disabledMcpjsonServers: ['ops'] },
])('%j leaves a server off', (lists) => {
  const found = read({ ...lists, mcpServers: { 'My Wiki': { url }, ops: program } }).mcpServers;
  expect(found.map(({ disabled }) => disabled)).toEqual([false, true]);
});

test.each<[object, string]>([
  [{ excludeTools: ['wipe'] }, 'excludeTools'],
  [{ name: 'reader', tools: ['read', '@wiki/search'] }, 'tools'],
  [{ ui: {}, tools: { exclude: ['wipe'] } }, 'tools.exclude'],
  [{ permissions: { deny: ['mcp__wiki__wipe'] } }, 'permissions.deny'],
  [{ theme: 'x', tools: { 'wiki_*': false } }, 'tools.wiki_*'],
  [{ mcp: { allowed: 'ops' } }, 'mcp.allowed'],
  [{ 'chat.mcp.enabled': false }, 'chat.mcp.enabled'],
  [{ agent: { context_servers: { wiki: { tools: { wipe: false } } } } }, 'agent.context_servers.wiki.tools.wipe'],
])('the limit %j is not passed over', (limit, name) => {
  expect(() => read({ ...limit, mcpServers })).toThrow(`limits tools or servers with "${name}"`);
});

test('names become ones that a tool can be called by', () => {
  const names = ['My Server', 'io.github.me/mod', '_kept_', '知识库', '工单', 'x'.repeat(70)];
  const found = read({ mcpServers: Object.fromEntries(names.map((name) => [name, program])) }).mcpServers;
  expect(found.map(({ name }) => name).join(' ')).toMatch(
    /^My-Server io-github-me-mod _kept_ server-\w{6} server-\w{6} x{50}-\w{6}$/,
  );
  expect(() => read({ mcpServers: { 'a.b': program, 'a b': program } })).toThrow('two servers are named a-b');
});

test('Codex’s TOML gives its servers, with their credentials and time limits', () => {
  const toml = `\uFEFFmodel = "any"\r
[features]
shell_tool = true
[mcp_servers.ops]
command = "node"
env_vars = ["TOKEN", "UNSET"]
startup_timeout_sec = 120
tool_timeout_sec = 300
[mcp_servers.wiki]
url = "${url}"
bearer_token_env_var = "TOKEN"
env_http_headers = { X-Key = "TOKEN" }
[mcp_servers.off]
url = "${url}"
bearer_token_env_var = "UNSET"
enabled = false`;
  const { mcpServers: found, configWarnings } = read(toml, 'config.toml');
  expect(found).toMatchObject([
    { endpoint: { env: { TOKEN: 'tok-123' } }, startupSeconds: 120, timeoutSeconds: 300, ignoredKeys: [] },
    { endpoint: { headers: { Authorization: 'Bearer tok-123', 'X-Key': 'tok-123' }, oauth: null }, ignoredKeys: [] },
    { disabled: true },
  ]);
  expect(configWarnings[1]).toContain('env_vars names the variable UNSET, which is not set');
  expect(() => read(toml, 'config.txt')).toThrow('it looks like TOML');
  expect(() => read('a = 1\nkey = "secret', 'config.toml')).toThrow(/^(?!.*secret).* as TOML.* at line 2$/s);
  expect(() => read('# nothing', 'config.toml')).toThrow('is empty');
  expect(() => read(toml.replace('enabled = false', ''), 'config.toml')).toThrow(
    'the variable UNSET, which is not set',
  );
});

test.each<[object, object]>([
  [
    { url, oauth: { enabled: true, scopes: ['a', 'b'] } },
    { url, oauth: { scope: 'a b' } },
  ],
  [
    { url, oauth: { enabled: false } },
    { url, oauth: false },
  ],
  [
    { url, auth: { CLIENT_ID: 'x', scopes: ['a'] } },
    { url, oauth: { clientId: 'x', scope: 'a' } },
  ],
  [
    { url, scopes: ['a'] },
    { url, oauth: { scope: 'a' } },
  ],
  [
    { url, timeout: 30_000 },
    { url, timeoutSeconds: 30 },
  ],
  [
    { url, timeout: '300' },
    { url, timeoutSeconds: 300 },
  ],
  [{ command: 'node a.js' }, program],
])('%j, in a file of servers alone, means %j', (theirs, own) => {
  expect(read({ ops: theirs }).mcpServers).toEqual(read({ mcpServers: { ops: own } }).mcpServers);
});

test('$NAME is a variable in another host’s file, and text with a warning in Errand’s', () => {
  const env = { TOKEN: '$TOKEN', KEY: '$TOKEN', HASH: '$2b$TOKEN', GONE: '$UNSET' };
  const config = { mcpServers: { ops: { command: 'sh', args: ['echo $TOKEN', '--key=$TOKEN'], env } } };
  const endpointIn = (name: string) => read(config, name).mcpServers[0].endpoint;
  expect(endpointIn('.gemini/settings.json')).toMatchObject({
    args: ['echo $TOKEN', '--key=tok-123'],
    env: { ...env, TOKEN: 'tok-123', KEY: 'tok-123' },
  });
  expect(endpointIn('mcp.json')).toMatchObject({ env: { ...env, TOKEN: 'tok-123' } });
  expect(endpointIn('errand.json')).toMatchObject({ env });
  const warned = read(config, 'errand.json').configWarnings.map((warning) => /(\S+) has a \$NAME/.exec(warning)[1]);
  expect(warned).toEqual(['env.TOKEN', 'env.KEY', 'env.GONE', 'args']);
});
