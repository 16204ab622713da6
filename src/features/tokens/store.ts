import { randomBytes } from 'node:crypto';
import { type Db, type Identity, json } from '../../index.ts';
import type { TokenScope } from './scopes.ts';
import { DEFAULT_SCOPES, DEFAULT_TOKEN_DAYS, grantedScopes } from './scopes.ts';

export interface TokensTable {
  /** SHA-256 of the secret, which is stored nowhere. */
  hash: string;
  id: string;
  workspace: string;
  person: string;
  name: string;
  scopes: TokenScope[];
  /** Null if it never does. */
  expiresAt: Date | null;
  createdAt: Date;
  lastUsedAt: Date | null;
  revokedAt: Date | null;
}

export const MAX_TOKENS = 20;
export const MAX_TOKEN_NAME = 60;

export type Token = Omit<TokensTable, 'hash' | 'revokedAt'>;

/** One person, or for the operator the whole workspace. */
type Owner = { workspace: string; person?: string };

const COLUMNS = ['id', 'workspace', 'person', 'name', 'scopes', 'expiresAt', 'createdAt', 'lastUsedAt'] as const;
const DAY_MS = 86_400_000;

export interface NewToken {
  hash: string;
  name: string;
  scopes?: TokenScope[];
  /** How long it lasts. Null is for ever. */
  days?: number | null;
}

export function newSecret(): string {
  return `errand_pat_${randomBytes(24).toString('hex')}`;
}

/** Saving a token again changes nothing. Null if the person has too many, or this one has been revoked. */
export async function saveToken(
  db: Db,
  { workspace, person, hash, name, scopes = DEFAULT_SCOPES, days = DEFAULT_TOKEN_DAYS }: Identity & NewToken,
  now: Date,
): Promise<Token | null> {
  const id = hash.slice(0, 10);
  const expiresAt = days === null ? null : new Date(now.getTime() + days * DAY_MS);
  if ((await listTokens(db, { workspace, person })).length < MAX_TOKENS) {
    await db
      .insertInto('tokens')
      .values({ hash, id, workspace, person, name, scopes: json(grantedScopes(scopes)), expiresAt, createdAt: now })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  return (await listTokens(db, { workspace, person })).find((token) => token.id === id) ?? null;
}

export function listTokens(db: Db, { workspace, person }: Owner): Promise<Token[]> {
  return db
    .selectFrom('tokens')
    .select(COLUMNS)
    .where((where) => where.and({ workspace, person }))
    .where('revokedAt', 'is', null)
    .orderBy('createdAt')
    .execute();
}

/** Revoking it again gives the same answer. */
export function revokeToken(db: Db, { workspace, person }: Owner, id: string, now: Date): Promise<Token | undefined> {
  return db
    .updateTable('tokens')
    .set(({ fn, val }) => ({ revokedAt: fn.coalesce('revokedAt', val(now)) }))
    .where((where) => where.and({ workspace, person, id }))
    .returning(COLUMNS)
    .executeTakeFirst();
}

export function findToken(db: Db, workspace: string, hash: string): Promise<Token | undefined> {
  return db
    .selectFrom('tokens')
    .select(COLUMNS)
    .where((where) => where.and({ workspace, hash }))
    .where('revokedAt', 'is', null)
    .executeTakeFirst();
}

export function hasExpired({ expiresAt }: Token, now: Date): boolean {
  return expiresAt !== null && expiresAt <= now;
}

export async function recordUse(db: Db, hash: string, now: Date): Promise<void> {
  await db.updateTable('tokens').set({ lastUsedAt: now }).where('hash', '=', hash).execute();
}

declare module '../../core/database/schema.ts' {
  interface Schema {
    tokens: TokensTable;
  }
}
