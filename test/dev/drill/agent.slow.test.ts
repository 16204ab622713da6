import { expect, jest, test } from '@jest/globals';
import { drill, POSTGRES } from './support.ts';

jest.setTimeout(600_000);

const ZERO = { lost: 0, repeated: 0, doubled: 0, unapproved: 0, stuck: 0, untrue: 0 };
const database = POSTGRES ? ['--postgres', POSTGRES] : [];

test.concurrent.each([
  ['at a sample of its points', ['--tasks', '12'], 12],
  ['halfway through each text that it streams', ['--at', 'the rest of model answer'], 2],
  ['on either side of its write', ['--at', 'call todos.add'], 2],
])('killed %s, the agent turns decisions into to-dos, and nothing is doubled', async (_when, points, faulted) => {
  const { code, report } = await drill([
    'decisions',
    ...database,
    '--faults',
    'kill',
    ...points,
    '--seed',
    '1',
    '--json',
  ]);
  expect(report.failures).toEqual([]);
  expect(report.faults.kill).toMatchObject({ faulted, ...ZERO });
  expect(code).toBe(0);
});
