import { sql } from 'kysely';
import type { Db } from '../database/schema.ts';
import { CALLED_OFF } from '../types/delivery.ts';

export const TROUBLE_DAYS = 7;

/** Of the message that tells a requester what has become of this one. */
export const noticeId = (id: string): string => `notice.${id}`;

/**
 * Holds for a row of `outbox` that somebody misses. An ephemeral with anything to say has gone to the DM, and a
 * progress edit is followed by the answer.
 */
export const IN_TROUBLE = sql<boolean>`(outbox.error is not null and outbox.sent_version < outbox.version
  and outbox.error <> ${sql.lit(CALLED_OFF)} and outbox.address->>'kind' <> 'ephemeral' and outbox.urgency <> 'progress')`;

/** Messages to one place that met one error. It holds nothing of what they say. */
export interface Trouble {
  undelivered: boolean;
  /** Null for a person's DM or App Home. */
  channel: string | null;
  person: string | null;
  home: boolean;
  error: string;
  count: number;
}

/** What waits after a failure, and what has lately been refused for good. The worst first. */
export async function readTrouble(db: Db, { person }: { person?: string } = {}): Promise<Trouble[]> {
  const { rows } = await sql<Trouble>`
    select undelivered_at is not null as undelivered, place.channel, error, address->>'kind' = 'home' as home,
      case when place.channel is null then person end as person, count(distinct seq)::int as count
    from outbox, lateral (
      select substring(coalesce(
        outbox.channel, address->>'channel',
        (select coalesce(parent.channel, parent.address->>'channel') from outbox parent
          where parent.id = outbox.address->>'parentId')) from '^[CG].*') as channel) place
    where ${IN_TROUBLE} and ${person === undefined ? sql`true` : sql`person = ${person}`}
      and coalesce(undelivered_at > now() - ${TROUBLE_DAYS} * interval '1 day', failures > 0)
    group by 1, 2, 3, 4, 5 order by count desc, 2, 5, 3`.execute(db);
  return rows;
}
