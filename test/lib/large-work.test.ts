import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { inTurn } from '../../src/lib/async/large-work.ts';

test('large work runs one at a time, the smallest first, and a failure frees the turn', async () => {
  const events: string[] = [];
  const job = (size: number) =>
    inTurn(size, async () => {
      events.push(`begin ${size}`);
      await nextTurn();
      events.push(`end ${size}`);
      if (size === 5) throw new Error('failed');
    });
  await Promise.allSettled([job(5), job(9), job(1)]);
  expect(events).toEqual(['begin 5', 'end 5', 'begin 1', 'end 1', 'begin 9', 'end 9']);
});

test('work that has the turn does not wait for it again', async () => {
  expect(await inTurn(1, () => inTurn(1, async () => 'inner'))).toBe('inner');
});
