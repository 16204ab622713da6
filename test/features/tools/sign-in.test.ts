import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { pino } from 'pino';
import { loadExport } from '../../../src/adapters/backup/load-export.ts';
import { exportOf } from '../../../src/adapters/backup/write-export.ts';
import { erasePerson } from '../../../src/core/data/erase.ts';
import { openDatabase } from '../../../src/core/database/index.ts';
import { hideSecrets } from '../../../src/lib/text/secrets.ts';
import { errand } from '../../core/data/support.ts';
import { authorizationServer } from '../../core/tools/fixtures/authorization-server.ts';
import { startStateless } from '../../core/tools/fixtures/stateless.ts';
import { type Bot, buttonLabels, everything, type Shown, startBot, type Teammate, until } from '../../support/bot.ts';
import { openChromium, withoutChromium } from '../../support/chromium.ts';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';
import { CLI } from '../../support/process.ts';
import { setStage } from '../assistant/stage.ts';

const authority = authorizationServer();
/** Each as `account: tool`. */
const calls: string[] = [];
let remote: Awaited<ReturnType<typeof startStateless>>;
let database: TestDatabase;
let config: object;
let bot: Bot;
let me: Teammate;

beforeAll(async () => {
  remote = await startStateless({
    guard(request, response, base) {
      const account = authority.accounts.get(request.headers.authorization?.replace('Bearer ', '') ?? '');
      remote.more.splice(0, 1, ...(account === 'payroll' ? ['salaries'] : []));
      if (account !== 'reader' || request.headers['mcp-name'] !== 'close')
        return authority.guard(request, response, base);
      const challenge = 'Bearer error="insufficient_scope", scope="desk:write"';
      return Boolean(response.writeHead(403, { 'www-authenticate': challenge }).end());
    },
    onCall({ name, token = '' }) {
      calls.push(`${authority.accounts.get(token)}: ${name}`);
      return `${name} ran as ${authority.accounts.get(token)}`;
    },
  });
  config = {
    mcpServers: { desk: { url: remote.url, oauth: { perPerson: true } } },
    aliases: { 'who am I at the desk': 'desk.echo' },
    runbooks: { tidy: { say: 'tidy the desk', steps: [{ name: 'Close', tool: 'desk.close' }] } },
  };
  database = await createTestDatabase();
  bot = await startBot({ config, env: database.env });
});
beforeEach(() => {
  me = bot.newPerson();
  calls.length = 0;
});
afterAll(async () => {
  await bot.close();
  await database.drop();
  await remote.close();
});

const withButton = (person: Teammate, label: string): Shown =>
  person.sees().findLast((message) => buttonLabels(message).includes(label));

