import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { defineWorkflow, type StepContext, ToolError } from '../../../src/index.ts';
import { callerOf } from '../../adapters/http/api/support.ts';
import { startRemote } from '../../core/tools/fixtures/remote.ts';
import { useFolder } from '../../servers/files-session.ts';
import { type Bot, everything, startBot, type Teammate, until } from '../../support/bot.ts';
import { appears } from './support.ts';

const { folder, put } = useFolder();
const sent: string[] = [];
let bot: Bot;
let me: Teammate;
let remote: Awaited<ReturnType<typeof startRemote>>;
let work: (task: StepContext) => Promise<unknown>;
let hanging = 0;

const patch = defineWorkflow<{ patch: unknown }>({
  name: 'patch',
  version: 1,
  title: 'Patch',
  trigger: /^patch it$/,
  start: 'patch',
  states: {
    patch: {
      label: 'Patch',
      retry: { attempts: 2, seconds: 0.01 },
      run: async (task) => ({ done: `Patched: ${await work(task)}` }),
    },
  },
});

beforeAll(async () => {
  const script = (source: string, more = {}) => ({ run: ['sh', '-c', source], risk: 'write', ...more });
  const noted = (name: string, source = '') => script(`echo ${name} >> journal; ${source}`);
  const commands = {
    deploy: noted('deploy', 'test -e mended || { echo "over quota" >&2; exit 1; }'),
    drain: noted('drain', 'echo pods remain >&2; exit 3'),
    reboot: noted('reboot'),
    killed: script('kill -9 $$'),
    late: script('echo halfway >&2; sleep 60', { timeoutSeconds: 0.3 }),
    missing: { run: ['no-such-program'], risk: 'write' },
    lingers: script('echo begin >> journal; trap "sleep 0.7; echo end >> journal; exit" TERM; sleep 60 & wait'),
  };
  remote = await startRemote({
    onCall: ({ name, args }) => {
      sent.push(name);
      if (args.service === 'half') throw new McpError(ErrorCode.InvalidParams, 'Row 3 is invalid; 1 and 2 are saved.');
      return hanging-- > 0 && new Promise(() => {});
    },
  });
  const ops = { url: remote.url, timeoutSeconds: 1, waive: ['deploy'] };
  const config = {
    shell: { folder, commands },
    mcpServers: { ops, known: { ...ops, risk: { echo: 'read' }, idempotent: ['deploy'] } },
    tools: {
      'shell.{drain,killed,late,missing,lingers}': { waive: true },
      'shell.{lingers,drain}': { lock: 'node' },
    },
    aliases: [
      { pattern: 'ship it', tool: 'shell.deploy' },
      { pattern: '上线服务', tool: 'shell.deploy' },
      { pattern: 'try draining', tool: 'shell.drain', allowExitCodes: [3] },
    ],
  };
  bot = await startBot({ config, workflows: [patch], cardAfterMs: 300 });
});
beforeEach(() => {
  me = bot.newPerson();
  put('journal', '');
  rmSync(join(folder, 'mended'), { force: true });
  sent.length = 0;
  hanging = 0;
});
afterAll(async () => {
  await bot.close();
  remote.close();
});

const journal = () => readFileSync(join(folder, 'journal'), 'utf8').split('\n').filter(Boolean);
const failure = () => until(() => me.sees().findLast((message) => buttonLabels(message).includes('Retry')), 'Retry');

