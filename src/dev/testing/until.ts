import { setTimeout as sleep } from 'node:timers/promises';

/** Looks again and again, and gives the first thing found. `what` goes into the error if that takes over `ms`. */
export async function until<Found>(
  look: () => Found | Promise<Found>,
  what = 'the condition',
  ms = 30_000,
  pause: (waitedMs: number) => Promise<unknown> = (waitedMs) => sleep(Math.min(10 + waitedMs / 5, 100)),
): Promise<NonNullable<Found>> {
  for (const began = Date.now(); Date.now() - began < ms; await pause(Date.now() - began)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