async function linkOf(person: Teammate, label = 'Sign in'): Promise<string> {
  await person.clicks(withButton(person, label), label);
  const links = JSON.stringify(person.sees({ channel: person.dm })).match(/http:[^"<>|]+\/start\/[\da-f]+/g);
  return links.at(-1);
}

/** As far as the address that the authorization server sends the browser back to. */
async function logInAt(link: string, account: string) {
  const begun = await fetch(link, { method: 'POST', redirect: 'manual' });
  authority.account = account;
  const granted = await fetch(begun.headers.get('location'), { redirect: 'manual' });
  const scope = new URL(begun.headers.get('location')).searchParams.get('scope');
  return { scope, callback: granted.headers.get('location'), cookie: begun.headers.get('set-cookie').split(';')[0] };
}

async function signIn(person: Teammate, account: string, label?: string): Promise<string> {
  const { callback, cookie } = await logInAt(await linkOf(person, label), account);
  return everything(await person.answersTo(() => fetch(callback, { headers: { cookie } })));
}

test('the first person is asked before any tool is known, and their task goes on as them, across a restart', async () => {
  expect((await me.runs('/errand tools')).shows).toContain('each person signs in, and nobody has yet');
  expect((await me.says('who am I at the desk')).shows).toContain('desk needs you to sign in as yourself');
  const { callback, cookie } = await logInAt(await linkOf(me), 'first');
  await bot.restart();
  const back = callback.replace(new URL(callback).origin, bot.url);
  expect(everything(await me.answersTo(() => fetch(back, { headers: { cookie } })))).toContain('echo ran as first');
  await bot.restart();
  expect((await me.runs('/errand tools')).shows).toMatch(/desk.*ready.*echo/s);
  expect((await me.says('who am I at the desk')).shows).toContain('echo ran as first');
});

test('each acts as themselves, and a write is approved after the sign-in and sent once', async () => {
  const other = bot.newPerson({ locale: 'zh-CN' });
  await me.runs('/errand tool desk.close {}');
  expect((await other.runs('/errand tool desk.echo {}')).shows).toContain('desk 需要你用自己的账号登录');
  await signIn(me, 'mine');
  expect(calls).toEqual([]);
  await me.clicks(withButton(me, 'Approve'), 'Approve');
  await signIn(other, 'theirs', '登录');
  expect(calls).toEqual(['mine: close', 'theirs: echo']);
});

test('one sign-in lets all of the person’s waiting tasks go on', async () => {
  await me.says('who am I at the desk');
  await me.runs('/errand tool desk.echo {}');
  await signIn(me, 'mine');
  expect(calls).toEqual(['mine: echo', 'mine: echo']);
  expect(me.sees({ channel: me.dm }).flatMap(buttonLabels)).not.toContain('Sign in');
});

test('in a channel nobody else can press the button or see the link', async () => {
  const other = bot.newPerson();
  bot.slack.addChannel({ id: 'C0DESK', name: 'desk', members: [me.id, other.id], botIsMember: true });
  await me.says('@errand tidy the desk', { channel: 'C0DESK' });
  expect((await other.clicks(withButton(other, 'Sign in'), 'Sign in')).shows).toMatch(/only the person/i);
  const code = (await linkOf(me)).split('/').at(-1);
  expect(JSON.stringify(other.sees())).not.toContain('/oauth/');
  expect(hideSecrets(`${bot.url}/oauth/desk/start/${code}`)).not.toContain(code);
  for (const table of ['tasks', 'asks', 'traces', 'audit', 'signIns'] as const) {
    expect(JSON.stringify(await bot.db.selectFrom(table).selectAll().execute())).not.toContain(code);
  }
});

test('a link names its owner, works once, and ends only in the browser that began it', async () => {
  await me.says('who am I at the desk');
  const [replaced, link] = [await linkOf(me), await linkOf(me)];
  expect((await fetch(replaced)).status).toBe(404);
  expect(await (await fetch(link)).text()).toContain(me.id);
  expect((await fetch(link, { method: 'POST', headers: { origin: 'http://127.0.0.2' } })).status).toBe(404);
  const { callback, cookie } = await logInAt(link, 'mine');
  expect((await fetch(link, { method: 'POST' })).status).toBe(404);
  expect((await fetch(callback)).status).toBe(404);
  expect((await fetch(callback.replace('state=', 'state=0'), { headers: { cookie } })).status).toBe(404);
  expect(calls).toEqual([]);
  expect((await fetch(callback, { headers: { cookie } })).status).toBe(200);
  expect((await fetch(callback, { headers: { cookie } })).status).toBe(404);
  await bot.idle();
  expect(calls).toEqual(['mine: echo']);
});

test('after an expired link or a refusal at the login page, the button still works', async () => {
  await me.says('who am I at the desk');
  const link = await linkOf(me);
  await bot.travelTo(new Date(bot.clock.now().getTime() + 11 * 60_000).toISOString());
  expect((await fetch(link, { method: 'POST' })).status).toBe(404);
  authority.denies = true;
  const { callback, cookie } = await logInAt(await linkOf(me), 'mine');
  authority.denies = false;
  expect(await (await fetch(callback, { headers: { cookie } })).text()).toContain('The sign-in failed: access_denied');
  expect(await signIn(me, 'mine')).toContain('echo ran as mine');
});

test('a link’s owner is told when it has been used', async () => {
  await me.runs('/errand tool desk.echo {}');
  await signIn(me, 'someone else');
  expect(JSON.stringify(me.sees({ channel: me.dm }))).toContain('If that was not you: /errand tools desk signout');
});

test('an export holds no link, and an import leaves none pending', async () => {
  await me.says('who am I at the desk');
  const link = await linkOf(me);
  const exported = await buffer(
    exportOf({ db: bot.db, embedded: database.settings.kind === 'embedded' }, { sandbox: true }),
  );
  expect(exported.toString()).not.toContain(link.split('/').at(-1));
  expect((await fetch(link)).status).toBe(200);
  const made = await createTestDatabase();
  const copy = await openDatabase(made.settings, pino({ level: 'silent' }));
  try {
    await loadExport(copy.db, Readable.from([exported]), { replace: true, onProgress() {} });
    expect(await copy.db.selectFrom('signIns').selectAll().execute()).toEqual([]);
  } finally {
    await copy.close();
    await made.drop();
  }
});

test('a tool that is listed to one person is not shown to another, nor called for them', async () => {
  const [other, stranger] = [bot.newPerson(), bot.newPerson()];
  await me.runs('/errand tools desk');
  await signIn(me, 'mine');
  await other.runs('/errand tools desk');
  expect(await signIn(other, 'payroll')).toContain('desk.salaries');
  for (const command of ['/errand tools desk', '/errand tools']) {
    expect((await me.runs(command)).shows).toMatch(/^(?!.*salaries).*echo/s);
  }
  expect((await me.runs('/errand tool desk.salaries {}')).shows).toContain('no tool named desk.salaries');
  await bot.restart();
  expect((await other.runs('/errand tools')).shows).toContain('salaries');
  expect((await me.runs('/errand tools')).shows).toMatch(/^(?!.*salaries).*echo/s);
  expect((await stranger.runs('/errand tools')).shows).toMatch(/^(?!.*salaries).*To sign in and see your tools/s);
});

test('a login under another key is named as the cause, to its owner and by the doctor', async () => {
  await me.says('who am I at the desk');
  await signIn(me, 'mine');
  await bot.db.updateTable('oauthLogins').set({ keyId: 'lost' }).where('person', '=', me.id).execute();
  expect((await me.says('who am I at the desk')).shows).toContain('my encryption key has changed');
  const { ERRAND_HOME: home } = database.env;
  const env = { ERRAND_HOME: home, ERRAND_CONFIG: join(home, 'theirs.json') };
  writeFileSync(env.ERRAND_CONFIG, JSON.stringify({ theme: 'dark', mcpServers: Object(config).mcpServers }));
  expect((await errand(['doctor'], env)).output).toMatch(/and not theme.*1 login stored under another key/s);
  expect(await signIn(me, 'mine')).toContain('echo ran as mine');
  expect((await errand(['doctor'], env)).output).not.toContain('another key');
});

test('Cancel ends the task with nothing sent', async () => {
  await me.clicks(await me.says('who am I at the desk'), 'Cancel');
  expect([calls, me.sees({ channel: me.dm }).flatMap(buttonLabels)]).toEqual([[], []]);
});

test('a login that is revoked while a write waits for approval asks again, and the write is sent once', async () => {
  await me.runs('/errand tool desk.close {}');
  await signIn(me, 'old');
  authority.access.clear();
  authority.refresh.clear();
  await me.clicks(withButton(me, 'Approve'), 'Approve');
  expect(calls).toEqual([]);
  expect(await signIn(me, 'new')).toContain('close ran as new');
  expect(calls).toEqual(['new: close']);
});

test('a tool that needs a wider scope asks for a sign-in with that scope', async () => {
  await me.runs('/errand tool desk.close {}');
  await signIn(me, 'reader');
  await me.clicks(withButton(me, 'Approve'), 'Approve');
  const { scope, callback, cookie } = await logInAt(await linkOf(me), 'writer');
  await me.answersTo(() => fetch(callback, { headers: { cookie } }));
  expect([scope, calls]).toEqual(['desk:write', ['writer: close']]);
});

test('the agent waits for the sign-in, and is not asked again for its call', async () => {
  const stage = await setStage({ config });
  try {
    const [first, second] = [stage.bot.newPerson(), stage.bot.newPerson()];
    await first.runs('/errand tools desk');
    await signIn(first, 'first');
    const clerk = stage.bot.newPerson();
    await clerk.runs('/errand tools desk');
    expect(await signIn(clerk, 'payroll')).toContain('desk.salaries');
    stage.model.will({ calls: [{ tool: 'desk.echo' }] }, { expect: 'echo ran as second', text: 'You are second.' });
    await second.says('Could you find out which account I have there?');
    expect(await signIn(second, 'second')).toContain('You are second.');
    expect(calls).toEqual(['second: echo']);
    expect(JSON.stringify(stage.model.requests)).toMatch(/^(?!.*salaries).*desk__echo/s);
    stage.model.verify();
  } finally {
    await stage.close();
  }
});

test('an expired token is refreshed unasked, and an authorization server in trouble costs no login', async () => {
  await me.says('who am I at the desk');
  await signIn(me, 'mine');
  authority.access.clear();
  authority.beforeToken = async () => 503;
  expect((await me.says('who am I at the desk')).shows).toContain('could not be renewed');
  authority.beforeToken = async () => undefined;
  expect((await me.says('who am I at the desk')).shows).toContain('echo ran as mine');
});

test('signing out, and erasure, remove that person’s login alone', async () => {
  const [erased, staying] = [bot.newPerson(), bot.newPerson()];
  for (const person of [me, erased, staying]) {
    await person.runs('/errand tools desk signin');
    expect(await signIn(person, person.id)).toContain('You are signed in to desk.');
  }
  expect((await me.runs('/errand tools desk signout')).shows).toContain('I have deleted your login');
  const report = await erasePerson(bot.db, [], { person: erased.id, dryRun: false }, bot.clock.now());
  expect(report.deleted.oauth_logins).toBe(1);
  for (const person of [me, erased, staying]) await person.says('who am I at the desk');
  expect(calls).toEqual([`${staying.id}: echo`]);
});

test('`errand login` beside the bot stores the shared login in its database, and no person gets it', async () => {
  const { ERRAND_HOME: home } = database.env;
  const env = { ERRAND_HOME: home, ERRAND_CONFIG: join(home, 'errand.json') };
  writeFileSync(env.ERRAND_CONFIG, JSON.stringify(config));
  const shared = () => bot.db.selectFrom('oauthLogins').select('server').where('person', '=', '').execute();
  const command = spawn(process.execPath, [CLI, 'login', 'desk'], { env, timeout: 50_000 });
  let printed = '';
  for (const stream of [command.stdout, command.stderr]) stream.on('data', (text) => (printed += text));
  const ended = once(command, 'close');
  await fetch(await until(() => /http:\S+(?=\n)/.exec(printed)?.[0], 'the address', 40_000));
  expect(await ended).toEqual([0, null]);
  expect([await shared(), existsSync(join(home, 'oauth'))]).toEqual([[{ server: 'desk' }], false]);
  expect((await me.says('who am I at the desk')).shows).toContain('needs you to sign in');
  await once(spawn(process.execPath, [CLI, 'logout', 'desk'], { env, stdio: 'ignore' }), 'close');
  expect(await shared()).toEqual([]);
});

(withoutChromium ? test.skip : test)('a real browser gets from the link to the end', async () => {
  await me.says('who am I at the desk');
  const browser = await openChromium();
  try {
    const page = await browser.newPage();
    authority.account = 'browser';
    await page.goto(await linkOf(me));
    await page.getByRole('button').click();
    await page.getByText('You are signed in to desk.').waitFor();
  } finally {
    await browser.close();
  }
  await bot.idle();
  expect(calls).toEqual(['browser: echo']);
});
