import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { startSandbox } from '../../../src/dev/sandbox/index.ts';
import { readSettings } from '../../../src/wiring/config.ts';
import { CLI, launch, slackEnv } from '../../support/process.ts';

const home = mkdtempSync(join(tmpdir(), 'errand-cli-'));
afterAll(() => rmSync(home, { recursive: true }));

const SLACK = { SLACK_BOT_TOKEN: 'xoxb-1', SLACK_APP_TOKEN: 'xapp-1' };

function withConfig(content: string | Buffer, env = {}) {
  const path = join(home, 'errand.yaml');
  writeFileSync(path, content);
  return readSettings({ ERRAND_CONFIG: path, ...env });
}

describe('settings', () => {
  test.each([
    [{ SLACK_BOT_TOKEN: 'xoxb-1' }, /SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET/],
    [{ SLACK_APP_TOKEN: 'xapp-1' }, /^SLACK_BOT_TOKEN is missing/],
    [{ SLACK_SIGNING_SECRET: 'abc' }, /^SLACK_BOT_TOKEN is missing/],
    [{ SLACK_BOT_TOKEN: 'xapp-1', SLACK_APP_TOKEN: 'xoxb-1' }, /^SLACK_BOT_TOKEN holds an app-level token/],
    [{ ...SLACK, SLACK_API_URL: 'slack.com' }, /^SLACK_API_URL.*Write it like/],
    [{ DATABASE_URL: 'mysql://root:hunter2@db/errand' }, /^DATABASE_URL(?!.*hunter2).*postgres:/],
    [{ PORT: 'eighty' }, /^PORT: "eighty".*0 to 65535/],
    [{ LOG_LEVEL: 'loud' }, /^LOG_LEVEL.*debug/],
    [{ ERRAND_CONFIG: join(home, 'absent.yaml') }, /^ERRAND_CONFIG: cannot read .*absent\.yaml/],
  ])('%j is refused by name', (env, cause) => {
    expect(() => readSettings(env)).toThrow(cause);
  });

  test('the sandbox keeps its data apart from the real data', () => {
    const env = { ERRAND_HOME: home, DATABASE_URL: 'postgres://db/errand' };
    expect(readSettings({ ...env, SLACK_BOT_TOKEN: '' }).database).toEqual({
      kind: 'embedded',
      folder: join(home, 'sandbox/database'),
    });
    expect(readSettings({ ...env, ...SLACK }).database).toEqual({ kind: 'postgres', url: env.DATABASE_URL });
    expect(readSettings({ ERRAND_HOME: home, ...SLACK }).database).toEqual({
      kind: 'embedded',
      folder: join(home, 'database'),
    });
  });

  test.each([
    ['admin: [U012]', /no setting "admin".*admins/],
    ['admins: U012', /admins must be a list/],
    ['requestsPerMinute: none', /requestsPerMinute must be a number above 0/],
    ['admins: [U012', /cannot read .* as YAML/],
    [`calendar: \${HOLIDAYS}`, /variable HOLIDAYS, which is not set/],
  ])('the config file "%s" is refused with the fix', (content, cause) => {
    expect(() => withConfig(content)).toThrow(cause);
  });

  test.each([
    ['YAML', `admins: ["\${ADMIN}"]\nrequestsPerMinute: \${LIMIT}\ncalendar: days.yaml`],
    ['a variable with no quotes in a list', `admins: [\${ADMIN}]\nrequestsPerMinute: 5\ncalendar: ./days.yaml`],
    ['JSON', '{"admins": ["U012"], "requestsPerMinute": 5, "calendar": "days.yaml"}'],
    [
      'UTF-16 from Notepad',
      Buffer.from('\uFEFFadmins:\r\n  - U012\r\nrequestsPerMinute: 5\r\ncalendar: days.yaml\r\n', 'utf16le'),
    ],
  ])('a config file in %s reads the same', (_kind, content) => {
    expect(withConfig(content, { ADMIN: 'U012', LIMIT: '5' })).toMatchObject({
      admins: ['U012'],
      requestsPerMinute: 5,
      calendar: join(home, 'days.yaml'),
    });
  });
});

