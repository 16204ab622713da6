import { expect, test } from '@jest/globals';
import { ConcurrencyLimit } from '../../src/lib/async/concurrency-limit.ts';

test('there is room for those who begin now and for one round more', async () => {
  const limit = new ConcurrencyLimit(2, 60_000);
  const held = Promise.withResolvers<void>();
  const rooms = [limit.room];
  let begun = 0;
  const passes = Array.from({ length: 4 }, () => {
    const passing = limit.pass(() => {
      begun += 1;
      return held.promise;
    });
    rooms.push(limit.room);
    return passing;
  });
  expect({ rooms, begun }).toEqual({ rooms: [4, 3, 2, 1, 0], begun: 2 });

  held.resolve();
  await Promise.all(passes);
  expect({ room: limit.room, begun }).toEqual({ room: 4, begun: 4 });
});
