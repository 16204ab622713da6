import type { IncomingMessage } from 'node:http';
import type { Context } from 'hono';
import type { Scope } from '../../../core/access/scope.ts';
import type { Services } from '../../../core/services.ts';
import type { Identity } from '../../../core/types/request.ts';
import { holderOf, SESSION_HOURS, spendLink } from '../../../features/console/keys.ts';
import type { HttpEnv } from '../app.ts';
import { throwAsHttp } from '../authenticate.ts';
import { HttpError } from '../errors.ts';
import { sendSignInPage } from './pages.ts';

const COOKIE = 'errand_console';
const COOKIE_VALUE = new RegExp(`(?:^|;) *${COOKIE}=([\\da-f]+)`);
const PREVIEWER = /bot\b|slack-imgproxy|preview|crawler|spider|externalhit|whatsapp/i;

export type SessionDependencies = Pick<Services, 'db' | 'clock' | 'access' | 'publicUrl'> & { workspace: string };

export interface Session {
  who: Identity;
  /** An admin sees the whole workspace. */
  scope: Scope;
  secret: string;
}

/** The role is looked up each time, so a person who loses it is out at once. */
export async function sessionOf(deps: SessionDependencies, { headers }: IncomingMessage): Promise<Session> {
  const { db, clock, access, workspace } = deps;
  const secret = COOKIE_VALUE.exec(headers.cookie ?? '')?.[1];
  const who = secret && (await holderOf(db, { kind: 'session', workspace, secret }, clock.now()));
  if (!who) throw new HttpError(401, 'no_session', 'You are not signed in. In Slack, ask /errand console for a link.');
  const role = (await access.roleOf(who).catch(throwAsHttp)) ?? 'guest';
  if (role === 'guest') throw new HttpError(403, 'no_role', 'Your role does not allow the console. Ask an admin.');
  return { who, secret, scope: { workspace, person: role === 'admin' ? null : who.person } };
}

/** Trades a link for a session. A link preview or a prefetch gets a button instead, so that it does not use the link up. */
export async function enter(c: Context<HttpEnv>, deps: SessionDependencies, code: string): Promise<Response> {
  const { db, clock, workspace, publicUrl } = deps;
  if (isPreview(c.env.incoming)) {
    const holder = await holderOf(db, { kind: 'link', workspace, secret: code }, clock.now());
    return sendSignInPage(c, holder ? 'ready' : 'spent');
  }
  const secret = await spendLink(db, workspace, code, clock.now());
  if (!secret) return sendSignInPage(c, 'spent');
  setCookie(c, publicUrl(), secret);
  return c.redirect(consolePath(publicUrl()), 303);
}

/** A null secret clears the cookie. With SameSite=Strict, a browser that arrives from Slack would not send it. */
export function setCookie(c: Context, publicUrl: string, secret: string | null): void {
  const lasts = secret === null ? 0 : SESSION_HOURS * 3600;
  const secure = /^https:/i.test(publicUrl) ? '; Secure' : '';
  const terms = `Path=${consolePath(publicUrl)}; Max-Age=${lasts}; HttpOnly; SameSite=Lax${secure}`;
  c.header('set-cookie', `${COOKIE}=${secret ?? ''}; ${terms}`);
}

/** As the browser sees it: a proxy may serve Errand under a path. */
export function consolePath(publicUrl: string): string {
  return `${URL.parse(publicUrl)?.pathname.replace(/\/$/, '') ?? ''}/console`;
}

function isPreview({ method, headers }: IncomingMessage): boolean {
  if (method !== 'GET') return method === 'HEAD';
  const purpose = [headers['sec-purpose'], headers.purpose, headers['x-purpose'], headers['x-moz']].some(Boolean);
  const embedded = (headers['sec-fetch-dest'] ?? 'document') !== 'document';
  return purpose || embedded || PREVIEWER.test(headers['user-agent'] ?? '');
}
