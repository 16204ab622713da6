import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { buttonLabels, type Sandbox, startSandbox, visibleText } from '../src/dev/sandbox/index.ts';
import { until } from './support/bot.ts';
import { launch, slackEnv } from './support/process.ts';

const source = process.env.ERRAND_TEST_PACKAGE;
if (!source && !process.env.ERRAND_TEST_SKIP_NOTHING) {
  process.stderr.write('Skipped: the installed package. Set ERRAND_TEST_PACKAGE to tarball or git.\n');
}

(source ? describe : describe.skip)(`installed from the ${source}`, () => {
  const user = 'U0NEWCOMER';
  let folder: string;
  let errand: string;
  let slack: Sandbox;
  const running: ReturnType<typeof launch>[] = [];

  const npm = (args: string[], cwd: string) => execFileSync('npm', args, { cwd, stdio: 'pipe' });
  const start = (env: Record<string, string>) => {
    const bot = launch([errand, 'start'], { ERRAND_HOME: join(folder, 'data'), PORT: '0', ...env }, folder);
    running.push(bot);
    return bot;
  };
  const shown = (pattern: RegExp) =>
    until(
      () => slack.messages({ fromBot: true }).findLast((message) => pattern.test(visibleText(message))),
      `${pattern}`,
    );

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'errand-package-'));
    errand = join(folder, 'node_modules', '.bin', 'errand');
    writeFileSync(join(folder, 'package.json'), '{"private": true}');
    // `npm test` has just built it.
    if (source !== 'git') npm(['pack', '--ignore-scripts', '--pack-destination', folder], '.');
    const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz'));
    npm(
      [
        'install',
        '--no-audit',
        '--no-fund',
        '--prefer-offline',
        tarball ? `./${tarball}` : `git+file://${process.cwd()}`,
      ],
      folder,
    );
  }, 600_000);

  afterAll(async () => {
    await Promise.all(running.map((bot) => bot.kill('SIGTERM')));
    await slack?.close();
    rmSync(folder, { recursive: true });
  });

  test('with no settings it serves the sandbox page', async () => {
    const bot = start({ ERRAND_SANDBOX_PORT: '0' });
    const [, url] = await bot.prints(/Open (http\S+)/);
    expect(await (await fetch(url)).text()).toContain('main.js');
    expect((await fetch(new URL('/main.js', url))).status).toBe(200);
    expect(await bot.kill('SIGTERM')).toBe(0);
  });

  test("the stand-up example's own test passes, on errand-bot/testing", () => {
    cpSync(join(folder, 'node_modules/errand-bot/examples/standup'), join(folder, 'standup'), { recursive: true });
    const args = ['--test', '--test-reporter=tap', 'standup.test.ts'];
    expect(execFileSync(process.execPath, args, { cwd: join(folder, 'standup'), encoding: 'utf8' })).toMatch(
      /^# pass 1$/m,
    );
  }, 120_000);

  test('it runs the main job, and a report through to its publication', async () => {
    slack = await startSandbox();
    slack.addPerson({ id: user, name: 'newcomer', tz: 'Europe/Berlin', locale: 'en-GB' });
    const channel = slack.dmChannel(user);
    const runs = 'node_modules/errand-bot/samples/runs';
    const config = `experiments: {sources: [{type: files, path: ${runs}}]}\nextensions: [./focus.ts]`;
    writeFileSync(join(folder, 'errand.yaml'), config);
    cpSync(join(folder, 'node_modules/errand-bot/examples/focus/focus.ts'), join(folder, 'focus.ts'));
    await start(slackEnv(slack)).prints(/Errand is ready/);
    const press = async (label: string) => {
      const message = await until(() => slack.messages().findLast((each) => buttonLabels(each).includes(label)), label);
      await slack.click({ user, message, label });
    };

    await slack.say({ user, channel, text: 'Prepare the weekly report tomorrow 10am, high priority' });
    await shown(/Prepare the weekly report[\s\S]*10:00[\s\S]*Set reminder/);
    await slack.command({ user, channel, command: '/todo', text: 'delete weekly report' });
    await press('Delete');
    await shown(/^Deleted/);
    await slack.command({ user, channel, command: '/errand', text: 'skills' });
    await shown(/experiment-review/);
    // An extension's Refusal counts as one only if it shares the command line's copy of Errand.
    await slack.say({ user, channel, text: 'focus on the budget for 0 minutes' });
    expect(buttonLabels(await shown(/A session needs some time/))).not.toContain('Retry');

    await slack.command({ user, channel, command: '/errand', text: 'report' });
    await press('Write review');
    await press('Publish');
    await shown(/Published/);
    await slack.command({ user, channel, command: '/errand', text: 'console' });
    const [link] = JSON.stringify(await shown(/console/i)).match(/http:[^"|>\s]+\/console\/enter\/[\w-]+/) ?? [];
    const entered = await fetch(link, {
      method: 'POST',
      redirect: 'manual',
      headers: { origin: new URL(link).origin },
    });
    const cookie = entered.headers.get('set-cookie').split(';')[0];
    expect((await fetch(new URL('/console/assets/main.js', link), { headers: { cookie } })).status).toBe(200);
  }, 120_000);
});
