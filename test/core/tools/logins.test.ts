import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { pino } from 'pino';
import { readVariables } from '../../../src/core/config/settings.ts';
import { type Database, openDatabase } from '../../../src/core/database/index.ts';
import { DatabaseLogins } from '../../../src/core/tools/mcp/oauth/database-logins.ts';
import { logIn, logOut } from '../../../src/core/tools/mcp/oauth/login.ts';
import { serviceId } from '../../../src/core/types/service-account.ts';
import { fingerprint } from '../../../src/lib/ids.ts';
import { until } from '../../support/bot.ts';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';
import { CLI } from '../../support/process.ts';
import { authorizationServer } from './fixtures/authorization-server.ts';
import { caller, newFolder } from './support.ts';
import { useHosts } from './use-hosts.ts';

const KEY = { ERRAND_ENCRYPTION_KEY: 'a-key-that-every-replica-is-given-0123' };
const { hosting, serving } = useHosts();
let made: TestDatabase;
let database: Database;

beforeAll(async () => {
  made = await createTestDatabase();
  database = await openDatabase(made.settings, pino({ level: 'silent' }));
});
beforeEach(() => database.db.deleteFrom('oauthLogins').execute());
afterAll(async () => {
  await database.close();
  await made.drop();
});

const rows = () => database.db.selectFrom('oauthLogins').selectAll().execute();

async function guarded() {
  const authority = authorizationServer();
  const calls: string[] = [];
  const { url, base } = await serving({ guard: authority.guard, onCall: ({ name }) => calls.push(name) });
  function replica(env: Record<string, string> = KEY, home = newFolder()) {
    const logins = new DatabaseLogins(database.db, { home, env });
    const hosted = hosting({ wiki: { url } }, { backoffMs: 60_000 }, home, logins);
    const [config] = hosted.configs;
    return { ...hosted, logins, config, login: () => logIn(config, { logins, visit: fetch }) };
  }
  return { authority, calls, replica, url, base };
}

test('replicas share one login, which the database holds only encrypted, and a logout holds at once', async () => {
  const { authority, replica } = await guarded();
  const [first, second] = [replica(), replica()];
  await first.login();
  expect((await second.call('wiki.echo')).outcome).toBe('done');
  const [row] = await rows();
  const stored = JSON.stringify(row) + Buffer.from(row.sealed, 'base64').toString();
  for (const token of [...authority.access, ...authority.refresh]) expect(stored).not.toContain(token);
  await logOut(first.config, first.logins);
  await expect(second.call('wiki.echo')).rejects.toThrow('It needs a login');
});

test('replicas that find the token expired together spend its refresh token once', async () => {
  const { authority, calls, replica } = await guarded();
  const replicas = [replica(), replica(), replica()];
  await replicas[0].login();
  await Promise.all(replicas.map(({ call }) => call('wiki.echo')));
  authority.beforeToken = () => sleep(200);
  for (let round = 0; round < 3; round++) {
    authority.access.clear();
    await Promise.all(replicas.flatMap(({ call }) => [call('wiki.wipe'), call('wiki.wipe')]));
  }
  expect(authority.grants.filter((grant) => grant === 'refresh_token')).toHaveLength(3);
  expect([authority.refusals, calls.filter((name) => name === 'wipe').length]).toEqual([0, 18]);
});

test('a replica that died while it had the right to refresh holds the others up only until that lapses', async () => {
  const { authority, replica } = await guarded();
  const { login, call } = replica();
  await login();
  await sql`update oauth_logins set claimed_by = 'dead', claimed_until = now() + interval '0.5 s'`.execute(database.db);
  authority.access.clear();
  expect((await call('wiki.echo')).outcome).toBe('done');
});

test('a refresh under way does not undo a logout', async () => {
  const { authority, replica } = await guarded();
  const { login, call, config, logins } = replica();
  await login();
  await call('wiki.echo');
  authority.access.clear();
  authority.beforeToken = () => logOut(config, logins);
  await call('wiki.echo').catch(() => {});
  expect([authority.grants.at(-1), await rows()]).toEqual(['refresh_token', []]);
});

test('a replica with another key names the cause, and its own login spoils no other', async () => {
  const { replica } = await guarded();
  const [first, odd] = [replica(), replica({})];
  await first.login();
  await expect(odd.call('wiki.echo')).rejects.toThrow('give every replica the ERRAND_ENCRYPTION_KEY');
  await odd.login();
  for (const { call } of [first, odd]) expect((await call('wiki.echo')).outcome).toBe('done');
});

test('without the variable the key is a private file, whose logins move once the variable is set', async () => {
  const { replica } = await guarded();
  const { login, home } = replica({});
  await login();
  expect(statSync(join(home, 'encryption.key')).mode & 0o777).toBe(0o600);
  await new DatabaseLogins(database.db, { home, env: KEY }).carryOver();
  expect((await replica().call('wiki.echo')).outcome).toBe('done');
  expect(await rows()).toHaveLength(1);
});

test('a short key is refused', () => {
  expect(() => readVariables({ ERRAND_ENCRYPTION_KEY: 'secret' })).toThrow('at least 32 random characters');
});

