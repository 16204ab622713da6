import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { buildManifest, scopesFor } from '../../../src/adapters/slack/manifest.ts';
import { type Sandbox, startSandbox, visibleText } from '../../../src/dev/sandbox/index.ts';
import { checkConfig } from '../../../src/wiring/config.ts';
import { until } from '../../support/bot.ts';
import { describeWith, startProxy } from '../../support/daemons.ts';
import { CLI, launch } from '../../support/process.ts';

const ADMIN = 'U0NEWCOMER';
let folder: string;
let slack: Sandbox;
let cleanUps: (() => unknown)[];

beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), 'errand-init-'));
  slack = await startSandbox();
  slack.addPerson({ id: ADMIN, name: 'newcomer', tz: 'Europe/Berlin', locale: 'en-GB' });
  cleanUps = [];
});
afterEach(async () => {
  for (const cleanUp of cleanUps) await cleanUp();
  await slack.close();
  rmSync(folder, { recursive: true });
});

const read = (name: string) => readFileSync(join(folder, name), 'utf8');
const tokenFlags = () => ['--bot-token', slack.botToken, '--app-token', slack.appToken];

function errand(args: string[], env: Record<string, string> = {}) {
  const run = launch([resolve(CLI), ...args], { ERRAND_HOME: join(folder, 'data'), PORT: '0', ...env }, folder);
  cleanUps.push(() => run.kill('SIGTERM'));
  return run;
}

/** With no `piped` lines, the input stays open. */
async function init(flags: string[], piped?: string[], env: Record<string, string> = {}) {
  const run = errand(['init', ...flags], { SLACK_API_URL: slack.apiUrl, ...env });
  if (piped) run.stdin.end(piped.join('\r\n'));
  return { code: await run.exited, output: run.output() };
}

