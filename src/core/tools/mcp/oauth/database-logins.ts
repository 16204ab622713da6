import type { Tool as McpTool } from '@modelcontextprotocol/sdk/types.js';
import { sql } from 'kysely';
import { newId } from '../../../../lib/ids.ts';
import type { Variables } from '../../../config/settings.ts';
import type { Db } from '../../../database/schema.ts';
import { FileLogins } from './file-logins.ts';
import { Keyring } from './keyring.ts';
import { type Grant, type LoginId, type LoginStore, type NotedTools, SHARED, type StoredLogin } from './store.ts';

/** A holder that dies holds the others up for this long. */
const CLAIM = sql<Date>`now() + interval '15 seconds'`;

function placeOf({ server, person, boundTo }: LoginId): string {
  return JSON.stringify([server, person, boundTo]);
}

/**
 * Logins as encrypted rows, which replicas with the same key share. The key's id is part of a row's primary key, so a
 * replica with another key cannot overwrite a login that it cannot read.
 */
export class DatabaseLogins implements LoginStore {
  readonly #db: Db;
  readonly #keys: Keyring;
  readonly #files: FileLogins;

  constructor(db: Db, variables: Pick<Variables, 'home' | 'env'>) {
    this.#db = db;
    this.#keys = new Keyring(variables);
    this.#files = new FileLogins(variables.home);
  }

  /** Takes over the logins that lie in files, and those under the former key. */
  async carryOver(): Promise<void> {
    for (const server of await this.#files.servers()) await this.#takeFile(server);
    await this.#reseal({});
  }

  async read(id: LoginId): Promise<StoredLogin> {
    const { server, person, boundTo } = id;
    if (person === SHARED) await this.#takeFile(server);
    await this.#reseal({ server, person });
    const rows = await this.#db
      .selectFrom('oauthLogins')
      .select(['keyId', 'sealed', 'revision'])
      .where((where) => where.and({ server, person, boundTo }))
      .execute();
    const key = this.#keys.current();
    const row = rows.find(({ keyId }) => keyId === key?.id);
    const grant = row && key?.open<Grant>(row.sealed, placeOf(id));
    if (row && grant) return { grant, revision: row.revision };
    return { grant: {}, revision: null, underOtherKey: !row && rows.length > 0 };
  }

  write(id: LoginId, grant: Grant): Promise<void> {
    return this.#save(id, grant);
  }

  async update(id: LoginId, revision: string, grant: Grant): Promise<void> {
    const sealed = this.#keys.forWriting().seal(grant, placeOf(id));
    await this.#change(id)
      .set({ sealed, revision: newId(), savedAt: new Date() })
      .where('revision', '=', revision)
      .execute();
  }

  /** Under every key. */
  async remove(id: LoginId): Promise<void> {
    const { server, person } = id;
    if (person === SHARED) await this.#files.remove(id);
    await this.#db
      .deleteFrom('oauthLogins')
      .where((where) => where.and({ server, person }))
      .execute();
  }

  async claim(id: LoginId, holder: string): Promise<boolean> {
    const { numUpdatedRows } = await this.#change(id)
      .set({ claimedBy: holder, claimedUntil: CLAIM })
      .where(sql<boolean>`(claimed_by is null or claimed_by = ${holder} or claimed_until < now())`)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0;
  }

  async release(id: LoginId, holder: string): Promise<void> {
    await this.#change(id).set({ claimedBy: null }).where('claimedBy', '=', holder).execute();
  }

  async noteTools(id: LoginId, tools: McpTool[]): Promise<void> {
    await this.#change(id)
      .set({ tools: JSON.stringify(tools) })
      .execute();
  }

  async notedTools({ server, boundTo }: LoginId): Promise<NotedTools[]> {
    const lists = await this.#db
      .selectFrom('oauthLogins')
      .select(['tools', sql<string[]>`array_agg(person)`.as('people')])
      .where((where) => where.and({ server, boundTo }))
      .groupBy('tools')
      .orderBy(sql`max(saved_at)`)
      .execute();
    return lists.map(({ people, tools }) => ({ people, tools: JSON.parse(tools) }));
  }

  async countUnderOtherKey({ server, boundTo }: LoginId): Promise<number> {
    const known = [this.#keys.current()?.id, this.#keys.former()?.id];
    const rows = await this.#db
      .selectFrom('oauthLogins')
      .select(['person', 'keyId'])
      .where((where) => where.and({ server, boundTo }))
      .execute();
    const people = new Set(rows.map(({ person }) => person));
    for (const { person, keyId } of rows) if (known.includes(keyId)) people.delete(person);
    return people.size;
  }

  #change({ server, person, boundTo }: LoginId) {
    const keyId = this.#keys.current()?.id ?? '';
    return this.#db.updateTable('oauthLogins').where((where) => where.and({ server, person, boundTo, keyId }));
  }

  /** With `savedAt` it is an older copy, and gives way to a row that is as new: its refresh token may be spent. */
  async #save(id: LoginId, grant: Grant, savedAt?: Date): Promise<void> {
    const key = this.#keys.forWriting();
    const { server, person, boundTo } = id;
    const values = { boundTo, sealed: key.seal(grant, placeOf(id)), revision: newId(), savedAt: savedAt ?? new Date() };
    await this.#db
      .insertInto('oauthLogins')
      .values({ server, person, keyId: key.id, tools: '[]', ...values })
      .onConflict((conflict) => {
        const update = conflict.columns(['server', 'person', 'keyId']).doUpdateSet(values);
        return savedAt ? update.where('oauthLogins.savedAt', '<', savedAt) : update;
      })
      .execute();
  }

  async #takeFile(server: string): Promise<void> {
    const found = await this.#files.find(server);
    if (!found) return;
    if (found.grant.tokens) await this.#save(found.id, found.grant, found.savedAt);
    // In a folder that is read-only it stays, and is older than the row from now on.
    await this.#files.remove(found.id).catch(() => {});
  }

  async #reseal(only: Partial<LoginId>): Promise<void> {
    const former = this.#keys.former();
    if (!former) return;
    const rows = await this.#db
      .selectFrom('oauthLogins')
      .select(['server', 'person', 'boundTo', 'sealed', 'savedAt', 'tools'])
      .where((where) => where.and({ ...only, keyId: former.id }))
      .execute();
    for (const { sealed, savedAt, tools, ...id } of rows) {
      const grant = former.open<Grant>(sealed, placeOf(id));
      if (grant) await this.#save(id, grant, savedAt);
      await this.#change(id).set({ tools }).execute();
      await this.#db
        .deleteFrom('oauthLogins')
        .where((where) => where.and({ ...id, keyId: former.id }))
        .execute();
    }
  }
}
