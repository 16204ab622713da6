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

/** So many steps cost less than a wait for a turn would. */
const FEW = 20;

/** Like `map`, for a list that may be long. */
export async function mapGivingWay<Item, Mapped>(
  items: readonly Item[],
  map: (item: Item) => Mapped,
): Promise<Mapped[]> {
  if (items.length <= FEW) return items.map((item) => map(item));
  const mapped: Mapped[] = [];
  for (const item of items) {
    await giveWay();
    mapped.push(map(item));
  }
  return mapped;
}
