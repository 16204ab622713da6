import { createServer } from 'node:net';
import { expect, jest, test } from '@jest/globals';
import pg from 'pg';
import { listenOnLoopback } from '../../../src/dev/drill/stage/loopback.ts';
import { drill, POSTGRES, useFolder } from './support.ts';

jest.setTimeout(600_000);

const file = useFolder();
const ZERO = { lost: 0, repeated: 0, doubled: 0, unapproved: 0, stuck: 0, untrue: 0 };
const database = POSTGRES ? ['--postgres', POSTGRES] : [];

test.concurrent('a short drill of the built-in scenarios ends with all six counts at zero', async () => {
  const faults = ['kill', 'duplicate-event', 'reordered-event', 'double-click', 'rate-limit', 'dropped-reply'];
  faults.push('failing-model', 'dropped-socket', 'dead-server', 'refusing-server', 'refused-message', 'refusing-slack');
  faults.push('published-limits', ...(POSTGRES ? ['database-restart'] : []));
  const args = [...database, '--faults', faults.join(), '--tasks', '30', '--seed', '1', '--parallel', '3', '--json'];
  // It stands for the real database, which the drill must leave alone.
  let connections = 0;
  const real = await listenOnLoopback(createServer(() => void connections++));
  const { code, report, output } = await drill(args, { DATABASE_URL: `postgres://127.0.0.1:${real.port}/real` });
  await real.close();

  expect(connections).toBe(0);
  expect(report.failures).toEqual([]);
  expect(report.total).toMatchObject({ ...ZERO, faulted: 30 });
  expect(Object.keys(report.faults).sort()).toEqual([...faults, 'none (rehearsal)'].sort());
  expect(output).toMatch(/\d+ s {2}\d+ of \d+ runs played; so far 30 faulted and 0 wrong/);
  expect(code).toBe(0);
});

test.concurrent('the extension example is drilled from its own file, and the report is a table', async () => {
  const args = ['examples/focus/focus-drill.yaml', '--faults', 'kill,dst-night', '--at', 'files.write'];
  const { code, output } = await drill([...args, '--seed', '1', '--parallel', '2']);
  expect(output).toMatch(/^fault +runs +faulted +troubled +lost +repeated +doubled +unapproved +stuck +untrue$/m);
  expect(output).toMatch(/^kill +\d+ +4 +\d+ +0 +0 +0 +0 +0 +0\ndst-night +\d+ +2 +\d+ +0 +0 +0 +0 +0 +0$/m);
  expect(code).toBe(0);
});

test.concurrent("a user's workflow, on their own server, with a form, a reply and a second person", async () => {
  const scenario = file(
    'deploy.json',
    JSON.stringify({
      config: {
        extensions: [`${process.cwd()}/test/dev/drill/fixtures/deploy.ts`],
        mcpServers: { ops: { command: process.execPath, args: [`${process.cwd()}/test/dev/drill/fixtures/ops.ts`] } },
        tools: { 'ops.deploy': { approvers: ['U0APPROVER'] } },
      },
      script: [
        { say: 'deploy' },
        { click: 'Name it', fill: { service: 'web {id}' } },
        { see: 'Which version' },
        { reply: 'v2' },
        { click: 'Approve', by: 'U0APPROVER' },
        { see: '^Deployed web {id} v2' },
      ],
      writes: [{ tool: 'ops.deploy', approval: 'Approve' }],
    }),
  );
  const { report } = await drill([scenario, '--faults', 'kill', '--at', 'call ops.deploy', '--seed', '1', '--json']);
  expect(report.failures).toEqual([]);
  // Before the call and after it, the person is asked whether it happened.
  expect(report.faults.kill).toMatchObject({ faulted: 2, troubled: 2, ...ZERO });
});

(POSTGRES ? test.concurrent : test.skip)(
  'on PostgreSQL, the database that --postgres names is left as it was',
  async () => {
    const client = new pg.Client({ connectionString: POSTGRES });
    await client.connect();
    const tables = async () => (await client.query('select tablename from pg_tables order by 1')).rows;
    const before = await tables();
    const wrong = file('wrong.yaml', 'script: [{say: buy milk}, {see: Added}, {see: Bought}]');
    const { code, output } = await drill([wrong, ...database, '--patience', '5']);
    expect(await tables()).toEqual(before);
    await client.end();
    expect(output).toMatch(/wrong, with no fault\n {2}lost: line 3 of the script: .*\/Bought\/\n {2}> Added/);
    expect(code).toBe(1);
  },
);

test.each([
  [
    ['no-such'],
    /no scenario file .*no-such\. The built-in scenarios are agent, channel, decisions, draft, handover, night, runbook, ticket, todo/,
  ],
  [['--faults', 'flood'], /there is no "flood"\. Choose from kill,/],
  [['--faults', 'database-restart'], /needs --postgres/],
  [['--postgres', 'mysql://127.0.0.1/'], /--postgres is not a usable address/],
  [['--runbook', 'patch'], /There is no runbook “patch”\. None is set up/],
  [['--runbook', 'patch', 'web-1'], /write each value as name=value/],
  [['--tasks', '0'], /whole number from 1/],
])('errand drill %j cannot run, and says why', async (args, reason) => {
  const { code, output } = await drill(args);
  expect(output).toMatch(reason);
  expect(code).toBe(2);
});
