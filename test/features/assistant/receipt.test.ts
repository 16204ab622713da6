import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { startRemote } from '../../core/tools/fixtures/remote.ts';
import { useFolder } from '../../servers/files-session.ts';
import { everything } from '../../support/bot.ts';
import { calls, plan, type Stage, setStage, TASK } from './stage.ts';

const { folder, put } = useFolder();
const asked: string[] = [];
let stage: Stage;
let remote: Awaited<ReturnType<typeof startRemote>>;

beforeAll(async () => {
  const script = (source: string, risk = 'write') => ({ run: ['sh', '-c', source], risk });
  const commands = {
    pass: script('true'),
    fail: script('exit 1'),
    drain: script('echo drain >> journal; test -e drainable || { echo pods remain >&2; exit 1; }'),
    reboot: script('echo reboot >> journal'),
    check: script('echo 3 tests failed; exit 1', 'read'),
  };
  remote = await startRemote({ onCall: ({ name, args }) => asked.push(name) && args.hang && new Promise(() => {}) });
  const mcpServers = { ops: { url: remote.url, timeoutSeconds: 1 } };
  stage = await setStage({ config: { shell: { folder, commands }, mcpServers } });
});
afterEach(() => stage.model.verify());
afterAll(async () => {
  await stage.close();
  remote.close();
});

const step = (tool: string) => ({
  title: `Run ${tool}`,
  input: '',
  output: '',
  tools: [tool],
  call: { tool, args: {} },
});
const journal = () => (existsSync(join(folder, 'journal')) ? readFileSync(join(folder, 'journal'), 'utf8') : '');

test('the receipt lists a write as often as it was made, and a command that failed as uncertain', async () => {
  const me = stage.bot.newPerson();
  stage.model.will(TASK, plan(step('shell.pass'), step('shell.pass'), step('shell.fail'), step('shell.reboot')));
  await me.clicks(await me.says('Could you exercise the release scripts?'), 'Approve');
  const { shows } = me.sees()[0];
  expect(shows).toMatch(/done:\n• shell\.pass\n• shell\.pass\nFailed, and may have changed .*\n• shell\.fail/);
  expect(shows.match(/✓ Plan\b/g)).toHaveLength(1);
  expect(shows).toContain('❌ 3. Run shell.fail');
  expect(journal()).toBe('');
});

test('a model reads why its command failed, but cannot tick the step or go on; Retry runs the command', async () => {
  const me = stage.bot.newPerson();
  const steps = plan({ title: 'Drain', tools: ['shell.drain'] }, step('shell.reboot'));
  stage.model.will(TASK, steps, calls('shell.drain'), { expect: 'pods remain', text: 'Drained it.' });
  const approves = () =>
    me.clicks(
      me.sees().findLast((message) => buttonLabels(message).includes('Approve')),
      'Approve',
    );
  await me.says('Could you patch the node for us?');
  await approves();
  const failure = await approves();
  expect(failure.shows).toMatch(/failed.*exit code 1.*pods remain.*may have changed/s);
  expect(everything(me.sees())).toMatch(/❌ 1\. Drain.*This step failed, because shell\.drain did.*Drained it/s);
  expect([journal(), (await stage.task(me.id)).status]).toEqual(['drain\n', 'failed']);

  put('drainable', '');
  stage.model.will('It is drained now.');
  await me.clicks(failure, 'Retry');
  await approves();
  expect([journal(), (await stage.task(me.id)).status]).toEqual(['drain\ndrain\nreboot\n', 'done']);
});

test('a command that only reads fails its step too, and the model gets to say why', async () => {
  const me = stage.bot.newPerson();
  stage.model.will(TASK, plan(step('shell.check')), { expect: '3 tests failed', text: 'Three tests are broken.' });
  await me.says('Could you see how the tests are doing?');
  expect(everything(me.sees())).toMatch(/Three tests are broken.*exit code 1.*Nothing was changed/s);
  expect((await stage.task(me.id)).status).toBe('failed');
});

test('a model cannot repeat an unanswered call that only its server calls read-only, nor is it vouched for', async () => {
  const me = stage.bot.newPerson();
  const hangs = calls('ops.echo', { hang: true });
  const steps = plan({ title: 'Look', tools: ['ops.echo'] });
  stage.model.will(TASK, steps, hangs, hangs, { expect: 'already_made', text: 'No answer came.' });
  const { shows } = await me.says('Could you look at what ops has?');
  expect(asked).toEqual(['echo']);
  expect(shows).toContain('cannot rule out a change');
  expect(shows).not.toContain('Nothing was changed');
});
