import { defineFeature, mayRun } from '../../index.ts';
import { aliasCall, aliasHelp, aliasLines, aliasRule } from './alias.ts';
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
    helpTopic: 'tools',
    help: (language, person) => [
      ...(mayRun(person, { name: 'tools' }) ? [words(language).tools.help] : []),
      ...(mayRun(person, { name: 'alias' }) ? aliasHelp(config().aliases, language) : []),
    ],
    helpExamples: (_language, person) =>
      mayRun(person, { name: 'alias' }) ? aliasLines(config().aliases.slice(0, 1)) : [],
  }),
});
