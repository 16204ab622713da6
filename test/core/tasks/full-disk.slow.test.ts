import { execFile, execFileSync } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { type Sandbox, startSandbox, visibleText } from '../../../src/dev/sandbox/index.ts';
import { until } from '../../support/bot.ts';
import { createEmbeddedDatabase, type TestDatabase } from '../../support/database.ts';
import { CLI, launch, slackEnv } from '../../support/process.ts';

jest.setTimeout(120_000);

// A limit on the size of its files is a full disk to one process, and Linux can set it while the process runs.
(process.platform === 'linux' ? describe : describe.skip)('when the disk of the embedded database is full', () => {
  const user = 'U0WRITER';
  let slack: Sandbox;
  let database: TestDatabase;
  let bot: ReturnType<typeof launch>;
  let url: string;

  beforeAll(async () => {
    database = createEmbeddedDatabase();
    slack = await startSandbox({ retryDelaysMs: [], limits: false });
    slack.addPerson({ id: user, name: 'writer', tz: 'UTC' });
  });
  afterAll(async () => {
    await bot?.kill('SIGKILL');
    await slack.close();
    await database.drop();
  });

  const env = () => ({ ...database.env, ...slackEnv(slack) });
  const limitFiles = (bytes: string) => execFileSync('prlimit', [`--pid=${bot.pid}`, `--fsize=${bytes}:`]);
  const ready = async () => (await (await fetch(`${url}/readyz`)).json()) as { ok: boolean };

  async function start() {
    bot = launch([CLI, 'start'], env());
    url = (await bot.prints(/"url":"([^"]+)".*Errand is ready/))[1] ?? '';
  }

  async function answerTo(text: string, answer: RegExp) {
    const channel = slack.dmChannel(user);
    const shown = () => slack.messages({ channel, visibleTo: user, fromBot: true }).map(visibleText);
    const { length } = shown();
    const ack = await slack.command({ user, channel, command: '/todo', text });
    return until(() => [JSON.stringify(ack), ...shown().slice(length)].find((said) => answer.test(said)), `${answer}`);
  }

  test('the bot says so, saves nothing that it denies, and goes on by itself once there is room', async () => {
    await start();
    await answerTo('add water the plants', /Added/);
    limitFiles('1000');
    await answerTo('add feed the cat', /saved/);
    await bot.prints(/File too large.*the embedded database has stopped/);
    expect(await ready()).toEqual({ ok: false, database: false, slack: true, cause: 'disk full' });
    expect((await fetch(`${url}/healthz`)).status).toBe(200);

    limitFiles('unlimited');
    await until(async () => (await ready()).ok, '/readyz to recover');
    await answerTo('add call the bank', /Added/);
    const list = await answerTo('list', /Open to-dos/);
    expect(list).toMatch(/water the plants[\s\S]*call the bank/);
    expect(list).not.toContain('feed the cat');
  });

  test('SIGTERM still stops it', async () => {
    limitFiles('1000');
    await answerTo('add feed the dog', /saved/);
    expect(await bot.kill('SIGTERM')).toBe(0);
  });

  test('a start is refused with the cause, and the next one finds everything', async () => {
    const refused = promisify(execFile)('prlimit', ['--fsize=1000', process.execPath, CLI, 'start'], {
      env: { ...env(), PATH: process.env.PATH },
    });
    await expect(refused).rejects.toThrow(/embedded database in .* cannot start \(EFBIG.*Check that its disk has room/);
    await start();
    expect(await answerTo('list', /Open to-dos/)).toMatch(/water the plants[\s\S]*call the bank/);
  });
});
