import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { batched } from '../../src/lib/async/batch.ts';

/** Its pauses last until `resume`. */
function pausing() {
  const batches: number[][] = [];
  const pause = Promise.withResolvers<void>();
  const call = batched(
    async (items: number[]) => {
      batches.push(items);
      return items;
    },
    () => pause.promise,
  );
  return { batches, call, resume: pause.resolve };
}

test('after a shared call, those who come during the pause share one call', async () => {
  const { batches, call, resume } = pausing();
  await Promise.all([call(1), call(2)]);
  const later: Promise<number>[] = [];
  for (const item of [3, 4, 5]) {
    later.push(call(item));
    await nextTurn();
    await nextTurn();
  }
  resume();
  expect(await Promise.all(later)).toEqual([3, 4, 5]);
  expect(batches).toEqual([
    [1, 2],
    [3, 4, 5],
  ]);
});

test('a lone caller waits for no pause', async () => {
  const { batches, call } = pausing();
  for (const item of [1, 2, 3]) await call(item);
  expect(batches).toEqual([[1], [2], [3]]);
});

test('a full batch waits for no pause', async () => {
  const { batches, call } = pausing();
  await Promise.all(Array.from({ length: 400 }, (_, item) => call(item)));
  expect(batches.map(({ length }) => length)).toEqual([200, 200]);
});