test('piped answers give a config and private secrets, from which the bot starts and answers', async () => {
  const run = errand(['init'], { SLACK_API_URL: slack.apiUrl });
  const [link] = await run.prints(/https:\S+(?=\n)/);
  slack.install(JSON.parse(new URL(link).searchParams.get('manifest_json')));
  run.stdin.end(` "${slack.botToken}" \r\nSLACK_APP_TOKEN=${slack.appToken}\r\n${ADMIN}`);
  expect(await run.exited).toBe(0);
  const output = run.output();
  expect(output).toMatch(/Slack scopes: all \d+ granted/);
  expect(output + read('errand.yaml')).not.toMatch(/xoxb-sandbox|xapp-sandbox/);
  expect(readdirSync(folder).sort()).toEqual(['.env.errand', 'errand.yaml']);
  expect(statSync(join(folder, '.env.errand')).mode & 0o777).toBe(0o600);
  expect(parse(read('errand.yaml'))).toEqual({ admins: [ADMIN] });

  // The example in the config works once its comment marks are gone.
  writeFileSync(join(folder, 'errand.yaml'), read('errand.yaml').replace(/^# (?=shell:| )/gm, ''));
  await errand(['start']).prints(/Errand is ready/);
  await slack.command({ user: ADMIN, channel: slack.dmChannel(ADMIN), command: '/errand', text: 'tool shell.disk' });
  await until(() => slack.messages({ fromBot: true }).some((each) => /Filesystem/.test(visibleText(each))), 'df');
}, 120_000);

test.each([
  ['a wrong bot token', ['xoxb-mistyped', 'xapp-sandbox'], /Slack refused it \(invalid_auth\)/],
  ['a wrong app token', ['xoxb-sandbox', 'xapp-mistyped'], /app token: Slack refused it \(invalid_auth\)/],
  ['tokens of two apps', ['xoxb-sandbox', 'xapp-1-A0OTHER-1-sandbox'], /app A0OTHER.*app A0ERRAND/],
  ['swapped tokens', ['xapp-sandbox', 'xoxb-sandbox'], /That is an App-Level Token. Errand needs the Bot User/],
  ["a user's token", ['xoxp-mistyped'], /That is a user's token/],
  ['input that ends early', ['xoxb-sandbox'], /No App-Level Token was given.*--app-token/],
  ['an unknown admin', ['xoxb-sandbox', 'xapp-sandbox', 'U0NOBODY'], /has no member U0NOBODY/],
  ['the bot as admin', ['xoxb-sandbox', 'xapp-sandbox', 'U0ERRAND'], /is a bot/],
])('%s: the cause is named, and nothing is written', async (_name, lines, cause) => {
  const { code, output } = await init([], lines);
  expect(output).toMatch(cause);
  expect(output).not.toContain('mistyped');
  expect([code, readdirSync(folder)]).toEqual([1, []]);
});

test('a 429 at any of its calls is waited out', async () => {
  for (const method of ['auth.test', 'apps.connections.open', 'users.info'])
    slack.fail({ method, kind: 'rate_limit', retryAfter: 1 });
  const { code, output } = await init([...tokenFlags(), '--admin', ADMIN]);
  expect([code, output.match(/Trying again in 1 s/g)?.length]).toEqual([0, 3]);
});

describeWith('tinyproxy')('behind a real proxy', () => {
  test('it goes through the proxy, and both it and the doctor name a fault of the proxy', async () => {
    const proxy = await startProxy();
    cleanUps.push(proxy.stop);
    const wrongPassword = { HTTP_PROXY: proxy.origin.replace('//', '//errand:mistyped@') };
    const refused = await init(tokenFlags(), undefined, wrongPassword);
    expect(refused.output).toMatch(/HTTP_PROXY: the proxy .* HTTP 40[17].*user and password in HTTP_PROXY/);
    expect([refused.code, readdirSync(folder)]).toEqual([1, []]);
    expect((await init(tokenFlags(), undefined, { HTTP_PROXY: proxy.url })).code).toBe(0);
    expect(proxy.requests()).toContain(`POST ${slack.apiUrl}apps.connections.open`);

    const doctor = async (env: Record<string, string>) => {
      const run = errand(['doctor'], env);
      expect(await run.exited).toBe(1);
      expect(run.output()).not.toMatch(/ok +Proxy|Check the network|mistyped/);
      return run.output();
    };
    expect(await doctor(wrongPassword)).toMatch(/FAIL +Proxy: .*\n +Fix: Correct the user and password in HTTP_PROXY/);
    await proxy.stop();
    for (const SLACK_API_URL of [slack.apiUrl, slack.apiUrl.replace('http', 'https')]) {
      expect(await doctor({ http_proxy: proxy.url, SLACK_API_URL })).toMatch(
        /FAIL +Proxy: .*ECONNREFUSED.*\n +Fix: Check the host and port in http_proxy/,
      );
    }
  }, 180_000);
});

test('an app token without its scope is refused', async () => {
  slack.fail({ method: 'apps.connections.open', kind: 'error', error: 'missing_scope' });
  const { code, output } = await init(tokenFlags());
  expect(output).toMatch(/missing_scope.*connections:write/);
  expect([code, readdirSync(folder)]).toEqual([1, []]);
});

test('a bot token is refused with the scopes that it lacks', async () => {
  const granted = scopesFor(checkConfig({}, '/errand.yaml')).filter((scope) => !scope.startsWith('files:'));
  slack.install(buildManifest('Errand', null, granted));
  const { code, output } = await init(tokenFlags());
  expect(output).toMatch(/Missing: files:read, files:write\. Add them/);
  expect([code, readdirSync(folder)]).toEqual([1, []]);
});

test('saved tokens are replaced only with leave, and the config and other variables never', async () => {
  const [config, secrets] = [
    'admins: [U0OLD] # mine\n',
    '# mine\nOPENAI_API_KEY="k"\nSLACK_BOT_TOKEN=xoxb-old\nSLACK_SIGNING_SECRET=old\n',
  ];
  writeFileSync(join(folder, 'errand.yaml'), config);
  writeFileSync(join(folder, '.env.errand'), secrets);
  chmodSync(join(folder, '.env.errand'), 0o644);
  for (const refused of [await init(tokenFlags()), await init([], [slack.botToken, slack.appToken])]) {
    expect(refused).toEqual({ code: 1, output: expect.stringMatching(/chmod 600[\s\S]*Nothing was changed.*--force/) });
  }
  expect(await init([], ['n'])).toEqual({
    code: 0,
    output: expect.stringMatching(/Kept the saved tokens. Nothing was changed.\n$/),
  });
  expect(read('.env.errand')).toBe(secrets);

  const replaced = `# mine\nOPENAI_API_KEY="k"\n\nSLACK_BOT_TOKEN=${slack.botToken}\nSLACK_APP_TOKEN=${slack.appToken}\nSLACK_API_URL=${slack.apiUrl}\n`;
  expect((await init([], ['y', slack.botToken, slack.appToken])).code).toBe(0);
  expect(read('.env.errand')).toBe(replaced);
  expect((await init([...tokenFlags(), '--force', '--admin', ADMIN])).output).toContain(`has ${ADMIN} under admins`);
  expect([read('errand.yaml'), read('.env.errand')]).toEqual([config, replaced]);
  expect(statSync(join(folder, '.env.errand')).mode & 0o777).toBe(0o600);
}, 120_000);

test('HTTP mode is set up from variables, and the environment then wins over the file', async () => {
  const env = { SLACK_BOT_TOKEN: slack.botToken, SLACK_SIGNING_SECRET: slack.signingSecret };
  expect(await init([], undefined, env)).toEqual({ code: 0, output: expect.stringContaining('Nobody is an admin') });
  expect(read('.env.errand')).toContain(`\nSLACK_SIGNING_SECRET=${slack.signingSecret}\n`);
  const bot = errand(['start'], { SLACK_BOT_TOKEN: 'xoxb-revoked' });
  expect([await bot.exited, bot.output()]).toEqual([1, expect.stringContaining('invalid_auth')]);
});

test("a folder's file cannot say where a personal token is sent", async () => {
  writeFileSync(join(folder, '.env.errand'), `ERRAND_URL=${slack.url}\n`, { mode: 0o600 });
  const ask = errand(['ask', 'list'], { ERRAND_TOKEN: 'errand_personal' });
  expect([await ask.exited, ask.output()]).toEqual([1, expect.stringContaining('No Errand is running')]);
});

// util-linux's `script` gives it a terminal.
(process.platform === 'linux' ? test : test.skip)(
  'a terminal hides the tokens, and asks again for a bad one',
  async () => {
    const child = spawn('script', ['-qec', `"${process.execPath}" "${resolve(CLI)}" init`, '/dev/null'], {
      cwd: folder,
      env: { PATH: process.env.PATH, SLACK_API_URL: slack.apiUrl },
    });
    cleanUps.push(() => child.kill());
    const exited = once(child, 'close');
    let screen = '';
    child.stdout.on('data', (chunk) => {
      screen += chunk;
    });
    const answer = async (question: RegExp, text: string) => {
      await until(() => question.test(screen), `${question}`, 60_000);
      child.stdin.write(`${text}\r`);
    };
    await answer(/OAuth Token \(hidden/, 'xoxb-mistyped');
    await answer(/invalid_auth[\s\S]*OAuth Token \(hidden/, slack.botToken);
    await answer(/App-Level Token \(hidden/, slack.appToken);
    await answer(/Enter for none: /, '@newcomer');
    await answer(/no member id[\s\S]*Enter for none: /, ADMIN);
    expect((await exited)[0]).toBe(0);
    expect(screen).toContain('@newcomer');
    expect(screen).not.toMatch(/mistyped|xoxb-sandbox|xapp-sandbox/);
    expect(parse(read('errand.yaml'))).toEqual({ admins: [ADMIN] });
  },
  120_000,
);
