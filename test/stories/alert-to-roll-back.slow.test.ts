import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { freePort } from '../../bench/processes.ts';
import { buttonLabels, type Sandbox, startSandbox, visibleText } from '../../src/dev/sandbox/index.ts';
import { TEAM, until } from '../support/bot.ts';
import { createTestDatabase, type TestDatabase } from '../support/database.ts';
import { CLI, launch, slackEnv } from '../support/process.ts';
import { startAlertmanager, withoutAlertmanager } from './alertmanager.ts';

jest.setTimeout(180_000);

const OPS = resolve('samples/ops');
const [NEW_YORK, SHANGHAI, BERLIN] = ['U0NEWYORK', 'U0SHANGHAI', 'U0BERLIN'];

/** Logs the call and runs the sample script. It does not end while `hold-ACTION` is there, so no step is raced. */
const WRAPPER = `echo "$*" >> calls
PAUSE=0 sh "${OPS}/node.sh" "$@" || exit
while [ -e "hold-$1" ]; do sleep 0.1; done`;

(withoutAlertmanager ? describe.skip : describe)('with a real Alertmanager', () => {
  let slack: Sandbox;
  let database: TestDatabase;
  let alertmanager: Awaited<ReturnType<typeof startAlertmanager>>;
  let errand: ReturnType<typeof launch>;
  let port: number;

  const file = (name: string) => join(database.env.ERRAND_HOME, name);
  const calls = () => readFileSync(file('calls'), { encoding: 'utf8', flag: 'a+' }).split('\n').filter(Boolean);
  const hold = (action: string) => writeFileSync(file(`hold-${action}`), '');
  const release = (action: string) => rmSync(file(`hold-${action}`));

  async function startErrand() {
    const env = { ...database.env, ...slackEnv(slack), PORT: String(port), ERRAND_CONFIG: file('errand.yaml') };
    errand = launch([CLI, 'start'], env);
    await errand.prints(/Errand is ready/);
  }

  beforeAll(async () => {
    [slack, database, port] = await Promise.all([startSandbox(), createTestDatabase(), freePort()]);
    const commands = ['drain', 'undrain', 'install', 'uninstall', 'health'].map((action) => [
      action,
      { run: ['sh', 'wrapper.sh', action, '{node}'], arguments: { node: { description: 'The node.' } } },
    ]);
    const offer = { patch: { node: '{labels.instance}', env: 'prod' } };
    const config = {
      shell: { folder: '.', commands: Object.fromEntries(commands) },
      runbooks: join(OPS, 'patch.yaml'),
      webhooks: { alerts: { format: 'alertmanager', token: 'sandbox', channel: TEAM, offer } },
    };
    writeFileSync(file('errand.yaml'), JSON.stringify(config));
    writeFileSync(file('wrapper.sh'), WRAPPER);
    await startErrand();
    alertmanager = await startAlertmanager(database.env.ERRAND_HOME, port);
  });
  afterAll(async () => {
    await Promise.all([errand?.kill('SIGKILL'), alertmanager?.stop()]);
    await slack?.close();
    await database?.drop();
  });

  const inChannel = () => slack.messages({ channel: TEAM, fromBot: true }).filter(({ ephemeralTo }) => !ephemeralTo);
  const shows = (pattern: RegExp) =>
    until(() => inChannel().findLast((message) => pattern.test(visibleText(message))), `${pattern}`, 40_000).catch(
      (error) => {
        throw new Error(`${error.message} The channel shows:\n\n${inChannel().map(visibleText).join('\n\n')}`);
      },
    );
  async function presses(user: string, label: string) {
    const message = await until(() => inChannel().findLast((one) => buttonLabels(one).includes(label)), label);
    await slack.click({ user, message, label });
    return message;
  }

  test('an alert’s runbook is approved, fails, and is rolled back though Errand is killed halfway', async () => {
    const alert = {
      labels: { alertname: 'NodeNeedsPatch', instance: 'web-2' },
      annotations: { summary: 'web-2 runs an old kernel' },
      startsAt: new Date().toISOString(),
    };
    await alertmanager.report(alert);
    const firing = await shows(/Firing: NodeNeedsPatch\nweb-2 runs an old kernel/);
    expect(buttonLabels(firing)).toEqual(['Patch web-2 in prod']);

    hold('drain');
    hold('install');
    await presses(NEW_YORK, 'Patch web-2 in prod');
    const approval = await presses(BERLIN, 'Approve');
    expect(approval.thread_ts).toBe(firing.ts);
    await shows(/1 of 2/);
    expect(calls()).toEqual([]);
    await presses(SHANGHAI, 'Approve');

    await shows(/⏳ Drain.*Moving connections off web-2.*○ Install/s);
    release('drain');
    const card = await shows(/✓ Drain.*⏳ Install.*Downloading the patch.*○ Check/s);
    expect(card.thread_ts).toBe(firing.ts);
    release('install');
    await shows(/Patch web-2 in prod: failed.*web-2 answers 503/s);
    const forward = ['drain web-2', 'install web-2', 'health web-2', 'health web-2'];
    expect(calls()).toEqual(forward);

    hold('uninstall');
    await presses(BERLIN, 'Roll back');
    await shows(/⏳ Undo Install.*Removing the patch from web-2.*○ Undo Drain/s);
    expect(await errand.kill('SIGKILL')).toBe('SIGKILL');
    release('uninstall');
    await startErrand();

    const question = await shows(/cannot tell whether this happened/);
    expect([question.thread_ts, visibleText(question)]).toEqual([firing.ts, expect.stringContaining('Undo Install')]);
    expect(calls()).toEqual([...forward, 'uninstall web-2']);
    // The question is for whoever started the run, until a colleague takes it over.
    await presses(BERLIN, 'Take over');
    await shows(/Berlin teammate took/);
    await presses(BERLIN, 'It happened');
    await shows(/Patch web-2 in prod: rolled back\.\nUndone: Install, Drain\./);
    expect(calls()).toEqual([...forward, 'uninstall web-2', 'undrain web-2']);

    await alertmanager.report({ ...alert, endsAt: new Date().toISOString() });
    await until(() => /Resolved: NodeNeedsPatch/.test(visibleText(inChannel()[0])), 'the alert’s message to say so');
    const outsideThreads = inChannel().filter(({ thread_ts, ts }) => (thread_ts ?? ts) === ts);
    expect(outsideThreads.map((message) => [message.ts, buttonLabels(message)])).toEqual([[firing.ts, []]]);
  });
});
