import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { startRemote } from '../../core/tools/fixtures/remote.ts';
import { useFolder } from '../../servers/files-session.ts';
import { everything, type Teammate, until } from '../../support/bot.ts';
import { calls, type Stage, setStage } from './stage.ts';

const { folder, put } = useFolder();
const asked: string[] = [];
let stage: Stage;
let remote: Awaited<ReturnType<typeof startRemote>>;

beforeAll(async () => {
  const script = (source: string, risk = 'write') => ({ run: ['sh', '-c', source], risk });
  const commands = {
    pass: script('true'),
    drain: script('echo drain >> journal; test -e drainable || { echo pods remain >&2; exit 1; }'),
    reboot: script('echo reboot >> journal'),
    linger: script('touch lingering; exec sleep 600'),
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

const journal = () => (existsSync(join(folder, 'journal')) ? readFileSync(join(folder, 'journal'), 'utf8') : '');

const telling = (person: Teammate, words: RegExp) =>
  person.sees().flatMap(({ shows }) => (words.test(shows) ? shows : []));

const shell = (...names: string[]) => ({ calls: names.map((name) => ({ tool: `shell.${name}` })) });

test('a model reads why its command failed, but the rest of the batch is not made, and the task fails; Retry runs the command', async () => {
  const me = stage.bot.newPerson();
  stage.model.will(shell('pass', 'drain', 'reboot'), {
    expect: /pods remain.*the call before it failed/s,
    text: 'Drained it.',
  });
  await me.says('Could you patch the node for us?');
  const failure = await stage.presses(me, 'Approve');
  expect(failure.shows).toMatch(
    /failed.*exit code 1.*pods remain.*done:\n• shell\.pass\nFailed, and may have changed .*\n• shell\.drain/s,
  );
  expect(failure.shows).toMatch(/Not done:\n• shell\.reboot/);
  expect(everything(me.sees())).toMatch(/after the error from shell\.drain, and it may be wrong.*Drained it/s);
  expect(telling(me, /: failed|pods remain|Retry|Not done/)).toEqual([me.sees().at(-1)?.shows]);
  expect([journal(), (await stage.task(me.id)).status]).toEqual(['drain\n', 'failed']);

  put('drainable', '');
  stage.model.will({ expect: 'has now worked', ...shell('reboot') }, 'It is patched.');
  await me.clicks(failure, 'Retry');
  expect(journal()).toBe('drain\ndrain\n');
  await stage.presses(me, 'Approve');
  expect([journal(), (await stage.task(me.id)).status]).toEqual(['drain\ndrain\nreboot\n', 'done']);
  expect(me.sees().at(-1)?.shows).not.toContain('Not done');
});

test('a command that only reads fails the task too, and the model gets to say why', async () => {
  const me = stage.bot.newPerson();
  stage.model.will(shell('check'), { expect: '3 tests failed', text: 'Three tests are broken.' });
  await me.says('Could you see how the tests are doing?');
  expect(everything(me.sees())).toContain('Three tests are broken');
  expect(me.sees().at(-1)?.shows).toMatch(/exit code 1.*Nothing was changed/s);
  expect(telling(me, /exit code 1|Retry/)).toHaveLength(1);
  expect((await stage.task(me.id)).status).toBe('failed');
});

test('"stop" in the middle of an approved batch says what was made, what may have been, and what was not', async () => {
  const { bot, model } = stage;
  const me = bot.newPerson();
  model.will(shell('pass', 'linger', 'reboot'));
  const approval = await me.says('Could you patch the node for us?');
  const before = journal();
  await bot.slack.click({ user: me.id, message: approval, label: 'Approve' });
  await until(() => existsSync(join(folder, 'lingering')), 'the second command');
  await me.replies(approval, 'stop');
  const [card, ...others] = telling(me, /cancelled/);
  expect(card).toMatch(/Already done:\n• shell\.pass\n.*may.*\n• shell\.linger\nNot done:\n• shell\.reboot\n/i);
  expect([others, journal()]).toEqual([[], before]);
});

test('a model cannot repeat an unanswered call that only its server calls read-only, nor is it vouched for', async () => {
  const me = stage.bot.newPerson();
  const hangs = calls('ops.echo', { hang: true });
  stage.model.will(hangs, hangs, { expect: 'already_made', text: 'No answer came.' });
  const { shows } = await me.says('Could you look at what ops has?');
  expect(asked).toEqual(['echo']);
  expect(shows).toContain('cannot rule out a change');
  expect(shows).not.toContain('Nothing was changed');
});
