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
  [{ servers: { wiki: { url, excludeTools: ['wipe'] } } }, 'which Errand does not enforce'],
  [{ servers: { ops: { command: 'node', envFile: 'gone.env' } } }, 'mcpServers.ops.envFile cannot be read'],
  [{ servers: 'wiki' }, 'servers must map names to servers'],
])('%j stops the start', (config, cause) => {
  expect(() => read(config)).toThrow(cause);
});
