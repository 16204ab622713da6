import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { secretsOfServers } from '../../../src/core/config/mcp-servers.ts';
import { matchAlias } from '../../../src/features/tools/language/aliases.ts';
import { checkConfig } from '../../../src/wiring/config.ts';

const read = (config: object) => checkConfig(config, '/srv/errand.yaml');
const url = 'http://127.0.0.1/mcp';

describe('server entries', () => {
  test.each<[object, RegExp]>([
    [{ url, approvers: ['U012'] }, /"approvers".*top-level setting tools, as in tools: \{"ops\.\*"/],
    [{ url, lock: 'deploy' }, /top-level setting tools/],
    [{ url, allowedAgents: ['a'] }, /Write allowed_agents/],
    [{ url, allowedTools: ['wipe'] }, /"allowedTools", which Errand does not enforce.*includeTools/],
    [{ url, excludeTool: ['wipe'] }, /Write excludeTools/],
    [{ url, includeTools: ['*', '!wipe'] }, /must not begin with "!".*excludeTools/],
    [{ url, excludeTools: 'wipe' }, /excludeTools must be a list/],
    [{ url, risks: { wipe: 'destructive' } }, /"risks", which would be ignored. Write risk/],
    [{ url, disabeld: true }, /Write disabled/],
    [{ url, alowed_agents: ['a'] }, /Write allowed_agents/],
    [{ url, command: 'node' }, /either a command or a url/],
    [{ command: 'node', oauth: true }, /"oauth", which needs a url/],
    [{ url, oauth: { grant: 'client_credentials' } }, /oauth needs a clientId/],
    [{ url, oauth: { client: 'x' } }, /no setting "client".*clientId/],
    [{ url, oauth: {}, headers: { Authorization: 'x' } }, /either "oauth" or an Authorization header/],
  ])('%j is refused', (ops, problem) => {
    expect(() => read({ mcpServers: { ops } })).toThrow(problem);
  });

  test('another host’s ways to ask less are ignored', () => {
    const { mcpServers } = read({ mcpServers: { ops: { url, autoApprove: ['wipe'], alwaysAllow: ['wipe'] } } });
    expect(mcpServers[0]).toMatchObject({ waive: [], ignoredKeys: ['autoApprove', 'alwaysAllow'] });
  });

  test('keys are hidden, and ordinary settings are not', () => {
    const env = {
      NODE_ENV: 'production',
      GIT_AUTHOR_NAME: 'Release bot',
      DB_PASS: 'open sesame',
      X: 'a1b2c3d4e5f6a7b8c9',
    };
    const { mcpServers } = read({ mcpServers: { ops: { command: 'node', env } } });
    expect(secretsOfServers(mcpServers)).toEqual([env.X, env.DB_PASS]);
  });
});

describe('aliases', () => {
  const patterns = [
    'deploy {service} to {env}',
    'deploy status',
    'say {text...}',
    'logs {app}/{pod} --since={time}',
    '部署{service}到{env}',
  ];
  const { aliases } = read({ aliases: Object.fromEntries(patterns.map((pattern) => [pattern, 'ops.any'])) });
  const valuesOf = (text: string) => matchAlias(aliases, text)?.values ?? null;

  test.each<[string, object | null]>([
    ['Deploy  API to\u00a0staging', { service: 'API', env: 'staging' }],
    ['/errand deploy api to staging', { service: 'api', env: 'staging' }],
    ['`deploy api to staging`', { service: 'api', env: 'staging' }],
    ['deploy “web app” to ‘it’s new’', { service: 'web app', env: "it's new" }],
    ['deploy <http://api.example.com|api.example.com> to eu–west', { service: 'api.example.com', env: 'eu-west' }],
    ['deploy "to" to staging', { service: 'to', env: 'staging' }],
    ['deploy api', { service: 'api' }],
    ['deploy api to', { service: 'api' }],
    ['deploy to staging', { env: 'staging' }],
    ['deploy', {}],
    ['deploy status', {}],
    ['say “a” and “b” —force\nok', { text: '"a" and "b" --force\nok' }],
    ['say 他说“好”——走吧', { text: '他说“好”——走吧' }],
    ['logs web/web-1 —since=5m', { app: 'web', pod: 'web-1', time: '5m' }],
    ['部署api到生产', { service: 'api', env: '生产' }],
    ['部署 api 到 staging', { service: 'api', env: 'staging' }],
    ['部署新网站明天', null],
    ['deployment review', null],
    ['deploy the new site to production', null],
    ['deploy api to production tomorrow 9am', null],
    ['remind me to deploy api to production', null],
  ])('%j gives %j', (text, values) => {
    expect(valuesOf(text)).toEqual(values);
  });

  test('words win over a placeholder', () => {
    expect(matchAlias(aliases, 'deploy status')?.alias.pattern).toBe('deploy status');
  });

  test('whatever stands in quotes is one value', async () => {
    const words = fc.stringMatching(/^[\w {}$;|&*-]{1,30}$/);
    const holds = (service: string) => expect(valuesOf(`deploy “${service}” to x`)).toEqual({ service, env: 'x' });
    await fc.assert(fc.property(words, holds), { seed: 1 });
  });

  test.each<[unknown, RegExp]>([
    [{ '{anything}': 'a.b' }, /must begin with a word/],
    [{ 'go {a} {a}': 'a.b' }, /has \{a\} twice/],
    [{ 'go {a...} now': 'a.b' }, /must end with \{a\.\.\.\}/],
    [{ 'go {a': 'a.b' }, /no placeholder/],
    [{ 'go {a}': 'deploy' }, /must name a tool/],
    [{ 'go {a}': 'a.b', 'Go {b}': 'a.c' }, /two patterns like/],
    [[{ pattern: 'go {a}', tool: 'a.b', args: { x: '{b}' } }], /uses \{b\} in its args/],
    [[{ pattern: 'go {a}', tool: 'a.b', args: { x: {} } }], /needs quotes/],
    ['go', /must be a list/],
  ])('%j is refused', (given, problem) => {
    expect(() => read({ aliases: given })).toThrow(problem);
  });
});
