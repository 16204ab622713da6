import type { IncomingMessage } from 'node:http';
import type { Identity } from '../../../core/types/request.ts';
import { TOKEN_SCOPES, type TokenScope } from '../../../features/tokens/scopes.ts';
import { admit, authenticate, refuseForeignOrigin, throwAsHttp } from '../authenticate.ts';
import { PERSON_HEADER } from '../bot-address.ts';
import { HttpError } from '../listener.ts';
import { requireLocalKey } from '../local-only.ts';
import type { HttpParts } from '../parts.ts';

export interface Caller {
  who: Identity;
  scopes: TokenScope[];
  expiresAt: Date | null;
}

/** The owner of the token. A command with the data folder's key could make anyone's token, so it just names them. */
export async function identify(parts: HttpParts, request: IncomingMessage): Promise<Caller> {
  const { workspace } = parts;
  const named = request.headers[PERSON_HEADER];
  if (typeof named !== 'string') {
    refuseForeignOrigin(request, parts.publicUrl());
    const { person, scopes, expiresAt } = await authenticate(parts, request);
    return { who: { workspace, person }, scopes, expiresAt };
  }
  requireLocalKey(parts.home, request);
  const who = { workspace, person: named };
  if (!/^[UW]\w{1,30}$/.test(named) || !(await isKnown(parts, who, request.method === 'GET'))) {
    throw new HttpError(403, 'no_such_person', 'Slack knows no active person with that member id.');
  }
  await admit(parts.access, who);
  return { who, scopes: [...TOKEN_SCOPES], expiresAt: null };
}

/** A command that follows a task reads it several times a second, which is too often to ask Slack. */
async function isKnown({ desk, chat }: HttpParts, who: Identity, onlyReads: boolean): Promise<boolean> {
  const wasSeen = (await desk.people.peek(who)) !== null;
  if (onlyReads && wasSeen) return true;
  return chat.profile(who.person).then(
    (profile) => profile?.reachable ?? wasSeen,
    (error: unknown) => wasSeen || throwAsHttp(error),
  );
}
