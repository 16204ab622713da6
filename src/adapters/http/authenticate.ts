import type { IncomingMessage } from 'node:http';
import { type Access, NoAccess, ProfileAwaited, RoleUnknown } from '../../core/access/access.ts';
import type { Clock } from '../../core/clock.ts';
import type { Db } from '../../core/database/schema.ts';
import type { Role } from '../../core/types/access.ts';
import type { Chat } from '../../core/types/chat.ts';
import type { Identity } from '../../core/types/request.ts';
import { SlackBusy } from '../../core/types/slack-busy.ts';
import { messages } from '../../core/wording/index.ts';
import type { TokenScope } from '../../features/tokens/scopes.ts';
import { findToken, hasExpired, recordUse, type Token } from '../../features/tokens/store.ts';
import { hashOf } from '../../lib/ids.ts';
import { HttpError } from './listener.ts';

const MINUTE_MS = 60_000;
const HOUR_MS = 3_600_000;
const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

export interface TokenCheck {
  db: Db;
  clock: Clock;
  chat: Pick<Chat, 'profile'>;
  workspace: string;
}

export function bearerOf({ headers }: IncomingMessage): string {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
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

/** The personal token that the request carries, which says whose request it is. Otherwise it throws 401, 403 or 503. */
export async function authenticate(
  { db, clock, chat, workspace, access }: TokenCheck & { access: Access },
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
  if (isFirstUseIn(HOUR_MS)) {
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

/** Programs send no Origin. That a page's equals the Host proves nothing, except on loopback: DNS can be rebound. */
export function refuseForeignOrigin({ headers: { origin, host } }: IncomingMessage, publicUrl?: string): void {
  if (origin === undefined) return;
  const from = URL.parse(origin);
  if (from && from.origin === URL.parse(publicUrl ?? '')?.origin) return;
  if (from && LOOPBACK.includes(from.hostname) && from.host === host) return;
  throw new HttpError(403, 'foreign_origin', 'Pages of other sites may not call Errand.');
}