describe('a command that fails', () => {
  test('after an approval is a new message with its stderr, and Retry runs it again', async () => {
    const asked = await me.says('ship it');
    await me.clicks(await appears(me, 'Approve'), 'Approve');
    const [card, notice] = [me.sees({ channel: me.dm })[0], me.sees().at(-1)];
    expect([notice.ts > asked.ts, notice.thread_ts]).toEqual([true, card.thread_ts]);
    expect(notice.shows).toMatch(/shell\.deploy failed with exit code 1.*quota.*may have changed.*• shell\.deploy/s);
    expect(card.shows).toContain('❌ Call the tool');
    expect(everything(me.sees())).not.toMatch(/Ran shell|Nothing was changed/);

    const again = await me.clicks(notice, 'Retry');
    expect([again.ts > notice.ts, journal()]).toEqual([true, ['deploy', 'deploy']]);
    put('mended', '');
    await me.clicks(again, 'Retry');
    expect(me.sees({ channel: me.dm })[0].shows).toContain('Ran shell.deploy');
    expect(me.sees().flatMap(buttonLabels)).not.toContain('Retry');
    const audit = await bot.db.selectFrom('audit').selectAll().where('person', '=', me.id).orderBy('seq').execute();
    const outcomes = audit.filter(({ action }) => action === 'wrote').map(({ detail }) => detail.outcome);
    expect(outcomes).toEqual(['failed', 'failed', 'done']);
  });

  test('is told in the person’s language, and in a channel it mentions them', async () => {
    me = bot.newPerson({ locale: 'zh-CN' });
    bot.slack.addChannel({ id: 'C0OPS', name: 'ops', members: [me.id], botIsMember: true });
    await me.says('@errand 上线服务', { channel: 'C0OPS' });
    await me.clicks(await appears(me, '批准'), '批准');
    const notice = me.sees().at(-1);
    expect(notice.shows).toContain('shell.deploy 失败，退出码为 1');
    expect(JSON.stringify(notice.blocks)).toContain(me.id);
  });

  test.each([
    ['killed', /was killed by SIGKILL.*may have changed/s],
    ['late', /ran past its limit of 0\.3 s.*halfway.*may have changed/s],
    ['missing', /could not start.*Nothing was changed/s],
  ])('shell.%s fails its task', async (name, says) => {
    expect((await me.runs(`/errand tool shell.${name}`)).shows).toMatch(says);
    const task = await bot.db.selectFrom('tasks').selectAll().where('person', '=', me.id).executeTakeFirstOrThrow();
    expect([task.status, task.checkpoint.steps[0].status]).toEqual(['failed', 'failed']);
  });

  test('stops a workflow, whose retry does not repeat it even when it throws an error of its own', async () => {
    work = async (task) => {
      await task.call('shell.drain').catch((error) => Promise.reject(new Error(`No drain: ${error.output.stderr}`)));
      await task.call('shell.reboot');
    };
    await me.says('patch it');
    expect((await failure()).shows).toContain('No drain: pods remain');
    expect(journal()).toEqual(['drain']);
  });

  test('and is caught does not run again when the step goes on after an approval', async () => {
    work = async (task) => {
      const error = await task.call('shell.drain').catch((thrown) => thrown);
      await task.call('shell.reboot');
      return error instanceof ToolError && error.output.exitCode;
    };
    await me.says('patch it');
    await me.clicks(await appears(me, 'Approve'), 'Approve');
    expect([me.sees({ channel: me.dm })[0].shows, journal()]).toEqual([
      expect.stringContaining('Patched: 3'),
      ['drain', 'reboot'],
    ]);
  });

  test('returns if its caller allows that exit code, and no other', async () => {
    expect((await me.says('try draining')).shows).toContain('Ran shell.drain');
    work = async (task) => (await task.call('shell.drain', {}, { allowExitCodes: [3] })).output.exitCode;
    expect((await me.says('patch it')).shows).toContain('Patched: 3');
    work = (task) => task.call('shell.drain', {}, { allowExitCodes: [1] });
    expect((await me.says('patch it')).shows).toContain('exit code 3');
  });

  test('is a failed task, step and write in the API', async () => {
    const api = await callerOf(bot, me);
    const { id } = await api.asks('/errand tool shell.drain');
    await bot.idle();
    expect((await api.get(`/tasks/${id}`)).body).toMatchObject({
      status: 'failed',
      cause: expect.stringContaining('pods remain'),
      steps: [{ status: 'failed', calls: [{ status: 'failed' }] }],
      effects: [{ status: 'failed' }],
    });
  });
});

test('a cancelled command keeps its lock until it has ended', async () => {
  await bot.slack.command({ user: me.id, channel: me.dm, command: '/errand', text: 'tool shell.lingers' });
  await until(() => journal().length > 0, 'the command');
  await bot.slack.click({ user: me.id, message: await appears(me, 'Cancel'), label: 'Cancel' });
  await bot.newPerson().runs('/errand tool shell.drain');
  expect(journal()).toEqual(['begin', 'end', 'drain']);
});

test('a write whose own code faults its arguments is not said to have changed nothing', async () => {
  const { shows } = await me.runs('/errand tool ops.deploy {"service": "half", "env": "staging"}');
  expect(shows).toMatch(/Row 3 is invalid.*may have changed/s);
});

describe('a tool that only its server calls read-only', () => {
  test('is not repeated after a time-out, by itself or by a state’s retry, but is by a person', async () => {
    hanging = 1;
    work = async (task) =>
      (await task.call('ops.echo').catch(({ message }) => Promise.reject(new Error(message)))).text;
    await me.says('patch it');
    const card = await failure();
    expect(card.shows).toMatch(/did not call it again.*within 1 s.*cannot rule out a change/s);
    expect([sent, card.shows.includes('Nothing was changed')]).toEqual([['echo'], false]);
    await me.clicks(card, 'Retry');
    expect([sent, me.sees({ channel: me.dm })[0].shows]).toEqual([
      ['echo', 'echo'],
      expect.stringContaining('Patched: echo got'),
    ]);
  });

  test('gives its first answer again when its step runs again', async () => {
    const answers: string[] = [];
    work = async (task) => {
      if (answers.push((await task.call('ops.echo')).text) === 1) throw new Error('Not yet');
    };
    await me.says('patch it');
    await appears(me, 'Patched');
    expect([sent, answers]).toEqual([['echo'], ['echo got {}', 'echo got {}']]);
  });

  test('that reports an error is not said to have changed nothing', async () => {
    const { shows } = await me.runs('/errand tool ops.reply {"isError": true}');
    expect(shows).toMatch(/failed.*cannot rule out a change/s);
  });

  test.each(['echo', 'deploy {"service": "api", "env": "staging"}'])(
    'is repeated once the config vouches for it: %s',
    async (call) => {
      hanging = 1;
      expect((await me.runs(`/errand tool known.${call}`)).shows).toContain('Ran known.');
      expect(sent).toHaveLength(2);
    },
  );
});
