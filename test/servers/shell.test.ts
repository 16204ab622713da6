import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { until } from '../support/bot.ts';
import { launch } from '../support/process.ts';
import { useFolder } from './files-session.ts';

const { folder, put, open } = useFolder();

async function command(entry: object) {
  const shell = await open('shell', { folder: '.', commands: { run: { risk: 'read', ...entry } } });
  return (args = {}, options = {}) => shell.call('run', args, options);
}

const script = (source: string) => ['sh', '-c', source];

/** A child that has ended may linger as a zombie until something reaps it. */
function isRunning(pidFile: string) {
  const pid = readFileSync(join(folder, pidFile), 'utf8').trim();
  try {
    process.kill(Number(pid), 0);
    const state = existsSync('/proc/self')
      ? readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ')[2]
      : execFileSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' });
    return !state.startsWith('Z');
  } catch {
    return false;
  }
}

describe('arguments', () => {
  const PRINT = {
    run: ['printf', '[%s]', '{text}', '--count={count}', '{loud}', '{env}'],
    arguments: {
      text: { description: 'Any text' },
      count: { type: 'integer', description: 'How many', optional: true },
      loud: { type: 'boolean', flag: '-v', description: 'Say more' },
      env: { choices: ['staging'], description: 'Where', optional: true },
    },
  };

  test('each stays one word, which no shell reads', async () => {
    const print = await command(PRINT);
    const text = 'a b; touch x $(touch y) `z` * {count} $& 周报';
    expect((await print({ text })).stdout).toBe(`[${text}]`);
    expect((await print({ text: 'a', count: 3, loud: true, env: 'staging' })).stdout).toBe(
      '[a][--count=3][-v][staging]',
    );
  });

  test.each([{}, { text: '--help' }, { text: 'a', count: 'x' }, { text: 'a', env: 'prod' }, { text: 'a', more: 1 }])(
    '%j is refused',
    async (args) => {
      expect((await (await command(PRINT))(args)).problem).toMatch(/^(invalid|bad_argument)$/);
    },
  );

  test.each([
    [['{text}'], /fixed program/],
    [['ls'], /must use the argument/],
    [['ls', '--{text}'], /name an option/],
    [script('echo {text}'), /shell script/],
    ['echo {text}', /must be a list/],
  ])('the config %j is refused', async (run, cause) => {
    await expect(command({ run, arguments: { text: { description: 'Any text' } } })).rejects.toThrow(cause);
  });
});

describe('a command', () => {
  test('runs in its folder, with PATH and its own variables alone', async () => {
    put('work/a', '');
    expect((await (await command({ run: ['pwd'], folder: 'work' }))()).stdout).toBe(`${join(folder, 'work')}\n`);
    const { stdout } = await (await command({ run: ['env'], env: { STAGE: 1 } }))();
    expect(stdout.trim().split('\n')).toEqual([`PATH=${process.env.PATH}`, 'STAGE=1']);
  });

  test('that fails gives its code and both streams; one that is missing says so', async () => {
    const failing = await command({ run: script('printf "1%%\\r\\033[1m99%%\\033[0m\\n"; echo no >&2; exit 3') });
    expect(await failing()).toMatchObject({
      problem: 'command_failed',
      message: 'The command ended with exit code 3.\nno',
      succeeded: false,
      exitCode: 3,
      stdout: '99%\n',
      stderr: 'no\n',
    });
    expect(await (await command({ run: ['no-such-program'] }))()).toMatchObject({ problem: 'not_started' });
  });

  test('does not fail with an exit code that its config allows, but does on a signal', async () => {
    const differs = await (await command({ run: script('exit 1'), allowExitCodes: [1] }))();
    expect([differs.problem, differs.exitCode]).toEqual([undefined, 1]);
    const killed = await (await command({ run: script('kill -9 $$'), allowExitCodes: [1, 137] }))();
    expect(killed).toMatchObject({ problem: 'command_failed', signal: 'SIGKILL' });
  });

  test('that answers its time-out by exiting with 0 has still failed', async () => {
    const polite = await command({ run: script('trap "exit 0" TERM; sleep 60 & wait'), timeoutSeconds: 0.3 });
    expect(await polite()).toMatchObject({ problem: 'command_failed', succeeded: false, timeoutSeconds: 0.3 });
  });

  test('keeps the start and the end of a long log', async () => {
    const { stdout, truncated } = await (await command({ run: ['seq', '200000'] }))();
    expect(truncated).toBe(true);
    expect(stdout).toMatch(/^1\n2\n.*characters left out.*\n200000\n$/s);
    expect(stdout.length).toBeLessThan(32_100);
  });

  test('reports its tail while it runs', async () => {
    const run = await command({ run: script('echo begun; until [ -e go ]; do sleep 0.05; done; echo ended') });
    const tails: string[] = [];
    const running = run({}, { onprogress: ({ message }) => tails.push(message) });
    await until(() => tails.length > 0);
    put('go', '');
    expect([tails[0], (await running).stdout]).toEqual(['begun', 'begun\nended\n']);
  });

  test('past its time-out is ended with its children, even those that ignore the signal', async () => {
    const stubborn = script('trap "" TERM; sleep 60 & echo $! > late.pid; echo waiting; wait');
    const result = await (await command({ run: stubborn, timeoutSeconds: 1, risk: 'write' }))();
    expect(result).toMatchObject({
      problem: 'command_failed',
      message: expect.stringMatching(/limit of 1 s.*\nwaiting/),
    });
    await until(() => !isRunning('late.pid'), 'the child to end');
  });

  (process.platform === 'linux' ? test : test.skip)(
    'dies with a host that gets SIGKILL, and so do its children in other groups and sessions',
    async () => {
      const children = 'sleep 60 & echo $! > child.pid; setsid sleep 60 & echo $! > apart.pid';
      const words = script(`trap "" TERM HUP; echo $$ > own.pid; ${children}; echo begun; wait`);
      const host = launch(
        [
          '--input-type=module',
          '-e',
          `
      import { runProcess } from './servers/shell/run-process.ts';
      const launch = ${JSON.stringify({ words, folder })};
      await runProcess({ ...launch, env: process.env, signal: new AbortController().signal, onOutput: console.log });`,
        ],
        {},
      );
      await host.prints(/begun/);
      const all = ['own.pid', 'child.pid', 'apart.pid'];
      expect(all.filter(isRunning)).toEqual(all);
      await host.kill('SIGKILL');
      await until(() => !all.some(isRunning), 'the command and its children to end');
    },
  );

  test('that is cancelled is ended with its children', async () => {
    const run = await command({ run: script('sleep 60 & echo $! > new.pid; mv new.pid cancelled.pid; wait') });
    const cancel = new AbortController();
    const running = run({}, { signal: cancel.signal });
    await until(() => existsSync(join(folder, 'cancelled.pid')));
    expect(isRunning('cancelled.pid')).toBe(true);
    cancel.abort();
    await expect(running).rejects.toThrow();
    await until(() => !isRunning('cancelled.pid'), 'the child to end');
  });
});
