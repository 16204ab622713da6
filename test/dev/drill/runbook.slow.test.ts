import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, jest, test } from '@jest/globals';
import { listenOnLoopback } from '../../../src/dev/drill/stage/loopback.ts';
import { drill, RELEASE_CONFIG, useFolder } from './support.ts';

jest.setTimeout(600_000);

const file = useFolder();

test.concurrent('a runbook of the config is killed at a call, and nothing real is started or called', async () => {
  const marker = join(dirname(file('empty', '')), 'marker');
  let connections = 0;
  const pager = await listenOnLoopback(createServer(() => void connections++));
  const { code, report, output } = await drill(
    ['--runbook', 'release', 'service=api', '--faults', 'kill', '--at', 'call shell.unship', '--tasks', '2', '--json'],
    { ERRAND_CONFIG: RELEASE_CONFIG, MARKER: marker, PAGER_URL: `http://127.0.0.1:${pager.port}/` },
  );
  await pager.close();

  expect(existsSync(marker)).toBe(false);
  expect(connections).toBe(0);
  expect(output).toMatch(/Playing release .*service="api".*env="prod"/);
  expect(report.failures).toEqual([]);
  expect(report.faults['none (rehearsal)']).toMatchObject({ runs: 11 });
  expect(report.faults.kill).toMatchObject({ faulted: 2, troubled: 2 });
  expect(code).toBe(0);
});

test.concurrent('a runbook that undoes its steps in the wrong order is found out', async () => {
  const args = ['runbook', '--faults', 'kill', '--patience', '20', '--json'];
  const { code, report } = await drill(args, { WITHOUT: 'undoing in reverse' }, ['without-safeguard']);
  expect(report.failures).toMatchObject([{ scenario: 'runbook/roll-back-check' }]);
  expect(report.failures[0].findings).toContainEqual({
    count: 'lost',
    what: 'Undo Drain ran before Undo Install had finished',
  });
  expect(code).toBe(1);
});
