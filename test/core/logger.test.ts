import { expect, test } from '@jest/globals';
import { createLogger, Outage } from '../../src/core/logger.ts';

test('an outage stands for the warnings of its cause until it ends, and hides no others', () => {
  const lines: object[] = [];
  const log = createLogger('info', [], { write: (line) => lines.push(JSON.parse(line)) });
  const outage = new Outage(log, 'down', 'up');
  outage.ended();
  for (const _ of [1, 2, 3]) {
    outage.failed('refused');
    log.warn({ cause: 'refused' }, 'could not poll');
  }
  log.warn({ cause: 'disk full' }, 'another cause');
  log.child({ taskId: 't' }).warn({ cause: 'refused' }, 'a task');
  log.error({ cause: 'refused' }, 'an error');
  outage.ended();
  log.warn({ cause: 'refused' }, 'afterwards');
  expect(lines).toMatchObject([
    { msg: 'down', cause: 'refused' },
    { msg: 'another cause' },
    { msg: 'a task' },
    { msg: 'an error' },
    { msg: 'up', warningsLeftOut: 3 },
    { msg: 'afterwards' },
  ]);
});
