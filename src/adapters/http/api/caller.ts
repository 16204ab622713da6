import type { IncomingMessage } from 'node:http';
import { isApproval } from '../../../core/access/token-scopes.ts';
import type { Services } from '../../../core/services.ts';
import type { TaskService } from '../../../core/tasks/task-service.ts';
import { isPublishing } from '../../../core/tools/rules.ts';
import type { Ask } from '../../../core/types/ask.ts';
import type { Chat } from '../../../core/types/chat.ts';
import type { Identity } from '../../../core/types/request.ts';
import type { Workflows } from '../../../core/types/workflow.ts';
import { TOKEN_SCOPES, type TokenScope } from '../../../features/tokens/scopes.ts';
import {
  type AuthDependencies,
  admit,
  authenticate,
  refuseForeignOrigin,
  requireLocalKey,
  throwAsHttp,
} from '../authenticate.ts';
import { PERSON_HEADER } from '../bot-address.ts';
import { HttpError } from '../errors.ts';

/** Approving one of these is all that publishing a draft takes. */
const DRAFT_PUBLICATION = /^(?:publish|yuque)\.publish$/;

export interface ApiDependencies extends AuthDependencies, Pick<Services, 'config' | 'host' | 'publicUrl'> {
  chat: Chat;
  tasks: TaskService;
  workflows: Workflows;
  /** The data folder. */
  home: string;
}

export interface Caller {
  who: Identity;
  scopes: TokenScope[];
  expiresAt: Date | null;
}

/** The token's owner. A command with the data folder's key may name anyone, since it could create their token. */
export async function identify(deps: ApiDependencies, request: IncomingMessage): Promise<Caller> {
  const { workspace } = deps;
  const named = request.headers[PERSON_HEADER];
  if (typeof named !== 'string') {
    refuseForeignOrigin(request, deps.publicUrl());
    const { person, scopes, expiresAt } = await authenticate(deps, request);
    return { who: { workspace, person }, scopes, expiresAt };
  }
  requireLocalKey(deps.home, request);
  const who = { workspace, person: named };
  if (!/^[UW]\w{1,30}$/.test(named) || !(await isKnown(deps, who, request.method === 'GET'))) {
    throw new HttpError(403, 'no_such_person', 'Slack knows no active person with that member id.');
  }
  await admit(deps.access, who);
  return { who, scopes: [...TOKEN_SCOPES], expiresAt: null };
}

/** A command that follows a task reads it several times a second, which is too often to ask Slack. */
async function isKnown({ tasks, chat }: ApiDependencies, who: Identity, onlyReads: boolean): Promise<boolean> {
  const wasSeen = (await tasks.people.peek(who)) !== null;
  if (onlyReads && wasSeen) return true;
  return chat.profile(who.person).then(
    (profile) => profile?.reachable ?? wasSeen,
    (error: unknown) => wasSeen || throwAsHttp(error),
  );
}

/** What a token needs to answer the ask with anything but a no. */
export async function scopesToAnswer(deps: Pick<ApiDependencies, 'host' | 'config'>, ask: Ask): Promise<TokenScope[]> {
  if (!isApproval(ask)) return ['ask'];
  const tools = [ask.call ?? []].flat().map(({ tool }) => tool);
  if (tools.length > 0 && tools.every((tool) => DRAFT_PUBLICATION.test(tool))) return ['publish'];
  const publishing = await Promise.all(tools.map((tool) => isPublishing(deps.host, deps.config().tools, tool)));
  return publishing.includes(true) ? ['approve', 'publish'] : ['approve'];
}
