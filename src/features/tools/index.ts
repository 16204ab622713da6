import { defineFeature } from '../../index.ts';
import { aliasCall, aliasHelp, aliasRule } from './alias.ts';
import { toolCall } from './call.ts';
import type { Alias } from './language/alias-pattern.ts';
import { toolList } from './list.ts';
import { aliasSettings } from './settings.ts';
import { wording } from './wording.ts';

declare module '../../core/config/config-file.ts' {
  interface Config {
    aliases: Alias[];
  }
}

export const toolsFeature = defineFeature({
  name: 'tools',
  sections: () => ({ aliases: aliasSettings }),
  wording,
  setUp: ({ host, config, words }) => ({
    workflows: [
      toolCall(host),
      { ...toolList(host, () => config().tools), significance: 'chore' },
      aliasCall(host, config),
    ],
    rules: [aliasRule(host, () => config().aliases)],
    help: (language) => [words(language).tools.help, ...aliasHelp(config().aliases, language)],
  }),
});
