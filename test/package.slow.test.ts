import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { buttonLabels, type Sandbox, startSandbox, visibleText } from '../src/dev/sandbox/index.ts';
import { until } from './support/bot.ts';
import { launch, slackEnv } from './support/process.ts';

const sources = process.env.ERRAND_TEST_PACKAGE?.split(',') ?? [];
if (sources.length === 0 && !process.env.ERRAND_TEST_SKIP_NOTHING) {
  process.stderr.write('Skipped: the installed package. Set ERRAND_TEST_PACKAGE to tarball, git or tarball,git.\n');
}

(sources.length > 0 ? describe : describe.skip).each(sources[0] ? sources : ['package'])(
  'installed from %s',
  (source) => {
    const user = 'U0NEWCOMER';
    let prefix: string;
    let installed: string;
    let folder: string;
    let slack: Sandbox;
    let running: ReturnType<typeof launch>[] = [];

    const npm = (args: string[], cwd: string) =>
      execFileSync('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], {
        cwd,
        stdio: 'pipe',
        env: { ...process.env, npm_config_prefix: prefix },
      });
    const errand = (args: string[], env: Record<string, string>) => {
      const bot = launch(
        [join(prefix, 'bin/errand'), ...args],
        { ERRAND_HOME: join(folder, 'data'), PORT: '0', ...env },
        folder,
      );
      running.push(bot);
      return bot;
    };
    const start = (env: Record<string, string>) => errand(['start'], env);
    const shown = (pattern: RegExp) =>
      until(
        () => slack.messages({ fromBot: true }).findLast((message) => pattern.test(visibleText(message))),
        `${pattern}`,
      );

    beforeAll(() => {
      prefix = mkdtempSync(join(tmpdir(), 'errand-prefix-'));
      installed = join(prefix, 'lib/node_modules/errand-bot');
      const empty = join(prefix, 'empty');
      mkdirSync(empty);
      // `npm test` has just built it. From git, npm takes the last commit.
      if (source !== 'git') npm(['pack', '--ignore-scripts', '--pack-destination', prefix], '.');
      const tarball = readdirSync(prefix).find((name) => name.endsWith('.tgz'));
      const from = tarball ? join(prefix, tarball) : `git+${pathToFileURL(process.cwd())}`;
      npm(['install', '--global', '--prefix', prefix, from], empty);
    }, 900_000);
    afterAll(() => rmSync(prefix, { recursive: true }), 120_000);

    beforeEach(async () => {
      folder = mkdtempSync(join(tmpdir(), 'errand-package-'));
      running = [];
      slack = await startSandbox();
      slack.addPerson({ id: user, name: 'newcomer', tz: 'Europe/Berlin', locale: 'en-GB' });
    });
    afterEach(async () => {
      await Promise.all(running.map((bot) => bot.kill('SIGTERM')));
      await slack?.close();
      if (folder) rmSync(folder, { recursive: true });
    });

    test('it takes under 200 MB of disk', () => {
      const bytes = Number.parseInt(execFileSync('du', ['-sk', installed], { encoding: 'utf8' }), 10) * 1024;
      expect(bytes).toBeGreaterThan(50e6);
      expect(bytes).toBeLessThan(200e6);
    });

    test('init, and then start, give a bot that answers', async () => {
      const flags = ['--bot-token', slack.botToken, '--app-token', slack.appToken, '--admin', user];
      expect(await errand(['init', ...flags], { SLACK_API_URL: slack.apiUrl }).exited).toBe(0);
      await start({}).prints(/Errand is ready/);
      await slack.say({ user, channel: slack.dmChannel(user), text: 'Renew the certificate tomorrow 10am' });
      expect(visibleText(await shown(/Renew the certificate[\s\S]*Set reminder/))).toContain('10:00');
    }, 120_000);

    // Both ways install the same files, so the rest is tried once.
    if (source !== sources[0]) return;

    test('the packages that the build copied load, with no checkout to fall back on', () => {
      const modules = [
        ...['traces/spans', 'traces/prometheus', 'models/generate', 'tools/mcp/stateless-protocol'].map(
          (name) => `./src/core/${name}.js`,
        ),
        ...['anthropic', 'google', 'openai', 'openai-compatible'].map((name) => `@ai-sdk/${name}`),
      ];
      const script = `for (const name of ${JSON.stringify(modules)}) await import(name); console.log('loaded')`;
      const args = ['--input-type=module', '--eval', script];
      expect(execFileSync(process.execPath, args, { cwd: join(installed, 'dist'), encoding: 'utf8' })).toBe('loaded\n');
    });

    test('with no settings it serves the sandbox page', async () => {
      const bot = start({ ERRAND_SANDBOX_PORT: '0' });
      const [, url] = await bot.prints(/Open (http\S+)/);
      expect(await (await fetch(url)).text()).toContain('main.js');
      expect((await fetch(new URL('/main.js', url))).status).toBe(200);
      expect(await bot.kill('SIGTERM')).toBe(0);
    });

    test('the types that come from a copied package still refuse a mistake', () => {
      mkdirSync(join(folder, 'node_modules'));
      symlinkSync(installed, join(folder, 'node_modules/errand-bot'));
      const code = "import type { Message } from 'errand-bot'; export const role: Message['role'] = 'nobody';";
      writeFileSync(join(folder, 'typed.mts'), code);
      const args = [
        resolve('node_modules/typescript/bin/tsc'),
        '--noEmit',
        '--skipLibCheck',
        '--module',
        'nodenext',
        'typed.mts',
      ];
      expect(spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' }).stdout).toMatch(
        /"nobody".*not assignable/,
      );
    }, 120_000);

    test("the stand-up example's own test passes, on errand-bot/testing", () => {
      cpSync(join(installed, 'examples/standup'), join(folder, 'standup'), { recursive: true });
      writeFileSync(join(folder, 'package.json'), '{"private": true, "type": "module"}');
      npm(['link', 'errand-bot'], folder);
      const args = ['--test', '--test-reporter=tap', 'standup.test.ts'];
      expect(execFileSync(process.execPath, args, { cwd: join(folder, 'standup'), encoding: 'utf8' })).toMatch(
        /^# pass 1$/m,
      );
    }, 120_000);

    test('it runs the main job, and a report through to its publication', async () => {
      const channel = slack.dmChannel(user);
      const runs = join(installed, 'samples/runs');
      const config = `experiments: {sources: [{type: files, path: ${runs}}]}\nextensions: [./focus.ts]`;
      writeFileSync(join(folder, 'errand.yaml'), config);
      cpSync(join(installed, 'examples/focus/focus.ts'), join(folder, 'focus.ts'));
      await start(slackEnv(slack)).prints(/Errand is ready/);
      const press = async (label: string) => {
        const message = await until(
          () => slack.messages().findLast((each) => buttonLabels(each).includes(label)),
          label,
        );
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
  },
);
