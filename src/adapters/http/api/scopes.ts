import type { Ask } from '../../../core/types/ask.ts';
import { isApproval, type TokenScope } from '../../../core/types/token-scope.ts';
import { isPublishing } from '../../../features/tokens/scope-hooks.ts';
import type { Call } from './operation.ts';

/** Approving one of these is all that publishing a draft takes. */
const DRAFT_PUBLICATION = /^(?:publish|yuque)\.publish$/;

/** What a token needs to answer the ask with anything but a no. */
export async function scopesToAnswer({ parts }: Call, ask: Ask): Promise<TokenScope[]> {
  if (!isApproval(ask)) return ['ask'];
  const tools = [ask.call ?? []].flat().map(({ tool }) => tool);
  if (tools.length > 0 && tools.every((tool) => DRAFT_PUBLICATION.test(tool))) return ['publish'];
  const publishing = await Promise.all(tools.map((tool) => isPublishing(parts, tool)));
  return publishing.includes(true) ? ['approve', 'publish'] : ['approve'];
}
