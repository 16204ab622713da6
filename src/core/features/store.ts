import { sql } from 'kysely';
import { messageOf } from '../../lib/errors.ts';
import { storableText } from '../database/json.ts';
import type { Db } from '../database/schema.ts';
import { FinalError } from '../errors.ts';
import type { Logger } from '../logger.ts';

/** A feature's own values, by key. They are in every export, and outlast restarts and retention. */
export interface Store {
  get<Value>(key: string): Promise<Value | undefined>;
  /** The value must survive JSON. One that is a `person`'s own is deleted when they are erased. */
  set(key: string, value: unknown, options?: { person?: string }): Promise<void>;
  /** Those whose keys begin so, in the order of their keys. `after` is the last key of the page before. */
  list<Value>(
    prefix: string,
    page?: { after?: string },
  ): Promise<{ key: string; value: Value; person: string | null }[]>;
  /** Tells whether it was there. */
  delete(key: string): Promise<boolean>;
  /** Deletes all whose keys begin so. */
  clear(prefix: string): Promise<void>;
}

const MAX_KEY_LENGTH = 500;
const MAX_VALUE_LENGTH = 100_000;
const PAGE = 200;

export function createFeatureStore(db: Db, owner: { workspace: string; feature: string }, log?: Logger): Store {
  const isOwn = sql<boolean>`workspace = ${owner.workspace} and feature = ${owner.feature}`;
  // The comparison is what lets a plan that was made for any prefix use the index.
  const beginsWith = (prefix: string) => sql<boolean>`key >= ${checked(prefix)} and starts_with(key, ${prefix})`;
  const rows = db
    .selectFrom('featureValues')
    .select(['key', 'person', sql<string>`value #>> '{}'`.as('text')])
    .where(isOwn);
  const deletion = db.deleteFrom('featureValues').where(isOwn);
  const store: Store = {
    async get(key) {
      const row = await rows.where('key', '=', checked(key)).executeTakeFirst();
      return row && JSON.parse(row.text);
    },
    async set(key, given, { person = null }: { person?: string | null } = {}) {
      const text: string | undefined = JSON.stringify(given);
      if (text === undefined) throw new FinalError(`The value for "${key}" cannot be stored: it is not JSON.`);
      if (text.length > MAX_VALUE_LENGTH) {
        throw new FinalError(`The value for "${key}" is over the limit of ${MAX_VALUE_LENGTH} characters of JSON.`);
      }
      // As a string, since jsonb would reorder an object's keys and refuse some characters.
      const value = sql`to_jsonb(${text}::text)`;
      await db
        .insertInto('featureValues')
        .values({ ...owner, key: checked(key), person, value })
        .onConflict((conflict) => conflict.columns(['workspace', 'feature', 'key']).doUpdateSet({ person, value }))
        .execute();
    },
    async list(prefix, { after } = {}) {
      const page = rows.where(beginsWith(prefix)).orderBy('key').limit(PAGE);
      const found = await (after === undefined ? page : page.where('key', '>', checked(after))).execute();
      return found.map(({ text, ...row }) => ({ ...row, value: JSON.parse(text) }));
    },
    delete: async (key) => (await deletion.where('key', '=', checked(key)).executeTakeFirst()).numDeletedRows > 0n,
    clear: async (prefix) => void (await deletion.where(beginsWith(prefix)).execute()),
  };
  // A write that nobody awaits must not end the process when it fails.
  const logged = <Value>(write: Promise<Value>): Promise<Value> => {
    write.catch((error: unknown) =>
      log?.warn({ feature: owner.feature, cause: messageOf(error) }, 'a write to a store failed'),
    );
    return write;
  };
  return {
    ...store,
    set: (...given) => logged(store.set(...given)),
    delete: (key) => logged(store.delete(key)),
    clear: (prefix) => logged(store.clear(prefix)),
  };
}

function checked(key: string): string {
  if (typeof key === 'string' && key.length <= MAX_KEY_LENGTH && storableText(key) === key) return key;
  throw new FinalError(`A store's key must be well-formed text of at most ${MAX_KEY_LENGTH} characters.`);
}
