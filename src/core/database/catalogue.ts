import { sql } from 'kysely';
import type { Db } from './schema.ts';

export interface Column {
  name: string;
  /** As SQL writes it, such as `text[]`. */
  type: string;
}

export interface Table {
  name: string;
  /** Without those that the database computes. */
  columns: Column[];
}

/** Every table, sequence, function and type of the schema that Errand works in. */
export const OBJECTS_IN_SCHEMA = sql`
  select objid as oid, type, identity from pg_depend, pg_identify_object(classid, objid, 0)
  where refclassid = 'pg_namespace'::regclass
    and refobjid = (select oid from pg_namespace where nspname = current_schema())`;

/** Those that a migration made. The database may be shared with another program. */
export const OWN_OBJECTS = sql`select * from (${OBJECTS_IN_SCHEMA}) found join migrated_objects using (type, identity)`;

export async function hasTable(db: Db, name: string): Promise<boolean> {
  const { rows } = await sql`select where to_regclass(${name}) is not null`.execute(db);
  return rows.length > 0;
}

/** Read from the catalogue, so that no new table or column can be forgotten. */
export async function ownTables(db: Db): Promise<Table[]> {
  const { rows } = await sql<Table>`
    select relname::text as name,
      jsonb_agg(jsonb_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) order by attnum) as columns
    from pg_class c join pg_attribute on attrelid = c.oid
    where relkind = 'r' and attnum > 0 and not attisdropped and attgenerated = ''
      and c.oid in (select oid from (${OWN_OBJECTS}) own where type = 'table')
    group by relname order by relname`.execute(db);
  return rows;
}
