import type { RawBuilder } from 'kysely';
import type { Retention } from '../config/operations.ts';
import type { Db } from '../database/schema.ts';

type Condition = RawBuilder<unknown>;

/** How erasure and retention treat a feature's tables, by their names in SQL. */
export interface TableRules {
  /** Which rows are a person's own, where that is not those whose `person` column names them. */
  ownRows?: Record<string, (person: string) => Condition>;
  /** A row of any table that has such a column goes with the row that it refers to. */
  parents?: { table: string; column: string; type: string; refersToOwn(person: string): Condition }[];
  /** Erasure deletes no row of these, and only replaces the person's id. */
  nobodys?: string[];
  /** Files to delete with the person's rows. */
  filesOf?(db: Db, person: string): Promise<string[]>;
  expiring?: Expiry[];
  /** By table, when the row `r` is still needed though it is past its time. */
  stillNeeded?: Record<string, Condition>;
}

/** Rows that go after a time. */
export interface Expiry {
  table: string;
  after: keyof Retention;
  /** Below every id of the table. */
  start: string;
  /** Of the row `r`. */
  goes(before: RawBuilder<unknown>): RawBuilder<unknown>;
}
