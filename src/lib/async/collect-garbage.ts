import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const LOOK_MS = 25;
const MAX_GROWTH_BYTES = 16 * 2 ** 20;

/** Buffers, and texts and lists of over a few hundred kilobytes. Ordinary requests make next to none. */
function largeBytes(): number {
  const spaces = getHeapSpaceStatistics().filter(({ space_name }) => space_name.endsWith('large_object_space'));
  return spaces.reduce((sum, { space_used_size }) => sum + space_used_size, getHeapStatistics().external_memory);
}

/** V8 lets 64 MB of dead buffers pile up before it looks at them, and has no setting for that. */
export function collectLargeGarbage(): void {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  let least = largeBytes();
  setInterval(() => {
    const bytes = largeBytes();
    least = Math.min(least, bytes);
    if (bytes - least < MAX_GROWTH_BYTES) return;
    collect();
    least = largeBytes();
  }, LOOK_MS).unref();
}
