import type { Feature } from '../../core/features/feature.ts';
import type { Parts } from '../../core/services.ts';
import { aliasCall, aliasHelp, aliasRule } from './alias.ts';
import { toolCall } from './call.ts';
import { toolDetails } from './details.ts';
import type { Alias } from './language/alias-pattern.ts';
import { toolList } from './list.ts';

export function toolsFeature({ host, db, config }: Pick<Parts, 'host' | 'db' | 'config'>): Feature {
  const aliases = (): Alias[] => config().aliases;
  return {
    workflows: [toolCall(host), toolList(host, () => config().tools), toolDetails(db), aliasCall(host, config)],
    rules: [aliasRule(host, aliases)],
    help: (language) => aliasHelp(aliases(), language),
  };
}
