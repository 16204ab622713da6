import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { NotSent } from '../../../src/core/tools/mcp/failures.ts';
import { logIn, logOut } from '../../../src/core/tools/mcp/oauth/login.ts';
import { until } from '../../support/bot.ts';
import { CLI } from '../../support/process.ts';
import { authorizationServer, ROBOT } from './fixtures/authorization-server.ts';
import { useHosts } from './use-hosts.ts';

const { hosting, serving } = useHosts();

async function guarded(entry: object = {}, path = '/mcp') {
  const authority = authorizationServer();
  const calls: string[] = [];
  const remote = await serving({ guard: authority.guard, onCall: ({ name }) => calls.push(name) });
  const entries = { wiki: { url: remote.base + path, ...entry } };
  const hosted = hosting(entries, { backoffMs: 60_000 });
  const [config] = hosted.configs;
  if (!config) throw new Error('No entry');
  const login = (visit: (url: URL) => unknown = fetch) => logIn(config, { logins: hosted.logins, visit });
  return { ...hosted, authority, calls, remote, entries, config, login, file: join(hosted.home, 'oauth/wiki.json') };
}

test('a server that wants a login says so, and works once `errand login` has run beside the bot', async () => {
  const { call, home, entries, authority, file } = await guarded({ headers: { 'X-Team': 'ops' } });
  await expect(call('wiki.echo')).rejects.toThrow('Run `errand login wiki`');
  expect(authority.registrations).toBe(0);

  const config = join(home, 'errand.json');
  writeFileSync(config, JSON.stringify({ mcpServers: entries }));
  const env = { ERRAND_HOME: home, ERRAND_CONFIG: config };
  const command = spawn(process.execPath, [CLI, 'login', 'wiki'], { env, timeout: 50_000 });
  let printed = '';
  for (const stream of [command.stdout, command.stderr]) stream.on('data', (text) => (printed += text));
  const ended = once(command, 'close');
  await fetch(await until(() => /http:\S+(?=\n)/.exec(printed)?.[0], 'the address'));
  expect(await ended).toEqual([0, null]);
  expect(printed).toContain('Logged in to wiki, which lists 8 tools.');

  expect((await call('wiki.echo')).text).toBe('echo got {}');
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(authority.headersSeen).not.toContain('x-team');
});

test.each(['/mcp', '/sse'])('%s: an expired token is refreshed once, however many calls find it so', async (path) => {
  const { call, login, authority, calls } = await guarded({}, path);
  await login();
  await call('wiki.echo');
  authority.access.clear();
  await Promise.all([call('wiki.wipe'), call('wiki.wipe'), call('wiki.wipe')]);
  expect(authority.grants).toEqual(['authorization_code', 'refresh_token']);
  expect(calls).toEqual(['echo', 'wipe', 'wipe', 'wipe']);
});

test('tokens survive a restart, never show, and go to no other address', async () => {
  const { login, authority, entries, home, remote } = await guarded();
  await login();
  const [token] = authority.access;
  expect((await hosting(entries, {}, home).call('wiki.echo', { token })).text).toContain('[hidden]');
  const moved = hosting({ wiki: { url: `${remote.url}?other` } }, {}, home);
  await expect(moved.call('wiki.echo')).rejects.toThrow('It needs a login');
});

test('with a revoked login, a write is known not to have been sent', async () => {
  const { call, login, authority } = await guarded();
  await login();
  await call('wiki.echo');
  authority.access.clear();
  authority.refresh.clear();
  const failure = await call('wiki.wipe').catch((error: unknown) => error);
  expect(failure).toBeInstanceOf(NotSent);
  expect(String(failure)).toMatch(/could not be renewed: invalid_grant.*errand login wiki/);
});

test('a callback with the wrong state is turned away, and a refused login keeps the old tokens', async () => {
  const { call, login, authority, config, logins, file } = await guarded();
  await login(async (url) => {
    expect((await fetch(`${url.searchParams.get('redirect_uri')}?code=stale&state=old`)).status).toBe(400);
    await fetch(url);
  });
  authority.denies = true;
  await expect(login()).rejects.toThrow('The login to wiki failed: access_denied');
  expect((await call('wiki.echo')).outcome).toBe('done');
  await logOut(config, logins);
  expect(existsSync(file)).toBe(false);
});

test('client credentials need no person, and a wrong secret is named as the cause', async () => {
  const { call, authority } = await guarded({ oauth: { grant: 'client_credentials', ...ROBOT } });
  await call('wiki.echo');
  authority.access.clear();
  await call('wiki.echo');
  expect(authority.grants).toEqual(['client_credentials', 'client_credentials']);
  const wrong = await guarded({ oauth: { grant: 'client_credentials', ...ROBOT, clientSecret: 'mistyped' } });
  await expect(wrong.call('wiki.echo')).rejects.toThrow('no token for its client credentials: invalid_grant');
});

test('a secret goes only to its configured issuer', async () => {
  const elsewhere = await serving();
  const { call, authority } = await guarded({
    oauth: { grant: 'client_credentials', ...ROBOT, issuer: elsewhere.base },
  });
  await expect(call('wiki.echo')).rejects.toThrow('is bound to authorization server');
  expect(authority.headersSeen.size).toBe(0);
});

test('a server that is paused for want of a login is tried again by the first call after one', async () => {
  const { call, login, health } = await guarded();
  while (health('wiki').state !== 'paused') await expect(call('wiki.echo')).rejects.toThrow('It needs a login');
  await login();
  expect((await call('wiki.echo')).outcome).toBe('done');
});

test.each([503, 429])('HTTP %i from the token endpoint is named, and no login is asked for', async (status) => {
  const { call, login, authority } = await guarded();
  await login();
  await call('wiki.echo');
  authority.access.clear();
  authority.beforeToken = async () => status;
  await expect(call('wiki.echo')).rejects.toThrow(new RegExp(`answered HTTP ${status}. Try again later$`));
  authority.beforeToken = async () => undefined;
  expect((await call('wiki.echo')).outcome).toBe('done');
});