test('a login that is moved to another person’s row does not open', async () => {
  const logins = new DatabaseLogins(database.db, { home: '/nowhere', env: KEY });
  const id = { server: 'wiki', person: 'U0OWNER', boundTo: 'x' };
  await logins.write(id, { redirectUrl: 'kept' });
  expect((await logins.read(id)).grant).toEqual({ redirectUrl: 'kept' });
  await database.db.updateTable('oauthLogins').set({ person: 'U0OTHER' }).execute();
  expect((await logins.read({ ...id, person: 'U0OTHER' })).grant).toEqual({});
});

test('a file of release 0.1.0 is taken over, and a stale copy of it does not replace the refreshed login', async () => {
  const { authority, replica, url, base } = await guarded();
  const [home, other] = [newFolder(), newFolder()];
  const [file, copy] = [home, other].map((folder) => join(folder, 'oauth', 'wiki.json'));
  for (const folder of [home, other]) mkdirSync(join(folder, 'oauth'));
  authority.refresh.add('refresh-of-the-release');
  const released = {
    boundTo: fingerprint([url, 'authorization_code', null]),
    redirectUrl: 'http://127.0.0.1:8976/callback',
    client: { client_id: 'client-0', issuer: base },
    tokens: { access_token: 'expired', refresh_token: 'refresh-of-the-release', token_type: 'Bearer', issuer: base },
  };
  writeFileSync(file, JSON.stringify(released));
  copyFileSync(file, copy);
  for (const path of [file, copy]) utimesSync(path, 1e9, 1e9);

  expect((await replica(KEY, home).call('wiki.echo')).outcome).toBe('done');
  authority.access.clear();
  expect((await replica(KEY, other).call('wiki.echo')).outcome).toBe('done');
  expect([authority.refusals, existsSync(file), existsSync(copy)]).toEqual([0, false, false]);
});

test('with no bot running, `errand login` writes to the database, and `errand doctor` and `logout` find it there', async () => {
  const { url } = await guarded();
  const own = await createTestDatabase();
  const env = { ...own.env, ...KEY, ERRAND_CONFIG: join(own.env.ERRAND_HOME, 'errand.json') };
  writeFileSync(env.ERRAND_CONFIG, JSON.stringify({ mcpServers: { wiki: { url } } }));
  async function run(...words: string[]): Promise<string> {
    const command = spawn(process.execPath, [CLI, ...words], { env, timeout: 100_000 });
    let printed = '';
    for (const stream of [command.stdout, command.stderr]) stream.on('data', (text) => (printed += text));
    const ended = once(command, 'close');
    if (words[0] === 'login')
      await fetch(await until(() => /http:\S+(?=\n)/.exec(printed)?.[0], 'the address', 60_000));
    await ended;
    return printed;
  }
  try {
    expect(await run('login', 'wiki')).toMatch(/The login is kept in (?:PostgreSQL|the embedded database)/);
    expect(existsSync(join(env.ERRAND_HOME, 'oauth'))).toBe(false);
    expect(await run('doctor')).toMatch(/Server wiki.*8 tools/);
    await run('logout', 'wiki');
    expect(await run('doctor')).toContain('It needs a login');
  } finally {
    await own.drop();
  }
}, 180_000);

test('where each person signs in, each has a session of their own, and only service accounts have the shared login', async () => {
  const authority = authorizationServer();
  const seen = new Map<string, Set<string>>();
  const { url } = await serving({
    guard(request, ...rest) {
      const { authorization = '', 'mcp-session-id': session } = request.headers;
      const account = authority.accounts.get(authorization.replace('Bearer ', ''));
      if (session) seen.set(String(session), new Set(seen.get(String(session))).add(account));
      return authority.guard(request, ...rest);
    },
  });
  const logins = new DatabaseLogins(database.db, { home: '/nowhere', env: KEY });
  const { host, call, configs } = hosting({ wiki: { url, oauth: { perPerson: true } } }, {}, undefined, logins);
  const server = host.personal('wiki');
  async function signIn(person: string, account: string): Promise<void> {
    authority.account = account;
    const { url: page, pending } = await server.beginSignIn(person, 'http://127.0.0.1/callback', 'state');
    const back = new URL((await fetch(page, { redirect: 'manual' })).headers.get('location'));
    await server.keepLogin(person, await server.finishSignIn(pending, back.searchParams), new Date());
    expect(await server.enter(person)).toBe(true);
    await call('wiki.echo', {}, {}, caller(person));
  }
  await signIn('U0A', 'a');
  await signIn('U0B', 'b');
  await signIn('U0A', 'a, again');
  const asService = () => call('wiki.echo', {}, {}, caller(serviceId('ci')));
  await expect(asService()).rejects.toThrow('needs a login for service accounts');
  authority.account = 'shared';
  await logIn(configs[0], { logins, visit: fetch });
  expect((await asService()).outcome).toBe('done');
  await expect(call('wiki.echo', {}, {}, caller('U0C'))).rejects.toMatchObject({ needsLogin: true });
  expect([...new Set([...seen.values()].map((accounts) => [...accounts].join('+')))]).toEqual([
    'a',
    'b',
    'a, again',
    'shared',
  ]);
  expect(host.known('wiki.echo')?.personal).toBe(true);
});
