import { randomBytes } from 'node:crypto';
import type { Db, Identity } from '../../index.ts';
import { hashOf } from '../../lib/ids.ts';

export const LINK_MINUTES = 10;
export const SESSION_HOURS = 12;

type Key = { kind: 'link' | 'session'; workspace: string; secret: string };

const newSecret = (): string => randomBytes(24).toString('hex');

/** Returns the link's code. */
export async function issueLink(db: Db, { workspace, person }: Identity, now: Date): Promise<string> {
  const code = newSecret();
  const expiresAt = new Date(now.getTime() + LINK_MINUTES * 60_000);
  await db.deleteFrom('consoleKeys').where('expiresAt', '<=', now).execute();
  await db
    .insertInto('consoleKeys')
    .values({ hash: hashOf(code), kind: 'link', workspace, person, expiresAt })
    .execute();
  return code;
}

/** Returns the session's secret, to the first caller only. */
export async function spendLink(db: Db, workspace: string, code: string, now: Date): Promise<string | null> {
  const secret = newSecret();
  const spent = await db
    .updateTable('consoleKeys')
    .set({ hash: hashOf(secret), kind: 'session', expiresAt: new Date(now.getTime() + SESSION_HOURS * 3_600_000) })
    .where((where) => where.and({ hash: hashOf(code), kind: 'link', workspace }))
    .where('expiresAt', '>', now)
    .returning('person')
    .executeTakeFirst();
  return spent ? secret : null;
}

export function holderOf(db: Db, { kind, workspace, secret }: Key, now: Date): Promise<Identity | undefined> {
  return db
    .selectFrom('consoleKeys')
    .select(['workspace', 'person'])
    .where((where) => where.and({ hash: hashOf(secret), kind, workspace }))
    .where('expiresAt', '>', now)
    .executeTakeFirst();
}

export async function endSession(db: Db, secret: string): Promise<void> {
  await db.deleteFrom('consoleKeys').where('hash', '=', hashOf(secret)).execute();
}

/** Ends all of a person's sessions, and voids their unused links. */
export async function endSessionsOf(db: Db, { workspace, person }: Identity): Promise<void> {
  await db
    .deleteFrom('consoleKeys')
    .where((where) => where.and({ workspace, person }))
    .execute();
}

declare module '../../core/database/schema.ts' {
  interface Schema {
    /** `hash` is the SHA-256 of a link's code, or of a session's cookie. */
    consoleKeys: Identity & { hash: string; kind: 'link' | 'session'; expiresAt: Date };
    /** `person` is who judged the answer. */
    feedback: Identity & { taskId: string; helpful: boolean; givenAt: Date };
  }
}
