import { type RawBuilder, sql } from 'kysely';
import { DateTime } from 'luxon';

/** Whole days on one person's clock, up to today. */
export interface Period {
  days: string[];
  since: Date;
  /** The index in `days` of a time, or -1 if it is earlier. */
  dayOf(column: string): RawBuilder<number>;
}

export function lastDays(count: number, now: Date, zone: string): Period {
  const today = DateTime.fromJSDate(now, { zone });
  const starts = Array.from({ length: count }, (_, index) => today.minus({ days: count - 1 - index }).startOf('day'));
  // Worked out here, since the database may not know the zone.
  const bounds = `{${starts.map((start) => start.toISO()).join()}}`;
  return {
    days: starts.map((start) => start.toFormat('yyyy-MM-dd')),
    since: starts[0]?.toJSDate() ?? now,
    dayOf: (column) => sql`(width_bucket(${sql.ref(column)}, (select ${bounds}::text::timestamptz[])) - 1)`,
  };
}
