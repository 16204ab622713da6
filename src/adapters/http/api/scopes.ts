import { isApproval } from '../../../core/access/token-scopes.ts';
import { isPublishing } from '../../../core/tools/rules.ts';
import type { Ask } from '../../../core/types/ask.ts';
import type { TokenScope } from '../../../features/tokens/scopes.ts';
import type { Call } from './operation.ts';

/** Approving one of these is all that publishing a draft takes. */
const DRAFT_PUBLICATION = /^(?:publish|yuque)\.publish$/;

/** What a token needs to answer the ask with anything but a no. */
export async function scopesToAnswer({ parts }: Call, ask: Ask): Promise<TokenScope[]> {
  if (!isApproval(ask)) return ['ask'];
  const tools = [ask.call ?? []].flat().map(({ tool }) => tool);
  if (tools.length > 0 && tools.every((tool) => DRAFT_PUBLICATION.test(tool))) return ['publish'];
  const publishing = await Promise.all(tools.map((tool) => isPublishing(parts.host, parts.config().tools, tool)));
  return publishing.includes(true) ? ['approve', 'publish'] : ['approve'];
}
