import { type Selectable, sql } from 'kysely';
import { json } from '../database/json.ts';
import type { Db, PeopleTable } from '../database/schema.ts';
import type { Identity } from '../types/request.ts';

export type PersonRow = Omit<Selectable<PeopleTable>, 'directChannel'>;
/** What Slack says of a person. */
export type Seen = Omit<PersonRow, 'lastLanguage' | 'preferences'>;

const COLUMNS = sql.raw('workspace, id, name, slack_zone, locale, standing, last_language, preferences, refreshed_at');

export async function findPeople(db: Db, people: Identity[]): Promise<(PersonRow | undefined)[]> {
  const wanted = people.map(({ workspace, person }) => ({ workspace, person }));
  const { rows } = await sql<PersonRow>`
    select found.* from jsonb_to_recordset(${json(wanted)}) as who(workspace text, person text),
      lateral (select ${COLUMNS} from people where workspace = who.workspace and id = who.person limit 1) found
  `.execute(db);
  return people.map((who) => rows.find(({ workspace, id }) => workspace === who.workspace && id === who.person));
}

export async function savePeople(db: Db, people: Seen[]): Promise<PersonRow[]> {
  const latest = [...new Map(people.map((seen) => [`${seen.workspace}:${seen.id}`, seen])).values()];
  const { rows } = await sql<PersonRow>`
    insert into people (workspace, id, name, slack_zone, locale, standing, refreshed_at)
    select * from jsonb_to_recordset(${json(latest)})
      as p(workspace text, id text, name text, "slackZone" text, locale text, standing text, "refreshedAt" timestamptz)
    on conflict (workspace, id) do update set
      name = excluded.name, slack_zone = excluded.slack_zone, locale = excluded.locale,
      standing = excluded.standing, refreshed_at = excluded.refreshed_at
    returning ${COLUMNS}`.execute(db);
  return people.flatMap((seen) => rows.filter(({ workspace, id }) => workspace === seen.workspace && id === seen.id));
}

/** Those of these people who have used Errand, as last seen. */
export function knownPeople(db: Db, workspace: string, ids: string[]) {
  return db
    .selectFrom('people')
    .select(['id', 'name', 'standing', 'refreshedAt'])
    .where('workspace', '=', workspace)
    .where(sql<boolean>`id = any(${ids}::text[])`)
    .execute();
}
