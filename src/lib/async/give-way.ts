import { setImmediate as nextTurn } from 'node:timers/promises';

/** An answer takes a few dozen turns of the event loop, and each may follow a slice. */
const SLICE_MS = 4;

let sliceEnds = 0;
let lastInLine: Promise<void> = Promise.resolve();

/**
 * Await this between the small steps of a long job. Long jobs share one slice of each turn of the event loop, in
 * rotation, so that no number of them holds it.
 */
export async function giveWay(): Promise<void> {
  if (performance.now() < sliceEnds) return;
  lastInLine = lastInLine.then(() => nextTurn());
  await lastInLine;
  sliceEnds = performance.now() + SLICE_MS;
}

/** Like `map`, for a list that may be long. A list of one waits for nobody. */
export async function mapGivingWay<Item, Mapped>(
  items: readonly Item[],
  map: (item: Item) => Mapped,
): Promise<Mapped[]> {
  const mapped: Mapped[] = [];
  for (const item of items) {
    if (mapped.length > 0) await giveWay();
    mapped.push(map(item));
  }
  return mapped;
}

/** Longer than any step of an ordinary request. */
const LONG_STEP_MS = 20;

/** Between steps that are usually quick, and whose callers should then wait for nobody. `began` is by `performance`. */
export async function giveWayIfSlow(began: number): Promise<void> {
  if (performance.now() - began > LONG_STEP_MS) await giveWay();
}
