import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Scope } from '../../../core/access/scope.ts';
import type { Identity } from '../../../core/types/request.ts';
import { holderOf, SESSION_HOURS, spendLink } from '../../../features/console/keys.ts';
import { throwAsHttp } from '../authenticate.ts';
import { type Handler, HttpError } from '../listener.ts';
import type { HttpParts } from '../parts.ts';
import { protect, sendDoor } from './pages.ts';

const COOKIE = 'errand_console';
const COOKIE_VALUE = new RegExp(`(?:^|;) *${COOKIE}=([\\da-f]+)`);
const PREVIEWER = /bot\b|slack-imgproxy|preview|crawler|spider|externalhit|whatsapp/i;

export type SessionParts = Pick<HttpParts, 'db' | 'clock' | 'access' | 'workspace' | 'publicUrl'>;

export interface Session {
  who: Identity;
  /** An admin's is the workspace. */
  scope: Scope;
  secret: string;
}

/** The role is looked up each time, so a person who loses it is out at once. */
export async function sessionOf(parts: SessionParts, { headers }: IncomingMessage): Promise<Session> {
  const { db, clock, access, workspace } = parts;
  const secret = COOKIE_VALUE.exec(headers.cookie ?? '')?.[1];
  const who = secret && (await holderOf(db, { kind: 'session', workspace, secret }, clock.now()));
  if (!who) throw new HttpError(401, 'no_session', 'You are not signed in. In Slack, ask /errand console for a link.');
  const role = (await access.roleOf(who).catch(throwAsHttp)) ?? 'guest';
  if (role === 'guest') throw new HttpError(403, 'no_role', 'Your role does not allow the console. Ask an admin.');
  return { who, secret, scope: { workspace, person: role === 'admin' ? null : who.person } };
}

/** Trades a link for a session. What only looks at the link gets a button instead, and leaves it unspent. */
export function enter({ db, clock, workspace, publicUrl }: SessionParts): Handler {
  return async (request, response, { code = '' }) => {
    protect(response);
    if (onlyLooks(request)) {
      const holder = await holderOf(db, { kind: 'link', workspace, secret: code }, clock.now());
      return sendDoor(response, holder ? 'ready' : 'spent');
    }
    const secret = await spendLink(db, workspace, code, clock.now());
    if (!secret) return sendDoor(response, 'spent');
    setCookie(response, publicUrl(), secret);
    response.writeHead(303, { location: consolePath(publicUrl()) }).end();
  };
}

/** Null clears it. With `Strict`, a browser that arrives from Slack would not send it. */
export function setCookie(response: ServerResponse, publicUrl: string, secret: string | null): void {
  const lasts = secret === null ? 0 : SESSION_HOURS * 3600;
  const secure = /^https:/i.test(publicUrl) ? '; Secure' : '';
  const terms = `Path=${consolePath(publicUrl)}; Max-Age=${lasts}; HttpOnly; SameSite=Lax${secure}`;
  response.setHeader('set-cookie', `${COOKIE}=${secret ?? ''}; ${terms}`);
}

/** As the browser sees it: a proxy may serve Errand under a path. */
export function consolePath(publicUrl: string): string {
  return `${URL.parse(publicUrl)?.pathname.replace(/\/$/, '') ?? ''}/console`;
}

function onlyLooks({ method, headers }: IncomingMessage): boolean {
  if (method !== 'GET') return method === 'HEAD';
  const purpose = [headers['sec-purpose'], headers.purpose, headers['x-purpose'], headers['x-moz']].some(Boolean);
  const embedded = (headers['sec-fetch-dest'] ?? 'document') !== 'document';
  return purpose || embedded || PREVIEWER.test(headers['user-agent'] ?? '');
}
