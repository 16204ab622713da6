import { defineFeature, withDefaults } from '../../index.ts';
import { remove } from './delete.ts';
import { list, listScreen } from './list.ts';
import { templateRule } from './rule.ts';
import { runTemplate } from './run.ts';
import { save } from './save.ts';
import { wording } from './wording.ts';

export const templatesFeature = defineFeature({
  name: 'templates',
  uses: ['todos', 'tools', 'assistant'],
  wording,
  setUp({ db, host, config, words }) {
    const screen = listScreen(db);
    return {
      workflows: withDefaults({ significance: 'setup' }, [
        save({ db, host, config }),
        runTemplate(db),
        remove(db),
        list(screen),
      ]),
      commandWords: ['template', 'templates'],
      wrappingRules: [templateRule(db)],
      screens: { templates: screen },
      nouns: { template: ['template', '模板'] },
      helpTopic: 'routines',
      help: (language) => words(language).templates.help,
    };
  },
});