describe('the command', () => {
  test('a token that Slack refuses stops start-up with its name and no stack', async () => {
    const slack = await startSandbox();
    const bot = launch([CLI, 'start'], { ...slackEnv(slack), SLACK_BOT_TOKEN: 'xoxb-wrong', ERRAND_HOME: home });
    expect(await bot.exited.finally(() => slack.close())).toBe(1);
    expect(bot.output()).toMatch(/^errand: SLACK_BOT_TOKEN: Slack refused it \(invalid_auth\)[^\n]*\n$/);
  });

  test('tokens of two apps stop start-up with both ids', async () => {
    const slack = await startSandbox();
    const env = { ...slackEnv(slack), SLACK_APP_TOKEN: 'xapp-1-A0OTHER-1-sandbox', ERRAND_HOME: home };
    const bot = launch([CLI, 'start'], env);
    expect(await bot.exited.finally(() => slack.close())).toBe(1);
    expect(bot.output()).toMatch(/^errand: SLACK_APP_TOKEN: .*app A0OTHER.*app A0ERRAND.*from one app[^\n]*\n$/);
  });

  test('the manifest and its link say the same', async () => {
    const command = launch([CLI, 'manifest'], {});
    expect(await command.exited).toBe(0);
    const manifest = parse(command.output());
    const link = new URL(command.output().match(/https:\S+/)[0]);
    expect(JSON.parse(link.searchParams.get('manifest_json'))).toEqual(manifest);
    expect(manifest.features.slash_commands.map(({ command }) => command)).toEqual(['/todo', '/errand']);
    expect(manifest.settings.socket_mode_enabled).toBe(true);
  });

  test('the sandbox runs alone, and says how to connect a bot', async () => {
    const sandbox = launch([CLI, 'sandbox', '--port', '0'], { ERRAND_HOME: home });
    const [, apiUrl, token] = await sandbox.prints(/SLACK_API_URL=(\S+)\s.*SLACK_BOT_TOKEN=(\S+)\s/);
    const answer = await fetch(`${apiUrl}auth.test`, { method: 'POST', headers: { authorization: `Bearer ${token}` } });
    expect(await answer.json()).toMatchObject({ ok: true });
    expect(await sandbox.kill('SIGINT')).toBe(0);
  });
});

describe('every command', () => {
  async function run(args: string[]) {
    const command = launch([CLI, ...args], { ERRAND_HOME: home });
    return { code: await command.exited, output: command.output() };
  }

  /** Checks the command and those under it, and returns their names. */
  async function walk(path: string[]): Promise<string[]> {
    const name = ['errand', ...path].join(' ');
    const [help, mistake] = await Promise.all([run([...path, '--help']), run([...path, '--no-such-option'])]);
    expect({ name, ...help }).toEqual({ name, code: 0, output: expect.stringMatching(`^Usage: ${name} .*\n\n\\S`) });
    const failed = mistake.code === 1 || mistake.code === 2;
    expect({ name, failed, output: mistake.output }).toEqual({
      name,
      failed: true,
      output: expect.stringMatching(/^error: [\s\S]*--help/),
    });
    const [, listed = ''] = /^Commands:\n((?: .*\n)+)/m.exec(help.output) ?? [];
    const names = [name];
    for (const [, word] of listed.matchAll(/^ {2}(?!help\b)([\w-]+)/gm)) names.push(...(await walk([...path, word])));
    return names;
  }

  test('explains itself with --help, and fails when it is mistyped', async () => {
    const expected = ['errand ask', 'errand doctor', 'errand export', 'errand import', 'errand token revoke'];
    expect(await walk([])).toEqual(expect.arrayContaining(expected));
    expect(await run(['no-such-command'])).toMatchObject({
      code: 1,
      output: expect.stringContaining('unknown command'),
    });
  }, 180_000);
});
