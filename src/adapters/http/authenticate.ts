import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { type Access, NoAccess, ProfileAwaited, RoleUnknown } from '../../core/access/access.ts';
import type { Clock } from '../../core/clock.ts';
import type { Db } from '../../core/database/schema.ts';
import type { Role } from '../../core/types/access.ts';
import type { Chat } from '../../core/types/chat.ts';
import type { Identity } from '../../core/types/request.ts';
import { isService } from '../../core/types/service-account.ts';
import { SlackBusy } from '../../core/types/slack-busy.ts';
import { messages } from '../../core/wording/index.ts';
import type { TokenScope } from '../../features/tokens/scopes.ts';
import { findToken, hasExpired, recordUse, type Token } from '../../features/tokens/store.ts';
import { hashOf } from '../../lib/ids.ts';
import { readBotAddress } from './bot-address.ts';
import { HttpError } from './errors.ts';

const MINUTE_MS = 60_000;
const HOUR_MS = 3_600_000;
const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

export interface TokenCheck {
  db: Db;
  clock: Clock;
  chat: Pick<Chat, 'profile'>;
  workspace: string;
}

function bearerOf({ headers }: IncomingMessage): string {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
}

/** Compares in constant time. */
export function hasBearer(request: IncomingMessage, secret: string | undefined): boolean {
  return secret !== undefined && timingSafeEqual(Buffer.from(hashOf(secret)), Buffer.from(hashOf(bearerOf(request))));
}

/** Gives a failed look-up of someone's role its status. */
export function throwAsHttp(error: unknown): never {
  if (error instanceof NoAccess) throw new HttpError(403, 'no_access', error.message);
  if (error instanceof RoleUnknown) throw new HttpError(503, 'role_unknown', error.message, { group: error.group });
  if (error instanceof ProfileAwaited || error instanceof SlackBusy)
    throw new HttpError(503, 'role_unknown', error.message);
  throw error;
}

/** Asked on each request, so that a token is worth no more than its owner's role of the moment. */
export async function admit(access: Access, { workspace, person }: Identity): Promise<Role> {
  const { rights } = await access.require({ workspace, person }, 'token').catch(throwAsHttp);
  return rights?.role ?? 'guest';
}

export type AuthDependencies = TokenCheck & { access: Access };

/** The personal token that the request carries, which says whose request it is. Otherwise it throws 401, 403 or 503. */
export async function authenticate(
  { db, clock, chat, workspace, access }: AuthDependencies,
  request: IncomingMessage,
): Promise<Token & { role: Role }> {
  const secret = bearerOf(request);
  if (!secret) throw new HttpError(401, 'no_token', 'Send "Authorization: Bearer TOKEN". /errand token creates one.');
  const hash = hashOf(secret);
  const token = await findToken(db, workspace, hash);
  if (!token) throw new HttpError(401, 'invalid_token', 'The token is wrong or revoked. /errand token creates one.');

  const now = clock.now();
  if (hasExpired(token, now)) {
    const message = `The token expired at ${token.expiresAt?.toISOString()}. /errand token creates another.`;
    throw new HttpError(401, 'token_expired', message);
  }
  const isFirstUseIn = (ms: number): boolean =>
    Math.floor(now.getTime() / ms) !== Math.floor((token.lastUsedAt?.getTime() ?? 0) / ms);
  if (isFirstUseIn(HOUR_MS) && !isService(token.person)) {
    // Someone who has left loses access, but Slack being down locks nobody out.
    const profile = await chat.profile(token.person).catch(() => null);
    if (profile?.reachable === false) throw new HttpError(401, 'invalid_token', "The token's owner is deactivated.");
  }
  if (isFirstUseIn(MINUTE_MS)) await recordUse(db, hash, now);
  return { ...token, role: await admit(access, token) };
}

export function requireScopes(held: TokenScope[], ...needed: TokenScope[]): void {
  const scope = needed.find((one) => !held.includes(one));
  if (scope) throw new HttpError(403, 'missing_scope', messages('en').access.lacksScope(scope), { scope });
}

/** Passes only a caller who can read the key in the data folder, and so could open the database too. */
export function requireLocalKey(home: string, request: IncomingMessage): void {
  refuseForeignOrigin(request);
  if (hasBearer(request, readBotAddress(home)?.key)) return;
  throw new HttpError(401, 'invalid_key', 'This address is for errand commands that share the data folder.');
}

/** Programs send no Origin. One that matches the Host is trusted only on loopback, because of DNS rebinding. */
export function refuseForeignOrigin({ headers: { origin, host } }: IncomingMessage, publicUrl?: string): void {
  if (origin === undefined) return;
  const from = URL.parse(origin);
  if (from && from.origin === URL.parse(publicUrl ?? '')?.origin) return;
  if (from && LOOPBACK.includes(from.hostname) && from.host === host) return;
  throw new HttpError(403, 'foreign_origin', 'Pages of other sites may not call Errand.');
}
