import { defineFeature, withDefaults } from '../../index.ts';
import { feedbackHooks, feedbackWorkflow } from './feedback.ts';
import { consoleLink } from './link.ts';
import { wording } from './wording.ts';

export const consoleFeature = defineFeature({
  name: 'console',
  uses: ['assistant', 'drafts', 'experiments'],
  wording,
  setUp: (services) => ({
    workflows: withDefaults({ significance: 'background' }, [consoleLink(services), feedbackWorkflow(services.db)]),
    hooks: feedbackHooks,
    helpTopic: 'account',
    help: (language) => [services.words(language).console.help],
  }),
});
