import type { Due } from './due.ts';
import { zoneNamed } from './zone.ts';

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** What a clock shows, as the milliseconds of that same reading in UTC. Sums on it know no daylight saving. */
export type WallTime = number;

function offsetAt(instant: number, zone: string): number {
  return Math.round(zoneNamed(zone).offset(instant)) * MINUTE_MS;
}

export function wallTimeAt(instant: number, zone: string): WallTime {
  return instant + offsetAt(instant, zone);
}

/**
 * A doubled time is its first pass, and a skipped one moves forward by the gap. Luxon picks between the passes by
 * today's offset, so its answer would change with the season.
 */
export function instantOf(wall: WallTime, zone: string): number {
  const before = offsetAt(wall - DAY_MS, zone);
  if (offsetAt(wall - before, zone) === before) return wall - before;
  const after = offsetAt(wall + DAY_MS, zone);
  return offsetAt(wall - after, zone) === after ? wall - after : wall - before;
}

export function formatWallTime(wall: WallTime): string {
  return new Date(wall).toISOString().slice(0, 19);
}

export function dueAt(instant: number, zone: string): Due {
  const offset = offsetAt(instant, zone);
  const size = formatWallTime(Math.abs(offset)).slice(11, 16);
  return `${formatWallTime(instant + offset)}${offset < 0 ? '-' : '+'}${size}`;
}
