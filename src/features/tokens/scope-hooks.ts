import type { Parts } from '../../core/services.ts';
import { ruleFor } from '../../core/tools/rules.ts';
import { defineHook, type Hook, type HookContext } from '../../core/types/hook.ts';
import { lacksScope } from '../../core/types/token-scope.ts';
import { messages } from '../../core/wording/index.ts';

type ToolParts = Pick<Parts, 'host' | 'config'>;

/** Whether the tool puts something out beyond Errand, or takes it back. */
export async function isPublishing({ host, config }: ToolParts, name: string): Promise<boolean> {
  const tool = await host.find(name);
  return !tool?.internal && Boolean(tool?.publishes || ruleFor(name, config().tools).publishes);
}

/** Holds a task to the scopes of the token that began it, by itself or through a schedule or a template. */
export function scopeHooks(parts: ToolParts): Hook[] {
  const common = { name: 'token-scope', tier: 'system' } as const;
  const mayNotPublish = ({ origin }: HookContext): boolean => lacksScope(origin?.scopes, 'publish');
  const refusal = ({ language }: HookContext) => ({ refuse: messages(language).tokens.lacksScope('publish') });
  return [
    // Where the config waives the approval, nobody stands between the token and the publication.
    defineHook({
      ...common,
      on: 'beforeWrite',
      when: ({ internal, approvedBy }, context) => !internal && approvedBy.length === 0 && mayNotPublish(context),
      run: async ({ tool }, context) => ((await isPublishing(parts, tool)) ? refusal(context) : undefined),
    }),
    // Each lets writes go ahead that a person has held back, or that were somebody else's.
    defineHook({
      ...common,
      on: 'beforeTask',
      only: ['admin.unfreeze', 'admin.takeover'],
      when: (_event, { origin }) => lacksScope(origin?.scopes, 'approve'),
      run: (_event, { language }) => ({ refuse: messages(language).tokens.lacksScope('approve') }),
    }),
    // Vouching for a figure overrules the publish check.
    defineHook({
      ...common,
      on: 'beforeTool',
      only: ['drafts.confirm'],
      when: (_event, context) => mayNotPublish(context),
      run: (_event, context) => refusal(context),
    }),
  ];
}
