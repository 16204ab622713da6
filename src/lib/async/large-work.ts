import { AsyncLocalStorage } from 'node:async_hooks';

const waiting: { size: number; begin(): void }[] = [];
const current = new AsyncLocalStorage<{ open: boolean }>();
let busy = false;

/** Runs work that holds much memory, one at a time in the process. Of those that wait, the smallest goes first. */
export async function inTurn<Result>(size: number, work: () => Promise<Result>): Promise<Result> {
  // A hook that reads a file, in a call that has the turn, would wait for ever.
  if (current.getStore()?.open) return work();
  if (busy) await new Promise<void>((begin) => waiting.push({ size, begin }));
  busy = true;
  const turn = { open: true };
  try {
    return await current.run(turn, work);
  } finally {
    turn.open = false;
    const next = waiting.sort((a, b) => a.size - b.size).shift();
    busy = next !== undefined;
    next?.begin();
  }
}

/** Gives a large buffer's memory back now. The collector would let several pile up first. */
export function free(bytes: Uint8Array): void {
  if (ownsItsMemory(bytes)) (bytes.buffer as ArrayBuffer).transfer(0);
}

/** A small buffer is a slice of one that Node shares out. */
export function ownsItsMemory(bytes: Uint8Array): boolean {
  return bytes.length > Buffer.poolSize && bytes.length === bytes.buffer.byteLength;
}
